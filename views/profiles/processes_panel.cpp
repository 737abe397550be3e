#include "views/profiles/processes_panel.h"

#include "model/report/units.h"
#include "views/core/legend.h"
#include "views/core/text.h"

#include <QMenu>
#include <QPainter>

#include <algorithm>

namespace warpline {

namespace {

ProcessPart partOfLocation(const Definitions& definitions, LocationId id)
{
    if (definitions[id].kind == LocationKind::Stream)
        return ProcessPart::Gpu;
    for (std::size_t i = indexOf(id); i-- > 0 && definitions.locations[i].process == definitions[id].process;) {
        if (definitions.locations[i].lanes > 0)
            return ProcessPart::OtherThreads;
    }
    return ProcessPart::MainThread;
}

} // namespace

ProcessesPanel::ProcessesPanel(ViewState& state)
    : CanvasPanel(state, profileSplitOption())
{
    connect(&m_longestJob, &Job::failed, &state, &ViewState::failed);
    connect(&state, &ViewState::annotationsChanged, this, [this, &state] {
        if (state.annotations().groups == m_barGroups)
            return;
        // The groups on show may be gone.
        m_bars = {};
        m_loaded = false;
    });
    connect(&state, &ViewState::selectionChanged, this, [this, &state] {
        // Details only complete an earlier selection, and may arrive between the clicks of a double-click.
        if (state.selection().details)
            return;
        m_longestJob.cancel();
        if (const auto spot = selectedSpot())
            scrollTo(static_cast<int>(spot->cluster));
    });
}

int ProcessesPanel::legendRoom() const
{
    const int wanted = legendHeight(scene(), m_bars.groups, canvas().width());
    const int spare = canvas().height() - ProfileLayout::heightFor(scene(), m_bars.clusters.size());
    return wanted <= std::max(spare, canvas().height() / 4) ? wanted : 0;
}

ProfileLayout ProcessesPanel::barLayout() const
{
    return {scene(), m_bars, canvas().adjusted(0, 0, 0, -legendRoom()), firstRow()};
}

std::optional<ProfileSpot> ProcessesPanel::selectedSpot() const
{
    const std::optional<Call>& call = state().selection().call;
    if (!call)
        return std::nullopt;
    const Definitions& definitions = state().definitions();
    const auto cluster = std::ranges::find_if(m_bars.clusters, [&](const ProcessCluster& each) {
        return std::ranges::binary_search(each.ranks, definitions[call->id.lane.location].process);
    });
    if (cluster == m_bars.clusters.end())
        return std::nullopt;
    ProfileSpot spot{static_cast<std::size_t>(cluster - m_bars.clusters.begin())};
    const std::optional<std::size_t> segment = segmentHolding(
        m_bars.segments, definitions, partOfLocation(definitions, call->id.lane.location), call->function);
    if (segment && cluster->mean[*segment] > 0)
        spot.segment = segment;
    return spot;
}

void ProcessesPanel::refresh()
{
    startQuery([trace = state().trace(), scope = state().scope(), chosen = options()](
                   const std::stop_token& stop) { return makeProfileBars(trace, scope, chosen, stop); },
               [this, groups = state().annotations().groups](ProfileBars result) {
                   if (groups != state().annotations().groups)
                       return;
                   m_barGroups = groups;
                   m_bars = std::move(result);
                   m_loaded = true;
                   setNote(m_bars.note);
                   fit();
               });
}

void ProcessesPanel::fit()
{
    setScrollRange(m_bars.clusters.size(), barLayout().visibleRows());
}

void ProcessesPanel::paintCanvas(QPainter& painter)
{
    if (!m_loaded)
        return;
    barLayout().paint(painter, selectedSpot());
    if (const int room = legendRoom(); room > 0)
        paintLegend(painter, scene(), m_bars.groups, canvas().adjusted(0, canvas().height() - room, 0, 0));
}

QStringList ProcessesPanel::tipAt(QPoint position) const
{
    const std::optional<ProfileSpot> spot = barLayout().spotAt(position);
    if (!spot)
        return {};
    const ProcessCluster& cluster = m_bars.clusters[spot->cluster];
    const bool many = cluster.ranks.size() > 1;
    const QString who = (many ? countText(cluster.ranks.size(), "rank") + ": " : QString())
        + clusterLabel(state().definitions(), cluster);
    if (!spot->segment)
        return {who, many ? "Click to show only these ranks" : "Click to show only this rank"};

    const std::size_t segment = *spot->segment;
    const ProcessPart part = m_bars.segments[segment].part;
    double bar = 0;
    for (std::size_t i = 0; i < cluster.mean.size(); ++i)
        bar += m_bars.segments[i].part == part ? cluster.mean[i] : 0;
    const auto text = [](double time) { return QString::fromStdString(formatDuration(time)); };
    QStringList lines{
        segmentLabel(state().definitions(), m_bars, segment), who, partTitle(part),
        QString("Exclusive: %1%2, %3 of the bar")
            .arg(text(cluster.mean[segment]), many ? " per rank" : "", shareText(cluster.mean[segment], bar))};
    if (many)
        lines << "From " + text(cluster.least[segment]) + " to " + text(cluster.most[segment]);
    return lines;
}

ProcessesPanel::Lister ProcessesPanel::listerOf(std::size_t cluster, std::size_t segment) const
{
    Scope scope = m_bars.scope;
    scope.filter.ranks = m_bars.clusters[cluster].ranks;
    return [scope, segments = m_bars.segments, segment](const Trace& trace, const std::stop_token& stop) {
        return listProfileSegment(trace, scope, segments, segment, stop);
    };
}

void ProcessesPanel::goToLongest(const Lister& list, bool zoom)
{
    m_longestJob.start(
        [list, trace = state().trace()](const std::stop_token& stop) { return list(trace, stop).longest; },
        [this, zoom](const std::optional<Instance>& longest) {
            if (longest)
                goToCall(std::get<CallId>(*longest), zoom);
        });
}

void ProcessesPanel::keepOnly(const std::vector<ProcessId>& ranks)
{
    Filter filter = state().filter();
    filter.ranks = ranks;
    state().setFilter(filter);
}

void ProcessesPanel::press(QPoint position, bool again)
{
    const std::optional<ProfileSpot> spot = barLayout().spotAt(position);
    if (spot && spot->segment)
        goToLongest(listerOf(spot->cluster, *spot->segment), again);
    else if (spot && !again)
        keepOnly(m_bars.clusters[spot->cluster].ranks);
}

void ProcessesPanel::addActionsAt(QMenu& menu, QPoint position)
{
    const std::optional<ProfileSpot> spot = barLayout().spotAt(position);
    if (!spot)
        return;
    const ProcessCluster& cluster = m_bars.clusters[spot->cluster];
    menu.addAction("Show Only These Ranks", this, [this, ranks = cluster.ranks] { keepOnly(ranks); });
    if (!spot->segment)
        return;
    const Lister list = listerOf(spot->cluster, *spot->segment);
    const QString title = segmentLabel(state().definitions(), m_bars, *spot->segment) + " · "
        + (cluster.ranks.size() > 1 ? "ranks " : "") + clusterLabel(state().definitions(), cluster);
    menu.addAction("Zoom to Longest Instance", this, [this, list] { goToLongest(list, true); });
    // The segments hold for the groups of now, whatever they are when the list is made.
    menu.addAction("List Instances", this, [this, list, title, trace = state().trace()] {
        state().showInstances(
            title, [list, trace](const Trace&, const std::stop_token& stop) { return list(trace, stop).instances; });
    });
    if (const FunctionId function = m_bars.segments[*spot->segment].function; function != FunctionId::None)
        addCopyNameAction(menu, function);
}

} // namespace warpline
