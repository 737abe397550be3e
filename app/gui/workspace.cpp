#include "app/gui/workspace.h"

#include "app/gui/appearance.h"
#include "app/gui/exporter.h"
#include "views/core/text.h"
#include "views/panels/problem_panel.h"
#include "views/panels/selection_panel.h"

#include <QAction>
#include <QBoxLayout>
#include <QDockWidget>
#include <QLabel>
#include <QMenu>
#include <QPainter>
#include <QToolButton>

namespace warpline {

namespace {

/// Takes the room that is left, so that a long note never widens its panel.
class NoteLabel : public QLabel {
public:
    NoteLabel()
    {
        setTextFormat(Qt::PlainText);
        setProperty("role", "muted");
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }

protected:
    void paintEvent(QPaintEvent*) override
    {
        QPainter painter(this);
        drawElided(painter, rect(), text(), Qt::AlignRight);
    }
};

QWidget* createTitleBar(const QString& title, Panel* panel, QDockWidget* dock)
{
    auto* bar = new QFrame;
    bar->setProperty("role", "card");
    auto* note = new NoteLabel;
    note->setText(panel->note());
    QObject::connect(panel, &Panel::noteChanged, note, &QLabel::setText);
    const int line = bar->fontMetrics().height();
    auto* layout = new QHBoxLayout(bar);
    layout->setContentsMargins(line * 2 / 3, line / 5, line / 4, line / 5);
    layout->setSpacing(line / 4);
    layout->addWidget(plainLabel(title, "heading"));
    layout->addWidget(note, 1);
    const auto addButton = [layout](const QString& text, const QString& tip) {
        auto* button = new QToolButton;
        button->setText(text);
        button->setToolTip(tip);
        button->setAccessibleName(tip);
        button->setProperty("role", "flat");
        button->setFocusPolicy(Qt::NoFocus);
        layout->addWidget(button);
        return button;
    };
    if (!panel->actions().isEmpty()) {
        QToolButton* more = addButton("···", "Options and export");
        more->setMenu(new QMenu(more));
        more->menu()->addActions(panel->actions());
        more->setPopupMode(QToolButton::InstantPopup);
    }
    if (dock)
        QObject::connect(addButton("×", "Close"), &QToolButton::clicked, dock, &QWidget::close);
    return bar;
}

QWidget* framed(Panel* panel, const char* role)
{
    auto* frame = new QFrame;
    frame->setProperty("role", role);
    auto* layout = new QVBoxLayout(frame);
    layout->setContentsMargins({});
    layout->addWidget(panel);
    return frame;
}

Qt::DockWidgetArea usualArea(Placement placement)
{
    return placement == Placement::Right ? Qt::RightDockWidgetArea : Qt::BottomDockWidgetArea;
}

QAction* exportAction(Panel* panel, const QString& text, const std::function<void()>& run)
{
    auto* action = new QAction(text, panel);
    QObject::connect(action, &QAction::triggered, panel, run);
    return action;
}

} // namespace

Workspace::Workspace(Scene scene, Exporter& exporter)
    : m_state(std::move(scene))
{
    setWindowFlags(Qt::Widget);
    setContentsMargins(6, 6, 6, 0);
    setContextMenuPolicy(Qt::NoContextMenu);
    setDockOptions(AllowNestedDocks | AllowTabbedDocks);
    setCorner(Qt::TopRightCorner, Qt::RightDockWidgetArea);
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    setCentralWidget(new QWidget);
    m_centre = new QVBoxLayout(centralWidget());
    m_centre->setContentsMargins({});
    m_centre->setSpacing(6);

    for (const Chart& chart : allCharts())
        addChart(chart, exporter);
    addPanel("selection", {.title = "Selection", .panel = new SelectionPanel(m_state)});
    auto* problems = new ProblemPanel(m_state);
    addPanel(
        "problems",
        {.title = "Problems",
         .placement = Placement::Bottom,
         .panel = problems,
         .exports = {exportAction(problems, "Export Table…", [this, &exporter] { exporter.saveProblems(m_state); })},
         .opens = false});
}

Workspace::~Workspace()
{
    // The panels refer to the state, which as a member would go before them.
    for (const Entry& entry : m_entries)
        delete entry.panel;
}

void Workspace::addChart(const Chart& chart, Exporter& exporter)
{
    Panel* panel = openChart(chart, m_state);
    Entry entry{.title = chart.title, .placement = chart.placement, .panel = panel};
    const auto addExport = [&](const QString& text, const QKeySequence& key, const std::function<void()>& run) {
        entry.exports << exportAction(panel, text, run);
        if (chart.placement == Placement::Centre)
            entry.exports.back()->setShortcut(key);
    };
    addExport("Export Picture…", Qt::CTRL | Qt::Key_E, [&, panel] { exporter.savePicture(m_state, chart, *panel); });
    addExport("Copy Picture", Qt::CTRL | Qt::SHIFT | Qt::Key_C,
              [&, panel] { exporter.copyPicture(m_state, chart, *panel); });
    if (!chart.report.empty())
        addExport("Export Table…", {}, [&] { exporter.saveReport(m_state, findReport(chart.report)); });
    if (chart.opensWith)
        entry.opens = chart.opensWith(m_state.definitions());
    addPanel(displayText(chart.name), std::move(entry));
}

void Workspace::addPanel(const QString& name, Entry entry)
{
    const Placement placement = entry.placement;
    Panel* panel = entry.panel;
    panel->setObjectName(name);
    panel->setAccessibleName(entry.title);
    entry.options = panel->actions();
    if (!entry.options.isEmpty())
        panel->addAction(QString())->setSeparator(true);
    panel->addActions(entry.exports);

    if (placement == Placement::Strip) {
        QWidget* frame = framed(panel, "card");
        m_centre->addWidget(frame);
        entry.toggle = new QAction(entry.title, this);
        entry.toggle->setCheckable(true);
        entry.toggle->setChecked(true);
        connect(entry.toggle, &QAction::toggled, frame, &QWidget::setVisible);
    } else if (placement == Placement::Centre) {
        auto* card = new QVBoxLayout;
        card->setSpacing(0);
        card->addWidget(createTitleBar(entry.title, panel, nullptr));
        card->addWidget(framed(panel, "body"), 1);
        m_centre->addLayout(card, 1);
        setFocusProxy(panel);
    } else {
        entry.dock = new QDockWidget(entry.title, this);
        entry.dock->setObjectName(name + "-dock");
        entry.dock->setTitleBarWidget(createTitleBar(entry.title, panel, entry.dock));
        entry.dock->setWidget(framed(panel, "body"));
        addDockWidget(usualArea(placement), entry.dock);
        entry.toggle = entry.dock->toggleViewAction();
    }
    m_entries.push_back(std::move(entry));
}

void Workspace::arrange(const QByteArray& saved)
{
    const bool restored = restoreState(saved);
    QList<QDockWidget*> right;
    QList<QDockWidget*> bottom;
    for (const Entry& entry : m_entries) {
        if (!entry.dock) {
            if (entry.toggle)
                entry.toggle->setChecked(true);
            continue;
        }
        if (!restored) {
            entry.dock->setFloating(false);
            addDockWidget(usualArea(entry.placement), entry.dock);
        }
        if (!restored || entry.opens)
            entry.dock->setVisible(entry.opens.value_or(true));
        (entry.placement == Placement::Right ? right : bottom) << entry.dock;
    }
    if (restored)
        return;
    const int line = m_state.scene().line();
    const QSize room = window()->size();
    resizeDocks(right, QList<int>(right.size(), std::clamp(room.width() * 7 / 25, 25 * line, 32 * line)),
                Qt::Horizontal);
    resizeDocks(right, QList<int>(right.size(), room.height() / static_cast<int>(right.size())), Qt::Vertical);
    resizeDocks(bottom, QList<int>(bottom.size(), std::max(room.height() / 5, 9 * line)), Qt::Vertical);
}

void Workspace::showProblems()
{
    auto* dock = findChild<QDockWidget*>("problems-dock");
    dock->show();
    dock->raise();
}

} // namespace warpline
