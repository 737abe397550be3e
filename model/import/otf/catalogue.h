// What the tokens of an OTF trace mean on the stage. It is built before the events are read, and then only read.
#pragma once

#include "model/import/otf/defined.h"
#include "model/import/staging/stage.h"

#include <unordered_map>

namespace warpline::otf {

/// Where the events of one of OTF's processes go.
struct Place {
    Token token = 0;
    TrackId track = TrackId::None;
    ProcessId rank{};
    Location location;
    std::string fullName;
    const Place* onlyStream = nullptr; ///< Of its rank, if that has just one.

    bool isStream() const { return location.kind == LocationKind::Stream; }
};

struct FunctionMeaning {
    FunctionId onHost = FunctionId::None;
    FunctionId onStream = FunctionId::None;
    bool isKernel = false; ///< On a stream.
    LaunchKind launches = LaunchKind::None;
    std::string_view dependency; ///< One of the words of fact_names.h, or empty.
};

/// What a counter says about the kernel during which it is written.
enum class KernelDetail : std::uint8_t { Blocks, Threads, Registers, StaticShared, DynamicShared, None };

struct CounterMeaning {
    CounterId id{};
    std::uint32_t valueType = 0; ///< An OTF_COUNTER_VARTYPE.
    KernelDetail detail = KernelDetail::None;
};

enum class KeyRole : std::uint8_t { Fact, Stream, Hidden };

struct KeyMeaning {
    StringId name = StringId::None;
    KeyRole role = KeyRole::Fact;
};

struct CommunicatorName {
    std::string name; ///< Unique, except for those that each process has for itself.
    bool self = false;
};

struct Catalogue {
    const Place* placeOf(Token process) const
    {
        const auto entry = places.find(process);
        return entry == places.end() ? nullptr : &entry->second;
    }

    /// Nothing for a time that is more than 18 years from the origin.
    std::optional<std::int64_t> nanoseconds(std::uint64_t ticks) const;

    std::uint64_t ticksPerSecond = 1'000'000'000;
    std::uint64_t origin = 0; ///< In ticks.

    std::unordered_map<Token, Place> places;
    std::unordered_map<Token, CommunicatorName> communicators;
    Scoped<FunctionMeaning> functions;
    FunctionMeaning undefinedFunction;
    std::array<FunctionId, directionCount> copies{};
    Scoped<CounterMeaning> counters;
    Scoped<KeyMeaning> keys;
    Scoped<StringId> collectives;
    Scoped<StringId> files;
    bool launchesNameStreams = false;
};

void cataloguePlaces(Catalogue& catalogue, const Defined& defined, Stage& stage);
void catalogueNames(Catalogue& catalogue, const Defined& defined, Stage& stage);

} // namespace warpline::otf
