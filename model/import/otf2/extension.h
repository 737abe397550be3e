// The names of Warpline's extension of OTF2, for those who write it and those who read it. docs/otf2-extension.md
// says what they mean. This is a stored format: add, but never rename.
#pragma once

#include <otf2/OTF2_GeneralDefinitions.h>

#include <array>
#include <cstdint>

namespace warpline::otf2::extension {

/// Location properties.
inline constexpr const char* laneOf = "WARPLINE::LANE_OF";
inline constexpr const char* deviceName = "WARPLINE::DEVICE_NAME";

/// Regions of role DATA_TRANSFER. A direction's name follows a prefix.
inline constexpr const char* copyPrefix = "Memcpy ";
inline constexpr const char* migrationPrefix = "Unified memory ";
inline constexpr const char* memset = "Memset";

enum class Key : std::uint8_t {
    Correlation,
    Polls,
    Result,
    Dependency,
    Device,
    Stream,
    Event,
    EventRecord,
    GridX,
    GridY,
    GridZ,
    BlockX,
    BlockY,
    BlockZ,
    Cluster,
    Launch,
    Graph,
    GraphNode,
    Bytes,
    SourceMemory,
    TargetMemory,
    SourceDevice,
    TargetDevice,
    Value,
    Address,
    Cause,
    Faults,
    CalledFrom,
};

struct AttributeName {
    const char* name;
    const char* label; ///< As the details of a call show it.
    OTF2_Type type = OTF2_TYPE_UINT64;
};

/// By Key.
inline constexpr std::array<AttributeName, static_cast<std::size_t>(Key::CalledFrom) + 1> attributes{{
    {"WARPLINE::CORRELATION", "Correlation"},
    {"WARPLINE::POLLS", "Polls"},
    {"WARPLINE::RESULT", "Error code"},
    {"WARPLINE::DEPENDENCY", "Dependency", OTF2_TYPE_STRING},
    {"WARPLINE::DEVICE", "Device"},
    {"WARPLINE::STREAM", "Stream"},
    {"WARPLINE::EVENT", "Event"},
    {"WARPLINE::EVENT_RECORD", "Event record"},
    {"WARPLINE::GRID_X", "Grid x"},
    {"WARPLINE::GRID_Y", "Grid y"},
    {"WARPLINE::GRID_Z", "Grid z"},
    {"WARPLINE::BLOCK_X", "Block x"},
    {"WARPLINE::BLOCK_Y", "Block y"},
    {"WARPLINE::BLOCK_Z", "Block z"},
    {"WARPLINE::CLUSTER", "Cluster", OTF2_TYPE_STRING},
    {"WARPLINE::LAUNCH", "Launch", OTF2_TYPE_STRING},
    {"WARPLINE::GRAPH", "Graph"},
    {"WARPLINE::GRAPH_NODE", "Graph node"},
    {"WARPLINE::BYTES", "Bytes"},
    {"WARPLINE::SOURCE_MEMORY", "Source memory", OTF2_TYPE_STRING},
    {"WARPLINE::TARGET_MEMORY", "Target memory", OTF2_TYPE_STRING},
    {"WARPLINE::SOURCE_DEVICE", "Source device"},
    {"WARPLINE::TARGET_DEVICE", "Target device"},
    {"WARPLINE::VALUE", "Value"},
    {"WARPLINE::ADDRESS", "Address"},
    {"WARPLINE::CAUSE", "Cause", OTF2_TYPE_STRING},
    {"WARPLINE::FAULTS", "Page faults"},
    {"WARPLINE::CALLED_FROM", "Called from", OTF2_TYPE_STRING},
}};

} // namespace warpline::otf2::extension
