#include "app/gui/workspace.h"

#include "app/gui/exporter.h"
#include "app/gui/panel_frame.h"
#include "app/gui/side_panels.h"
#include "views/core/text.h"
#include "views/search/search_bar.h"

#include <QAction>
#include <QApplication>
#include <QBoxLayout>

namespace warpline {

namespace {

QAction* panelAction(Panel* panel, const QString& text, const QKeySequence& key, const std::function<void()>& run)
{
    auto* action = new QAction(text, panel);
    action->setShortcut(key);
    QObject::connect(action, &QAction::triggered, panel, run);
    return action;
}

} // namespace

Workspace::Workspace(Scene scene, Exporter& exporter)
    : m_state(std::move(scene))
    , m_exporter(exporter)
    , m_timeArea(new DockArea)
{
    setContentsMargins(6, 6, 6, 0);
    // Whatever the panels would need, the window keeps its size.
    setMinimumSize(30 * m_state.scene().line(), 16 * m_state.scene().line());
    setCentralWidget(new QWidget);
    m_column = new QVBoxLayout(centralWidget());
    m_column->setContentsMargins({});
    m_column->setSpacing(6);
    m_column->addWidget(m_timeArea, 1);

    for (const Chart& chart : allCharts()) {
        if (chart.placement == Placement::Strip || chart.placement == Placement::Centre)
            createChart(chart, 1, {});
    }
    m_column->insertWidget(m_column->count() - 1, new SearchBar(m_state));
    for (const SidePanel& side : allSidePanels())
        createSide(side);
    connect(&m_state, &ViewState::panelRequested, this, &Workspace::showPanel);
    connect(&m_state, &ViewState::instancesRequested, this, [this] { showPanel("instances"); });
    connect(qApp, &QApplication::focusChanged, this, [this](QWidget*, QWidget* now) { noteFocus(now); });
}

Workspace::~Workspace()
{
    qApp->disconnect(this);
    blockSignals(true);
    // The panels refer to the state, which as a member would go before them.
    m_entries.clear();
    qDeleteAll(docks());
    delete takeCentralWidget();
}

Workspace::Entry& Workspace::createChart(const Chart& chart, int number, const ChartOptions& options)
{
    Panel* panel = openChart(chart, m_state, options);
    const bool furtherCentre = chart.placement == Placement::Centre && number > 1;
    Entry entry{.name = std::string(chart.name),
                .number = number,
                .title = number > 1 ? QString("%1 %2").arg(chart.title).arg(number) : QString(chart.title),
                .placement = furtherCentre ? Placement::UnderCentre : chart.placement,
                .chart = &chart,
                .panel = panel};
    entry.exports << panelAction(panel, "Export Picture…", Qt::CTRL | Qt::Key_E,
                                 [this, &chart, panel] { m_exporter.savePicture(m_state, chart, *panel); })
                  << panelAction(panel, "Copy Picture", Qt::CTRL | Qt::SHIFT | Qt::Key_C,
                                 [this, &chart, panel] { m_exporter.copyPicture(m_state, chart, *panel); });
    if (chart.writeTable || !chart.report.empty()) {
        entry.exports << panelAction(panel, "Export Table…", {},
                                     [this, &chart, panel] { m_exporter.saveTable(m_state, chart, *panel); });
    }
    return adopt(std::move(entry));
}

void Workspace::createSide(const SidePanel& side)
{
    Entry entry{.name = side.name,
                .title = side.title,
                .placement = side.placement,
                .panel = side.create(m_state),
                .opensAtFirst = side.opensAtFirst};
    if (side.writeTable) {
        entry.exports << panelAction(entry.panel, "Export Table…", {},
                                     [this, &side] { m_exporter.saveList(m_state, side.name, side.writeTable); });
    } else if (side.tableOf) {
        entry.exports << panelAction(entry.panel, "Export Table…", {}, [this, &side, panel = entry.panel] {
            m_exporter.saveList(m_state, side.name,
                                [write = side.tableOf(*panel)](std::ostream& out, const Definitions&) { write(out); });
        });
    }
    adopt(std::move(entry)).toggle->setShortcut(side.shortcut);
}

Workspace::Entry& Workspace::adopt(Entry added)
{
    Entry& entry = m_entries.emplace_back(std::move(added));
    Panel* panel = entry.panel;
    panel->setObjectName(displayText(entry.name));
    panel->setAccessibleName(entry.title);
    if (panel->focusPolicy() == Qt::NoFocus)
        panel->setFocusPolicy(Qt::ClickFocus);
    entry.options = panel->actions();
    addFrameActions(entry);
    connect(panel, &Panel::optionsChanged, this, &Workspace::layoutChanged);

    if (entry.placement == Placement::Strip) {
        entry.card = createPanelCard({}, panel);
        m_column->insertWidget(m_column->count() - 1, entry.card);
    } else if (entry.placement == Placement::Centre) {
        entry.card = createPanelCard(entry.title, panel);
        m_timeArea->setCentralWidget(entry.card);
        setFocusProxy(panel);
    } else {
        entry.card = entry.dock = new PanelDock(entry.title, panel, areaOf(entry.placement));
        entry.dock->setObjectName(panel->objectName() + (entry.number > 1 ? QString(" %1").arg(entry.number) : ""));
        entry.dock->hide();
        if (entry.placement == Placement::UnderCentre)
            entry.dock->setAllowedAreas(Qt::TopDockWidgetArea | Qt::BottomDockWidgetArea);
    }
    entry.card->installEventFilter(this);

    if (!entry.chart || entry.placement == Placement::Strip) {
        entry.toggle = addAction(entry.title, this, [this, &entry] {
            if (entry.dock ? entry.dock->isInFront() : entry.isOpen())
                entry.card->hide();
            else
                bringUp(entry);
        });
        entry.toggle->setCheckable(true);
    } else if (entry.dock) {
        connect(entry.dock, &PanelDock::closed, this, [this, &entry] { remove(entry); });
    }
    assignShortcuts();
    return entry;
}

void Workspace::addFrameActions(Entry& entry)
{
    Panel* panel = entry.panel;
    panel->addAction(QString())->setSeparator(true);
    panel->addActions(entry.exports);
    if (entry.placement == Placement::Strip)
        return;
    panel->addAction(QString())->setSeparator(true);
    if (const Chart* chart = entry.chart)
        panel->addAction("Duplicate", this, [this, chart, panel] { addChart(*chart, panel->options()); });
    if (entry.placement != Placement::Centre)
        panel->addAction("Float or Dock", this, [&entry] { entry.dock->floatOrDock(); });
}

Panel* Workspace::addChart(const Chart& chart, const ChartOptions& options)
{
    if (m_entries.size() >= mostSavedPanels) {
        emit m_state.failed({QString("There can be %1 panels at most. Close some first.").arg(mostSavedPanels)});
        return nullptr;
    }
    Entry& entry = createChart(chart, freeNumber(chart), options);
    bringUp(entry);
    entry.panel->setFocus();
    return entry.panel;
}

void Workspace::showPanel(const QString& name)
{
    const auto found = std::ranges::find(m_entries, name.toStdString(), &Entry::name);
    if (found != m_entries.end())
        return bringUp(*found);
    for (const Chart& chart : allCharts()) {
        if (chart.name == name.toStdString())
            addChart(chart);
    }
}

void Workspace::bringUp(Entry& entry)
{
    DockArea* area = areaOf(entry.placement);
    if (entry.dock && area->dockWidgetArea(entry.dock) == Qt::NoDockWidgetArea) {
        // A list or a source text is asked for from a chart, which should stay in sight beside it.
        const auto asking = std::ranges::find(m_entries, m_current.data(), &Entry::panel);
        const int timeHeight = m_timeArea->height();
        area->place(entry.dock, entry.placement, !entry.chart && asking != m_entries.end() ? asking->dock : nullptr);
        // Or else the timeline alone would pay for it.
        if (m_timeArea->height() < timeHeight)
            m_timeArea->evenOut(Placement::UnderCentre);
    }
    entry.card->show();
    area->layout()->activate();
    entry.card->raise();
}

void Workspace::remove(const Entry& entry)
{
    PanelDock* dock = entry.dock;
    const bool hadFocus = entry.panel == m_current;
    dock->disconnect(this);
    areaOf(entry.placement)->removeDockWidget(dock);
    // Its name must be free at once, though it may be in the middle of an event.
    dock->setObjectName({});
    entry.panel->setObjectName({});
    dock->deleteLater();
    m_entries.remove_if([dock](const Entry& other) { return other.dock == dock; });
    if (hadFocus)
        setFocus();
    assignShortcuts();
    emit layoutChanged();
}

Workspace::Entry* Workspace::entryOf(std::string_view name, int number)
{
    const auto found = std::ranges::find_if(
        m_entries, [&](const Entry& entry) { return entry.name == name && entry.number == number; });
    return found != m_entries.end() ? &*found : nullptr;
}

int Workspace::freeNumber(const Chart& chart)
{
    int number = 1;
    while (entryOf(chart.name, number))
        ++number;
    return number;
}

DockArea* Workspace::areaOf(Placement placement)
{
    return placement == Placement::UnderCentre ? m_timeArea : this;
}

} // namespace warpline
