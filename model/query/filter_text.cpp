#include "model/query/filter_text.h"

#include "model/report/units.h"
#include "model/trace/errors.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>

namespace warpline {
namespace {

struct ByteUnit {
    std::string_view name;
    std::uint64_t size;
};

constexpr std::array<ByteUnit, 9> descendingByteUnits{{{"TiB", 1ULL << 40},
                                                       {"TB", 1'000'000'000'000},
                                                       {"GiB", 1ULL << 30},
                                                       {"GB", 1'000'000'000},
                                                       {"MiB", 1ULL << 20},
                                                       {"MB", 1'000'000},
                                                       {"KiB", 1ULL << 10},
                                                       {"kB", 1000},
                                                       {"B", 1}}};

template <class Value, class Format>
std::string boundsPhrase(std::string_view subject, const Bounds<Value>& bounds, Format format)
{
    if (!bounds.most)
        return fmt::format("{} ≥ {}", subject, format(*bounds.least));
    if (!bounds.least)
        return fmt::format("{} ≤ {}", subject, format(*bounds.most));
    if (bounds.least == bounds.most)
        return fmt::format("{} of {}", subject, format(*bounds.most));
    return fmt::format("{} {} to {}", subject, format(*bounds.least), format(*bounds.most));
}

std::string namesOrCount(const std::vector<std::string>& names, std::string_view noun)
{
    return names.size() <= 2 ? fmt::to_string(fmt::join(names, ", ")) : formatCount(names.size(), noun);
}

std::string hiddenFunctionsPhrase(const Definitions& definitions, const std::vector<std::string>& rawNames)
{
    if (rawNames.size() > 1)
        return formatCount(rawNames.size(), "function");
    const auto function = std::ranges::find(definitions.functions, rawNames.front(), &Function::rawName);
    return function == definitions.functions.end() ? rawNames.front() : function->shortName;
}

} // namespace

std::vector<std::uint32_t> parseTags(std::string_view text)
{
    constexpr std::uint64_t mostTags = 100'000;
    static const RE2 span(R"( *(\d+) *- *(\d+) *(?:,|$))");
    static const RE2 single(R"( *(\d+) *(?:,|$))");
    std::vector<std::uint32_t> tags;
    re2::StringPiece rest(text);
    do {
        std::uint32_t first = 0;
        std::uint32_t last = 0;
        if (RE2::Consume(&rest, single, &first))
            last = first;
        else if (!RE2::Consume(&rest, span, &first, &last) || last < first)
            throw Error(fmt::format("'{}' is no list of tags. Write it like 0-3,7.", text));
        if (tags.size() + (last - first) >= mostTags)
            throw Error(fmt::format("'{}' names more than {} tags. Name fewer.", text, formatCount(mostTags)));
        for (std::uint64_t tag = first; tag <= last; ++tag)
            tags.push_back(static_cast<std::uint32_t>(tag));
    } while (!rest.empty());
    std::ranges::sort(tags);
    tags.erase(std::unique(tags.begin(), tags.end()), tags.end());
    return tags;
}

std::string formatTags(const std::vector<std::uint32_t>& tags)
{
    std::vector<ProcessId> numbers(tags.size());
    std::ranges::transform(tags, numbers.begin(), [](std::uint32_t tag) { return ProcessId{tag}; });
    return formatRanks(numbers);
}

std::uint64_t parseBytes(std::string_view text)
{
    static const RE2 form(R"( *(\d+)(?:\.(\d{1,18}))? *([A-Za-z]*) *)");
    std::string digits;
    std::string fraction;
    std::string name;
    const bool readable = RE2::FullMatch(text, form, &digits, &fraction, &name);
    const std::string_view spelling = name.empty() ? "B" : name == "KB" ? "kB" : name.c_str();
    const auto* unit = std::ranges::find(descendingByteUnits, spelling, &ByteUnit::name);
    if (!readable || unit == descendingByteUnits.end())
        throw Error(fmt::format("'{}' is no size. Write it like 512, 64KiB or 1.5MB.", text));

    std::uint64_t divisor = 1;
    for (std::size_t i = 0; i < fraction.size(); ++i)
        divisor *= 10;
    const std::uint64_t common = std::gcd(divisor, unit->size);
    digits += fraction;
    std::uint64_t count = 0;
    std::uint64_t bytes = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), count).ec != std::errc()
        || __builtin_mul_overflow(count / (divisor / common), unit->size / common, &bytes))
        throw Error(fmt::format("The size '{}' is too large. Leave it out to set no limit.", text));
    if (count % (divisor / common) != 0)
        throw Error(fmt::format("'{}' is no whole number of bytes. Write it like 512, 64KiB or 1.5MB.", text));
    return bytes;
}

std::string formatExactBytes(std::uint64_t bytes)
{
    const auto fits = [bytes](const ByteUnit& unit) { return std::max<std::uint64_t>(bytes, 1) % unit.size == 0; };
    const ByteUnit& unit = *std::ranges::find_if(descendingByteUnits, fits);
    return fmt::format("{} {}", bytes / unit.size, unit.name);
}

std::string formatExactTime(Nanoseconds time)
{
    static const RE2 gaps(R"( (\d))");
    static const RE2 zeros(R"((?:\.0+|(\.\d*[1-9])0+) )");
    std::string text = formatInstant(time);
    RE2::GlobalReplace(&text, gaps, R"(\1)");
    RE2::Replace(&text, zeros, R"(\1 )");
    return text;
}

std::vector<FilterPart> describeFilter(const Definitions& definitions, const Filter& filter)
{
    std::vector<FilterPart> parts;
    const auto add = [&](std::string text) -> Filter& {
        parts.push_back({std::move(text), filter});
        return parts.back().without;
    };
    const MessageCriteria& messages = filter.messages;
    if (!filter.ranks.empty()) {
        const std::string list = formatRanks(filter.ranks);
        const std::string all = formatCount(definitions.presentProcesses());
        add(list.size() > 20 ? fmt::format("{} of {} ranks", formatCount(filter.ranks.size()), all)
                             : fmt::format("{} {} of {}", filter.ranks.size() == 1 ? "Rank" : "Ranks", list, all))
            .ranks.clear();
    }
    if (!filter.match.empty())
        add("Matching " + filter.match).match.clear();
    if (!filter.hiddenGroups.empty())
        add("Without " + namesOrCount(filter.hiddenGroups, "group")).hiddenGroups.clear();
    if (!filter.hiddenFunctions.empty())
        add("Without " + hiddenFunctionsPhrase(definitions, filter.hiddenFunctions)).hiddenFunctions.clear();
    if (filter.duration.isSet())
        add(boundsPhrase("Calls", filter.duration, formatExactTime)).duration = {};
    if (!messages.tags.empty()) {
        const std::string list = formatTags(messages.tags);
        add(list.size() > 20 ? formatCount(messages.tags.size(), "tag")
                             : fmt::format("{} {}", messages.tags.size() == 1 ? "Tag" : "Tags", list))
            .messages.tags.clear();
    }
    if (!messages.communicators.empty())
        add("On " + namesOrCount(messages.communicators, "communicator")).messages.communicators.clear();
    if (messages.bytes.isSet())
        add(boundsPhrase("Messages", messages.bytes, formatExactBytes)).messages.bytes = {};
    if (messages.time.isSet())
        add(boundsPhrase("Messages", messages.time, formatExactTime)).messages.time = {};
    return parts;
}

} // namespace warpline
