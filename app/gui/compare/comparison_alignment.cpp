// Choosing the two instants that the comparison puts above each other.
#include "app/gui/compare/comparison_view.h"
#include "app/gui/compare/value_findings.h"
#include "model/report/units.h"
#include "views/core/text.h"
#include "views/core/time_axis.h"
#include "views/time_charts/name_picker.h"

#include <algorithm>

namespace warpline {

namespace {

/// Starts at the first marker with the text `like`.
NamePicker markerPicker(const QString& title, const std::vector<Marker>& markers, const std::string& like)
{
    NamePicker picker{.title = title};
    for (const Marker& marker : markers)
        picker.names << displayText(marker.text, 100) + " · " + displayText(formatInstant(marker.range.from));
    const auto same = std::ranges::find(markers, like, &Marker::text);
    picker.chosen = {same == markers.end() ? 0 : static_cast<int>(same - markers.begin())};
    return picker;
}

} // namespace

void ComparisonView::align(std::array<Nanoseconds, 2> anchors, const QString& by)
{
    m_alignJob.cancel();
    m_zoom.align(anchors);
    emit aligned(by);
}

void ComparisonView::alignByStart()
{
    align({}, "start");
}

void ComparisonView::showCheck(const CheckContext& check, const QString& name)
{
    Nanoseconds before{};
    Nanoseconds after{};
    for (const std::size_t side : {0, 1}) {
        const std::optional<Call>& call = check.calls[side];
        if (!call) {
            m_states[side].clearSelection();
            continue;
        }
        m_states[side].select(call->id);
        emit m_states[side].revealRequested(call->id.lane);
        const auto& forerunner = check.forerunners[side];
        const Nanoseconds lead
            = forerunner ? call->start - forerunner->call.start : m_states[side].definitions().duration / 20;
        before = std::max({before, lead, call->duration()});
        after = std::max(after, call->duration());
    }
    if (!check.calls[0] && !check.calls[1])
        return;
    // The runs reach a check at different times, so one range shows both only once they are aligned.
    if (check.calls[0] && check.calls[1])
        align({check.calls[0]->start, check.calls[1]->start}, "check " + name);
    const std::size_t side = check.calls[1] ? 1 : 0;
    const Nanoseconds start = check.calls[side]->start - m_zoom.anchor(side);
    const Nanoseconds margin = (before + after) / 5 + shortestRange;
    m_zoom.zoomTo({start - before - margin, start + after + margin});
}

void ComparisonView::alignByMarker()
{
    const std::vector<Marker>& inBase = m_states[0].definitions().markers;
    const std::vector<Marker>& inNew = m_states[1].definitions().markers;
    if (inBase.empty() || inNew.empty()) {
        emit failed({QString("The %1 run has no markers. Add one in its own window, then compare again.")
                         .arg(inBase.empty() ? "base" : "new")});
        return;
    }
    const auto askForSecond = [this, inBase, inNew](const std::vector<int>& first) {
        const Marker& marker = inBase[first.front()];
        openNamePicker(
            this, markerPicker("The Marker in the New Run", inNew, marker.text),
            [this, marker, inNew](const std::vector<int>& second) {
                align({marker.range.from, inNew[second.front()].range.from}, "marker " + displayText(marker.text, 40));
            });
    };
    openNamePicker(this, markerPicker("The Marker in the Base Run", inBase, {}), askForSecond);
}

void ComparisonView::alignByFunction()
{
    std::vector<const FunctionPair*> shared;
    for (const FunctionPair& pair : *m_pairs) {
        if (!pair.functions[0].empty() && !pair.functions[1].empty())
            shared.push_back(&pair);
    }
    if (shared.empty()) {
        emit failed({"The two runs have no function in common."});
        return;
    }
    std::ranges::stable_sort(shared, {}, &FunctionPair::shortName);
    NamePicker picker{.title = "Align by the First Call Of"};
    for (const FunctionPair* pair : shared) {
        if (pair->functions == m_chosen)
            picker.chosen = {static_cast<int>(picker.names.size())};
        picker.names << displayText(pair->shortName, 100) + " · " + displayText(groupName(pair->group));
    }
    openNamePicker(this, picker, [this, shared](const std::vector<int>& places) {
        const FunctionPair& pair = *shared[places.front()];
        m_alignJob.start(
            [runs = visibleRuns(), pair](const std::stop_token& stop) {
                std::array<Nanoseconds, 2> anchors{};
                for (const std::size_t side : {0, 1}) {
                    const auto start = queryFirstCallStart(runs[side].trace, pair.functions[side], stop);
                    if (!start)
                        throw Error("One of the runs has no call of " + pair.shortName + '.');
                    anchors[side] = *start;
                }
                return anchors;
            },
            [this, name = displayText(pair.shortName, 40)](std::array<Nanoseconds, 2> anchors) {
                align(anchors, "first " + name);
            });
    });
}

} // namespace warpline
