// The journals: what a recorded process leaves on disk. docs/journals.md describes them.
//
// This is a stored format. Kinds, fields and enumerators may be added at the end; none may move or change meaning.
// A reader skips kinds that it does not know, and takes the fields that a short record lacks as zero.
#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

namespace warpline::journal {

inline constexpr std::uint32_t formatVersion = 1;
inline constexpr std::array<char, 8> magic{'W', 'A', 'R', 'P', 'J', 'R', 'N', 'L'};

/// A recording is DIR/journals/PROCESS/SERIAL.journal. Serial 0 holds the process's definitions, the others a thread.
inline constexpr const char* folderName = "journals";
inline constexpr const char* extension = ".journal";

/// In DIR/journals, an empty file that says what the folder is.
inline constexpr const char* markerName = "warpline-journals";

/// In a process's folder: 8 bytes, the CLOCK_REALTIME at which `warpline record` last saw the process alive.
inline constexpr const char* aliveName = "alive";

struct FileHeader {
    std::array<char, 8> magic;
    std::uint32_t version;
    std::uint32_t serial;
};

/// Below 16 are a process's definitions, up to 127 a thread's events in time order, and the rest what is reported late.
/// docs/journals.md says which header has which.
using Kind = std::uint8_t;

/// Texts and regions are numbered together in each process, from 1.
enum class TextId : std::uint32_t { None };
enum class RegionId : std::uint32_t { None };

/// Starts every record. It is stored last, so a head of zero is the end of the journal however the process died.
struct Head {
    std::uint32_t tag; ///< The kind, and above it the record's length in words of 8 bytes.
    std::uint32_t id; ///< Each kind says what this is.

    constexpr Kind kind() const { return tag & 0xFF; }
    constexpr std::size_t bytes() const { return std::size_t{tag >> 8} * 8; }
};

/// The head of a record of type R that `tailBytes` follow.
template <class R, class Id = std::uint32_t>
constexpr Head headOf(Id id = {}, std::size_t tailBytes = 0)
{
    static_assert(sizeof(R) % 8 == 0 && std::has_unique_object_representations_v<R>, "padding would be written");
    return {static_cast<std::uint32_t>(R::kind | (sizeof(R) + tailBytes + 7) / 8 << 8), static_cast<std::uint32_t>(id)};
}

} // namespace warpline::journal
