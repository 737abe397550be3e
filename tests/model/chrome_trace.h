// Chrome files that a test spells out event by event, and what became of them as text.
#pragma once

#include "model/query/details.h"
#include "tests/support/small_trace.h"

#include <fmt/format.h>

#include <set>

namespace warpline::test::spelled {

using Events = std::vector<std::string>;

/// In all of these, single quotes stand for double ones, and times are microseconds.
inline std::string record(char phase, std::string_view name, std::string_view row, double time,
                          std::string_view more = {})
{
    const std::size_t slash = row.find('/');
    return fmt::format("{{'ph':'{}','name':'{}','pid':{},'tid':{},'ts':{:.3f}{}{}}}", phase, name, row.substr(0, slash),
                       row.substr(slash + 1), time, more.empty() ? "" : ",", more);
}

/// `row` is "pid/tid".
inline std::string span(std::string_view category, std::string_view name, std::string_view row, double time,
                        double duration, std::string_view arguments = {})
{
    return record('X', name, row, time,
                  fmt::format("'cat':'{}','dur':{},'args':{{{}}}", category, duration, arguments));
}

inline std::string named(std::string_view what, std::string_view row, std::string_view name)
{
    return record('M', fmt::format("{}_name", what), row, 0, fmt::format("'args':{{'name':'{}'}}", name));
}

inline void write(const std::filesystem::path& file, const Events& events, std::string_view members = {})
{
    std::string text
        = fmt::format("{{'traceEvents':[{}]{}{}}}", fmt::join(events, ",\n"), members.empty() ? "" : ",", members);
    std::ranges::replace(text, '\'', '"');
    setContent(file, text);
}

inline Trace open(const Events& events, std::string_view members = {})
{
    const ScratchFolder folder;
    write(folder / "trace.json", events, members);
    return Trace::open(folder / "trace.json");
}

inline std::string rows(const Trace& trace)
{
    std::vector<std::string> names;
    for (std::size_t i = 0; i < trace.definitions().locations.size(); ++i)
        names.push_back(trace.definitions().fullName(static_cast<LocationId>(i)));
    return fmt::to_string(fmt::join(names, " | "));
}

/// "name: group" of each function in use.
inline std::string groups(const Trace& trace)
{
    std::set<std::string> lines;
    for (const Function& function : trace.definitions().functions) {
        if (function.used)
            lines.insert(fmt::format("{}: {}", function.rawName, groupName(function.group)));
    }
    return fmt::to_string(fmt::join(lines, ", "));
}

/// Of the call at that time from the trace's start.
inline std::string factsAt(const Trace& trace, std::uint32_t location, std::uint32_t lane, std::int64_t time)
{
    const auto call = queryCallAt(trace, {LocationId{location}, lane}, Nanoseconds{time * 1000}, Nanoseconds{1});
    if (!call)
        return "no call";
    std::vector<std::string> lines;
    for (const Fact& fact : queryCallDetails(trace, call->id).facts)
        lines.push_back(fmt::format("{}={}", fact.name, fact.value));
    return fmt::to_string(fmt::join(lines, ", "));
}

/// The rows of a report in the order of their text, so that ties do not matter.
inline std::string sortedReport(const Trace& trace, std::string_view report)
{
    const std::string text = reportText(trace, report) + " | ";
    std::multiset<std::string> lines;
    for (std::size_t from = 0, to = 0; (to = text.find(" | ", from)) != std::string::npos; from = to + 3)
        lines.insert(text.substr(from, to - from));
    return fmt::to_string(fmt::join(lines, " | "));
}

/// "name start<-launch" of each kernel, in nanoseconds.
inline std::string launches(const Trace& trace)
{
    std::vector<std::string> lines;
    for (const Operation& kernel : queryLaunches(trace, {trace.definitions().wholeRange()})) {
        lines.push_back(fmt::format("{} {}<-{}", trace.definitions()[kernel.function].rawName, kernel.start.count(),
                                    kernel.launchTime ? std::to_string(kernel.launchTime->count()) : "none"));
    }
    return fmt::to_string(fmt::join(lines, ", "));
}

} // namespace warpline::test::spelled
