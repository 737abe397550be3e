#include "app/options/scope_options.h"

#include "model/export/table_writer.h"
#include "model/query/filter_text.h"
#include "model/report/units.h"
#include "model/view/view_fit.h"

#include <fmt/format.h>

#include <iostream>

namespace warpline {
namespace {

using FlagValues = std::vector<std::string>;

FlagValues rawNamesOf(const FlagValues& names, const Definitions& definitions)
{
    FlagValues raw;
    for (const std::string& name : names) {
        const std::size_t before = raw.size();
        for (const Function& function : definitions.functions) {
            if (goesByName(function, name))
                raw.push_back(function.rawName);
        }
        if (raw.size() == before)
            throw Error(fmt::format("The trace has no function '{}'. `warpline stats` lists them.", name));
    }
    return ascendingOnce(std::move(raw));
}

template <class Thing>
FlagValues namesAmong(const FlagValues& names, const std::vector<Thing>& things, std::string_view noun)
{
    constexpr std::size_t mostListed = 30;
    for (const std::string& name : names) {
        if (std::ranges::find(things, name, &Thing::name) != things.end())
            continue;
        std::string known;
        for (std::size_t i = 0; i < std::min(things.size(), mostListed); ++i)
            known += (i > 0 ? ", " : " It has: ") + things[i].name;
        throw Error(fmt::format("The trace has no {} '{}'.{}{}", noun, name, known,
                                things.size() > mostListed ? ", ..."
                                    : known.empty()        ? ""
                                                           : "."));
    }
    return ascendingOnce(names);
}

template <class Value>
void refuseCrossedBounds(const Bounds<Value>& bounds, std::string_view what)
{
    if (bounds.least && bounds.most && *bounds.most < *bounds.least)
        throw Error(fmt::format("Nothing can pass: --min-{0} is more than --max-{0}.", what));
}

bool isGiven(const ScopeOptions& options, const char* name)
{
    const auto found = options.find(name);
    return found != options.end() && found->second != FlagValues{""};
}

} // namespace

bool goesByName(const Function& function, std::string_view name)
{
    return function.rawName == name || function.name == name || function.shortName == name;
}

std::span<const ScopeFlag> allScopeFlags()
{
    // clang-format off
    static const std::array flags{
        ScopeFlag{"--view", "FILE", "A saved view's range, filter and groups; each flag below replaces its part", nullptr},
        ScopeFlag{"--from", "TIME", "Start here, counted from the first event: 1.5s, 20ms, 0.7us, 350ns",
            [](Scope& scope, auto& given, auto&) { scope.range.from = parseTime(given[0]); }},
        ScopeFlag{"--to", "TIME", "Stop before this time",
            [](Scope& scope, auto& given, auto&) { scope.range.to = parseTime(given[0]); }},
        ScopeFlag{"--ranks", "LIST", "Only these ranks: 0-3,7",
            [](Scope& scope, auto& given, auto& known) {
                scope.filter.ranks = parseRanks(given[0], known.processes.size()); }},
        ScopeFlag{"--match", "REGEX", "Only functions whose name contains a match",
            [](Scope& scope, auto& given, auto&) { scope.filter.match = given[0]; }},
        ScopeFlag{"--hide", "NAME", "Leave out the function of this name; may be repeated",
            [](Scope& scope, auto& given, auto& known) { scope.filter.hiddenFunctions = rawNamesOf(given, known); },
            true},
        ScopeFlag{"--hide-group", "NAME", "Leave out this group, such as MPI; may be repeated",
            [](Scope& scope, auto& given, auto& known) {
                scope.filter.hiddenGroups = namesAmong(given, known.groups, "group"); },
            true},
        ScopeFlag{"--min-duration", "TIME", "Only calls, kernels and copies that last at least this long",
            [](Scope& scope, auto& given, auto&) { scope.filter.duration.least = parseTime(given[0]); }},
        ScopeFlag{"--max-duration", "TIME", "Only those that last at most this long",
            [](Scope& scope, auto& given, auto&) { scope.filter.duration.most = parseTime(given[0]); }},
        ScopeFlag{"--tags", "LIST", "Only messages with these tags: 0-3,7",
            [](Scope& scope, auto& given, auto&) { scope.filter.messages.tags = parseTags(given[0]); }},
        ScopeFlag{"--communicator", "NAME", "Only messages on this communicator; may be repeated",
            [](Scope& scope, auto& given, auto& known) {
                scope.filter.messages.communicators = namesAmong(given, known.communicators, "communicator"); },
            true},
        ScopeFlag{"--min-bytes", "SIZE", "Only messages of at least this size: 512, 1.5MB, 64KiB",
            [](Scope& scope, auto& given, auto&) { scope.filter.messages.bytes.least = parseBytes(given[0]); }},
        ScopeFlag{"--max-bytes", "SIZE", "Only messages of at most this size",
            [](Scope& scope, auto& given, auto&) { scope.filter.messages.bytes.most = parseBytes(given[0]); }},
        ScopeFlag{"--min-message-time", "TIME", "Only messages that take at least this long to arrive",
            [](Scope& scope, auto& given, auto&) { scope.filter.messages.time.least = parseTime(given[0]); }},
        ScopeFlag{"--max-message-time", "TIME", "Only messages that take at most this long",
            [](Scope& scope, auto& given, auto&) { scope.filter.messages.time.most = parseTime(given[0]); }},
    };
    // clang-format on
    return flags;
}

SavedView viewOf(const ScopeOptions& options)
{
    const auto found = options.find("--view");
    return found != options.end() ? readView(found->second.front()) : SavedView{};
}

Narrowed narrow(const Trace& trace, const SavedView& view, const ScopeOptions& options)
{
    // An empty value takes back that part of the view, as in --match ''.
    SavedView wanted = view;
    if (options.contains("--ranks"))
        wanted.filter.ranks.clear();
    if (options.contains("--match"))
        wanted.filter.match.clear();
    if (isGiven(options, "--from") && isGiven(options, "--to"))
        wanted.range.reset();

    const FittedView fitted = fitView(std::move(wanted), trace.definitions());
    const std::string notice = misfitNotice(fitted.misfits);
    if (fitted.lostRanks)
        throw Error(notice + " That leaves none of its ranks: choose some with --ranks.");
    if (fitted.lostRange && !isGiven(options, "--from"))
        throw Error(notice + " That leaves none of its range: choose one with --from and --to.");

    Narrowed result{view.annotations == Annotations{} ? trace : trace.annotated(view.annotations),
                    {fitted.view.range.value_or(trace.definitions().wholeRange()), fitted.view.filter}};
    Scope& scope = result.scope;
    for (const ScopeFlag& flag : allScopeFlags()) {
        if (flag.apply && isGiven(options, flag.name))
            flag.apply(scope, options.at(flag.name), result.trace.definitions());
    }
    const TracePart& part = trace.definitions().part;
    if ((part.from && (scope.range.from < *part.from || *part.from > trace.definitions().duration))
        || (part.to && scope.range.to > *part.to))
        throw Error("The window reaches beyond what --open-from and --open-to have opened of the trace.");
    const auto isAbsent = [&](ProcessId rank) { return trace.definitions()[rank].absent; };
    if (!part.ranks.empty() && !scope.filter.ranks.empty() && std::ranges::all_of(scope.filter.ranks, isAbsent))
        throw Error("None of the chosen ranks is among those that --open-ranks has opened.");
    if (scope.range.from >= scope.range.to) {
        throw Error(fmt::format("The window is empty: --from must lie before --to{}, and the trace ends at {}.",
                                fitted.view.range ? " (the view gives the one that is left out)" : "",
                                formatInstant(trace.definitions().duration)));
    }
    refuseCrossedBounds(scope.filter.duration, "duration");
    refuseCrossedBounds(scope.filter.messages.bytes, "bytes");
    refuseCrossedBounds(scope.filter.messages.time, "message-time");
    nameMatcher(scope.filter); // Refuses a malformed expression before any output is written.
    if (scope.range.from > trace.definitions().duration) {
        std::cerr << fmt::format("warpline: warning: The window lies past the end of the trace, at {}.\n",
                                 formatInstant(trace.definitions().duration));
    }
    if (!notice.empty())
        std::cerr << "warpline: warning: " << printable(notice) << '\n';
    return result;
}

} // namespace warpline
