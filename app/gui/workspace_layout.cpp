// The workspace's panels and their places, to and from a saved view.
#include "app/gui/panel_frame.h"
#include "app/gui/workspace.h"

#include <QCryptographicHash>
#include <QDataStream>
#include <QIODevice>
#include <QLayout>

namespace warpline {

namespace {

constexpr qsizetype dockSumBytes = 8;
constexpr int linesForTwoBottomDocks = 95;
constexpr std::uint64_t mostEventsAnalysedUnasked = 10'000'000;

/// Qt trusts the counts and sizes in a saved state, so it never gets one that was damaged.
QByteArray dockSum(const QByteArray& state)
{
    return QCryptographicHash::hash(state, QCryptographicHash::Sha256).left(dockSumBytes);
}

} // namespace

SavedLayout Workspace::savedLayout() const
{
    SavedLayout saved;
    for (const Entry& entry : m_entries) {
        if (entry.isOpen())
            saved.panels.push_back({entry.name, entry.number, entry.panel->options().values});
    }
    QByteArray state;
    QDataStream out(&state, QIODevice::WriteOnly);
    out << size() << saveState() << m_timeArea->saveState();
    saved.docks = (dockSum(state) + state).toBase64().toStdString();
    return saved;
}

SavedLayout Workspace::usualLayout() const
{
    SavedLayout usual;
    for (const Chart& chart : allCharts()) {
        if (!chart.opensWith || chart.opensWith(m_state.definitions()))
            usual.panels.push_back({std::string(chart.name)});
    }
    for (const Entry& entry : m_entries) {
        if (entry.opensAtFirst)
            usual.panels.push_back({entry.name});
    }
    // Unasked, the findings neither cover another panel nor keep the processor busy for long.
    if (width() >= linesForTwoBottomDocks * fontMetrics().height()
        && m_state.definitions().events <= mostEventsAnalysedUnasked)
        usual.panels.push_back({"findings"});
    // Only places are reset, not what the user has pinned or sorted.
    for (SavedPanel& panel : usual.panels) {
        if (const auto open = std::ranges::find(m_entries, panel.name, &Entry::name); open != m_entries.end())
            panel.options = open->panel->options().values;
    }
    return usual;
}

std::vector<std::string> Workspace::arrange(const SavedLayout& layout)
{
    if (layout.panels.empty())
        return arrange(usualLayout());

    for (auto next = m_entries.begin(); next != m_entries.end();) {
        Entry& entry = *next++;
        if (!entry.isPermanent()) {
            remove(entry);
        } else if (entry.dock) {
            entry.dock->setFloating(false);
            removeDockWidget(entry.dock);
        } else if (entry.toggle) {
            entry.card->hide();
        }
    }

    std::vector<std::string> unknown;
    std::vector<Entry*> wanted;
    const std::span<const Chart> charts = allCharts();
    for (const SavedPanel& saved : layout.panels) {
        const auto chart = std::ranges::find(charts, saved.name, &Chart::name);
        const bool single = chart == charts.end() || chart->placement == Placement::Strip;
        Entry* entry = entryOf(saved.name, single ? 1 : saved.number);
        const bool repeated = entry && std::ranges::find(wanted, entry) != wanted.end();
        if (entry && !repeated) {
            entry->panel->setOptions({saved.options});
            wanted.push_back(entry);
        } else if (!single && m_entries.size() < mostSavedPanels) {
            wanted.push_back(&createChart(*chart, repeated ? freeNumber(*chart) : saved.number, {saved.options}));
        } else if (!repeated) {
            unknown.push_back(saved.name);
        }
    }

    m_dockRoom = size();
    restoreDocks(layout.docks);
    for (Entry& entry : m_entries) {
        if (entry.toggle && std::ranges::find(wanted, &entry) == wanted.end())
            entry.card->hide();
    }
    // The outer docks first, since they leave the inner area its height.
    std::ranges::stable_sort(wanted, {}, [](const Entry* entry) { return entry->placement == Placement::UnderCentre; });
    for (Entry* entry : wanted) {
        if (!entry->isOpen())
            bringUp(*entry);
    }
    setFocus();
    return unknown;
}

void Workspace::restoreDocks(const std::string& docks)
{
    const QByteArray bytes = QByteArray::fromBase64(QByteArray::fromStdString(docks));
    const QByteArray state = bytes.mid(dockSumBytes);
    if (!bytes.startsWith(dockSum(state)))
        return;
    QByteArray outer;
    QByteArray inner;
    QDataStream in(state);
    in >> m_dockRoom >> outer >> inner;
    restoreState(outer);
    layout()->activate();
    m_timeArea->restoreState(inner);
    fitDocks();
}

void Workspace::resizeEvent(QResizeEvent*)
{
    fitDocks();
}

/// Docks keep their sizes in pixels, and those of a much larger window would leave the timeline none.
void Workspace::fitDocks()
{
    m_dockRoom = m_dockRoom.expandedTo(size());
    if (m_dockRoom.width() <= width() * 5 / 4 && m_dockRoom.height() <= height() * 5 / 4)
        return;
    m_dockRoom = size();
    for (const Placement placement : {Placement::Right, Placement::Bottom, Placement::UnderCentre})
        areaOf(placement)->evenOut(placement);
}

} // namespace warpline
