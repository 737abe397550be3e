// The names that `warpline convert` adds to the extension, so that a reader need not guess anything.
// docs/otf2-extension.md says what they mean. This is a stored format: add, but never rename.
#pragma once

#include <array>
#include <string_view>

namespace warpline::otf2::extension {

/// The name of a group of regions is this and the name of a built-in Group.
inline constexpr std::string_view groupPrefix = "WARPLINE::GROUP ";

/// Location properties. An archive in which a location has `position` is a converted one.
inline constexpr const char* position = "WARPLINE::POSITION";
inline constexpr const char* shownName = "WARPLINE::NAME";
inline constexpr const char* processName = "WARPLINE::PROCESS_NAME";
inline constexpr const char* deviceNumber = "WARPLINE::DEVICE";
inline constexpr const char* streamNumber = "WARPLINE::STREAM";
inline constexpr const char* placeholder = "WARPLINE::PLACEHOLDER";

/// Attributes.
inline constexpr const char* work = "WARPLINE::WORK";
inline constexpr const char* direction = "WARPLINE::DIRECTION";
inline constexpr const char* sharedBytes = "WARPLINE::SHARED_BYTES";
inline constexpr const char* wholeDuration = "WARPLINE::WHOLE_DURATION";
inline constexpr const char* link = "WARPLINE::LINK";
inline constexpr const char* task = "WARPLINE::TASK";
inline constexpr const char* operation = "WARPLINE::OPERATION";
inline constexpr const char* region = "WARPLINE::REGION";
inline constexpr const char* repeated = "WARPLINE::REPEATED";

/// The values of `work`, by OperationKind.
inline constexpr std::array<std::string_view, 4> workNames{"kernel", "copy", "memset", "mark"};

/// By OTF2_CollectiveOp and OTF2_IoOperationMode.
inline constexpr std::array<std::string_view, 23> collectiveNames{"barrier",
                                                                  "bcast",
                                                                  "gather",
                                                                  "gatherv",
                                                                  "scatter",
                                                                  "scatterv",
                                                                  "allgather",
                                                                  "allgatherv",
                                                                  "alltoall",
                                                                  "alltoallv",
                                                                  "alltoallw",
                                                                  "allreduce",
                                                                  "reduce",
                                                                  "reduce_scatter",
                                                                  "scan",
                                                                  "exscan",
                                                                  "reduce_scatter_block",
                                                                  "create_handle",
                                                                  "destroy_handle",
                                                                  "allocate",
                                                                  "deallocate",
                                                                  "create_handle_and_allocate",
                                                                  "destroy_handle_and_deallocate"};
inline constexpr std::array<std::string_view, 3> ioNames{"read", "write", "flush"};

} // namespace warpline::otf2::extension
