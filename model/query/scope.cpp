#include "model/query/scope.h"

#include "model/trace/errors.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <charconv>
#include <memory>
#include <unordered_set>

namespace warpline {

bool Filter::hasRank(ProcessId rank) const
{
    return ranks.empty() || std::ranges::binary_search(ranks, rank);
}

std::function<bool(std::string_view)> nameMatcher(const Filter& filter)
{
    if (filter.match.empty())
        return [](std::string_view) { return true; };
    auto expression = std::make_shared<const RE2>(filter.match, RE2::Quiet);
    if (!expression->ok())
        throw Error(
            fmt::format("'{}' is no regular expression ({}). Put a backslash before a character to match it literally.",
                        filter.match, expression->error()));
    return [expression](std::string_view name) { return RE2::PartialMatch(name, *expression); };
}

std::vector<bool> matchingFunctions(const Definitions& definitions, const Filter& filter)
{
    const auto matches = nameMatcher(filter);
    const std::unordered_set<std::string_view> hidden(filter.hiddenFunctions.begin(), filter.hiddenFunctions.end());
    std::vector<bool> groupHidden;
    groupHidden.reserve(definitions.groups.size());
    for (const GroupStyle& group : definitions.groups)
        groupHidden.push_back(std::ranges::binary_search(filter.hiddenGroups, group.name));
    std::vector<bool> kept;
    kept.reserve(definitions.functions.size());
    for (const Function& function : definitions.functions) {
        kept.push_back(!groupHidden[indexOf(function.shownGroup())]
                       && (hidden.empty() || !hidden.contains(function.rawName))
                       && (matches(function.name) || (function.rawName != function.name && matches(function.rawName))));
    }
    return kept;
}

std::vector<bool> matchingFunctionsAmong(const Definitions& definitions, const Filter& filter,
                                         const std::vector<FunctionId>& functions)
{
    const std::vector<bool> matching = matchingFunctions(definitions, filter);
    std::vector<bool> kept(matching.size());
    for (const FunctionId function : functions)
        kept.at(indexOf(function)) = matching.at(indexOf(function));
    return kept;
}

std::vector<bool> drawnFunctions(const Definitions& definitions, const Filter& filter)
{
    std::vector<bool> drawn = matchingFunctions(definitions, filter);
    for (std::size_t i = 0; i < drawn.size(); ++i)
        drawn[i] = drawn[i] && definitions.functions[i].group != Group::Idle;
    return drawn;
}

std::vector<LocationId> matchingLocations(const Definitions& definitions, const Filter& filter)
{
    std::vector<LocationId> kept;
    for (std::size_t location = 0; location < definitions.locations.size(); ++location) {
        if (filter.hasRank(definitions.locations[location].process))
            kept.push_back(static_cast<LocationId>(location));
    }
    return kept;
}

std::vector<ProcessId> parseRanks(std::string_view text, std::size_t processes)
{
    static const RE2 span(R"( *(\d+) *- *(\d+) *(?:,|$))");
    static const RE2 single(R"( *(\d+) *(?:,|$))");
    std::vector<ProcessId> ranks;
    re2::StringPiece rest(text);
    do {
        std::uint64_t first = 0;
        std::uint64_t last = 0;
        if (RE2::Consume(&rest, single, &first))
            last = first;
        else if (!RE2::Consume(&rest, span, &first, &last) || last < first)
            throw Error(fmt::format("'{}' is no list of ranks. Write it like 0-3,7.", text));
        for (std::uint64_t rank = first; rank <= last && rank < processes; ++rank)
            ranks.push_back(static_cast<ProcessId>(rank));
    } while (!rest.empty());

    if (ranks.empty())
        throw Error(fmt::format("The trace has none of the ranks {}. It has {}, counted from 0.", text, processes));
    std::ranges::sort(ranks);
    ranks.erase(std::unique(ranks.begin(), ranks.end()), ranks.end());
    return ranks;
}

std::string formatRanks(const std::vector<ProcessId>& ranks)
{
    std::vector<std::string> spans;
    for (std::size_t i = 0; i < ranks.size(); ++i) {
        const std::size_t first = indexOf(ranks[i]);
        while (i + 1 < ranks.size() && indexOf(ranks[i + 1]) == indexOf(ranks[i]) + 1)
            ++i;
        const std::size_t last = indexOf(ranks[i]);
        spans.push_back(first == last ? fmt::to_string(first) : fmt::format("{}-{}", first, last));
    }
    return fmt::to_string(fmt::join(spans, ","));
}

Nanoseconds parseTime(std::string_view text)
{
    if (text == "0")
        return {};
    static const RE2 form(R"( *(\d*)(?:\.(\d+))? *(s|ms|us|µs|ns) *)");
    std::string digits;
    std::string fraction;
    std::string unit;
    if (!RE2::FullMatch(text, form, &digits, &fraction, &unit) || (digits.empty() && fraction.empty()))
        throw Error(fmt::format("'{}' is no time. Write it with a unit, like 1.5s, 20ms, 0.7us or 350ns.", text));

    // Moving the point in the text keeps the value exact. Digits below a nanosecond are dropped.
    fraction.resize(unit == "s" ? 9 : unit == "ms" ? 6 : unit == "ns" ? 0 : 3, '0');
    digits.insert(0, "0").append(fraction);
    std::int64_t count = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), count).ec != std::errc())
        throw Error(fmt::format("The time '{}' is too large. Leave it out to reach the end of the trace.", text));
    return Nanoseconds{count};
}

} // namespace warpline
