#include "model/view/view_fit.h"

#include "model/report/units.h"

#include <fmt/format.h>

#include <set>
#include <unordered_set>

namespace warpline {
namespace {

void fitViewRange(FittedView& fitted, const Definitions& definitions)
{
    std::optional<TimeRange>& range = fitted.view.range;
    const TimeRange whole = definitions.wholeRange();
    if (!range)
        return;
    const auto lose = [&](Nanoseconds from, Nanoseconds to) {
        fitted.misfits.push_back(fmt::format("the time from {} to {}", formatInstant(from), formatInstant(to)));
    };
    if (definitions.part.from && range->from < whole.from)
        lose(range->from, std::min(range->to, whole.from));
    if (range->to > whole.to)
        lose(std::max(range->from, std::min(whole.to, definitions.duration)), range->to);
    range = TimeRange{std::max(range->from, whole.from), std::min(range->to, whole.to)};
    fitted.lostRange = range->from >= range->to && !fitted.misfits.empty();
    if (fitted.lostRange)
        range.reset();
}

void fitViewRanks(FittedView& fitted, const Definitions& definitions)
{
    std::vector<ProcessId>& ranks = fitted.view.filter.ranks;
    const auto beyond = std::ranges::lower_bound(ranks, static_cast<ProcessId>(definitions.processes.size()));
    if (beyond == ranks.end())
        return;
    fitted.misfits.push_back(
        fmt::format("rank{} {:.50}", ranks.end() - beyond > 1 ? "s" : "", formatRanks({beyond, ranks.end()})));
    ranks.erase(beyond, ranks.end());
    fitted.lostRanks = ranks.empty();
}

/// Collects the names that a view asks for in vain.
class NameCheck {
public:
    template <class Things, class Member>
    void know(const Things& things, Member name)
    {
        for (const auto& thing : things)
            m_known.insert(thing.*name);
    }

    bool operator()(const std::string& name)
    {
        if (m_known.contains(name))
            return false;
        m_missing.push_back(name);
        return true;
    }

    void report(std::string_view noun, std::vector<std::string>& misfits) const
    {
        if (!m_missing.empty())
            misfits.push_back(listOfNames(noun, ascendingOnce(m_missing)));
    }

private:
    std::unordered_set<std::string_view> m_known;
    std::vector<std::string> m_missing;
};

void fitViewNames(FittedView& fitted, const Definitions& definitions)
{
    Filter& filter = fitted.view.filter;
    const Annotations& annotations = fitted.view.annotations;

    NameCheck lacksFunction;
    lacksFunction.know(definitions.functions, &Function::rawName);
    std::erase_if(filter.hiddenFunctions, std::ref(lacksFunction));
    for (const GroupEdit& group : annotations.groups)
        std::ranges::for_each(group.functions, std::ref(lacksFunction));
    for (const auto& colored : annotations.functionColors)
        lacksFunction(colored.first);
    lacksFunction.report("function", fitted.misfits);

    const std::vector<GroupStyle> builtIn = builtInGroups();
    NameCheck lacksGroup;
    lacksGroup.know(builtIn, &GroupStyle::name);
    lacksGroup.know(annotations.groups, &GroupEdit::name);
    std::erase_if(filter.hiddenGroups, std::ref(lacksGroup));
    lacksGroup.report("group", fitted.misfits);

    // These stay in the filter: an empty list would keep every message.
    NameCheck lacksCommunicator;
    lacksCommunicator.know(definitions.communicators, &Communicator::name);
    std::ranges::for_each(filter.messages.communicators, std::ref(lacksCommunicator));
    lacksCommunicator.report("communicator", fitted.misfits);
}

} // namespace

FittedView fitView(SavedView view, const Definitions& definitions)
{
    FittedView fitted{std::move(view)};
    fitViewRange(fitted, definitions);
    fitViewRanks(fitted, definitions);
    fitViewNames(fitted, definitions);
    const auto late = std::ranges::count_if(fitted.view.annotations.markers, [&](const Marker& marker) {
        return marker.range.from > definitions.runRange().to;
    });
    if (late > 0)
        fitted.misfits.push_back(formatCount(late, "marker") + " after the end");
    return fitted;
}

std::string listOfNames(std::string_view noun, const std::vector<std::string>& names)
{
    constexpr std::size_t mostNamed = 3;
    std::string text = fmt::format("{}{}", noun, names.size() > 1 ? "s" : "");
    for (std::size_t i = 0; i < std::min(names.size(), mostNamed); ++i)
        text += fmt::format("{} {:.50}", i > 0 ? "," : "", names[i]);
    return names.size() > mostNamed ? fmt::format("{} and {} more", text, names.size() - mostNamed) : text;
}

std::string misfitNotice(const std::vector<std::string>& misfits)
{
    return misfits.empty() ? ""
                           : fmt::format("Part of the view does not fit this trace: {}.", fmt::join(misfits, "; "));
}

void mergeMarkers(std::vector<Marker>& markers, const std::vector<Marker>& more, const std::vector<Marker>& except)
{
    const auto keyOf = [](const Marker& marker) {
        return std::tuple(marker.range.from, marker.range.to, marker.category, marker.text, marker.scope);
    };
    std::set<decltype(keyOf({}))> present;
    for (const Marker& marker : markers)
        present.insert(keyOf(marker));
    for (const Marker& marker : except)
        present.insert(keyOf(marker));
    for (const Marker& marker : more) {
        if (!present.contains(keyOf(marker)))
            markers.push_back(marker);
    }
}

} // namespace warpline
