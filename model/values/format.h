// The value files of `warpline record --values`: DIR/values/PROCESS.values. docs/values.md describes them.
//
// This is a stored format, in little-endian. A file is a FileHeader and then its checks. Each is a CheckHeader, its
// name, its call path, and the chunks of its data.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace warpline::values {

inline constexpr std::uint32_t formatVersion = 1;
inline constexpr std::array<char, 8> magic{'W', 'A', 'R', 'P', 'V', 'A', 'L', 'S'};
inline constexpr const char* folderName = "values";
inline constexpr const char* extension = ".values";

/// The numbers are those of <warpline/check.h>.
enum class Type : std::uint32_t {
    Float = 1,
    Double,
    ComplexFloat,
    ComplexDouble,
    Int8,
    Int16,
    Int32,
    Int64,
    Uint8,
    Uint16,
    Uint32,
    Uint64,
};

struct TypeFacts {
    std::string_view name;
    std::uint32_t bytes;
};

/// By Type. The first stands for any number that is no type.
inline constexpr std::array<TypeFacts, 13> types{{{"", 0},
                                                  {"float", 4},
                                                  {"double", 8},
                                                  {"complex-float", 8},
                                                  {"complex-double", 16},
                                                  {"int8", 1},
                                                  {"int16", 2},
                                                  {"int32", 4},
                                                  {"int64", 8},
                                                  {"uint8", 1},
                                                  {"uint16", 2},
                                                  {"uint32", 4},
                                                  {"uint64", 8}}};

constexpr const TypeFacts& factsOf(Type type)
{
    return types[static_cast<std::uint32_t>(type) < types.size() ? static_cast<std::uint32_t>(type) : 0];
}

/// It is rewritten after each check. So a file that is shorter than `bytes` was cut, and in a longer one the process
/// died while it saved a check.
struct FileHeader {
    std::array<char, 8> magic;
    std::uint32_t version;
    std::uint32_t rank; ///< As its launcher gave it, or 0. The files of one rank follow each other by `started`.
    std::uint64_t started; ///< CLOCK_REALTIME of its first check, in ns.
    std::uint64_t bytes;
    std::uint64_t checks;
    std::uint32_t error; ///< The errno for which later checks could not be saved, or 0.
    std::uint32_t unused;
    std::uint64_t checksum; ///< XXH3_64bits of all before it.
};

inline constexpr std::uint32_t longestName = 1024;
inline constexpr std::uint32_t longestPath = 16384;

struct CheckHeader {
    std::uint64_t checksum; ///< XXH3_64bits of all after it, up to the end of the call path.
    std::uint64_t id; ///< The trace has a call with this number as its fact `checkFact`, if it was recording.
    std::uint64_t time; ///< CLOCK_REALTIME, in ns.
    std::uint64_t count; ///< Of elements.
    Type type;
    std::uint32_t tid;
    std::uint32_t nameBytes;
    std::uint32_t pathBytes; ///< The names of functions, perhaps mangled, outermost first and separated by ';'.
};

/// That call is named "warpline_check @PLACE", and has the check's name as the fact `nameFact`.
inline constexpr std::string_view checkFact = "Check id";
inline constexpr std::string_view nameFact = "Check";

/// Each chunk holds this many bytes of the data, and the last one the rest.
inline constexpr std::uint32_t chunkBytes = 1 << 20;

/// A Zstandard frame with a checksum follows. A length of 0 says that the program's memory could not be read, and ends
/// the check.
struct ChunkHeader {
    std::uint32_t length;
};

} // namespace warpline::values
