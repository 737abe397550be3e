#include "views/timeline/timeline_panel.h"

#include "views/core/legend.h"
#include "views/core/ruler.h"
#include "views/timeline/frame_painter.h"
#include "views/timeline/row_labels.h"

#include <QAction>
#include <QScrollBar>

#include <cmath>

namespace warpline {

TimelinePanel::TimelinePanel(ViewState& state)
    : Panel(state)
    , m_legend(groupsInUse(state.definitions()))
    , m_gutter(gutterWidth(state.scene()))
    , m_scrollBar(new QScrollBar(Qt::Vertical, this))
{
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    addOptions();
    layOutRows();
    connect(&m_job, &Job::failed, &state, &ViewState::failed);
    connect(m_scrollBar, &QScrollBar::valueChanged, this, &TimelinePanel::requestFrame);
    connect(&state, &ViewState::rangeChanged, this, &TimelinePanel::requestFrame);
    connect(&state, &ViewState::rangeChanged, this, &TimelinePanel::trackPointer);
    connect(&state, &ViewState::filterChanged, this, &TimelinePanel::layOutRows);
    connect(&state, &ViewState::revealRequested, this, &TimelinePanel::reveal);
    connect(&state, &ViewState::selectionChanged, this, [this] {
        m_measurement.reset();
        update();
    });
    connect(&state, &ViewState::sceneChanged, this, [this] {
        m_requested = {};
        requestFrame();
    });
}

void TimelinePanel::addOptions()
{
    const auto addToggle = [this](const QString& text, const QKeySequence& shortcut, bool* option, bool applies) {
        QAction* action = addAction(text, shortcut);
        action->setCheckable(true);
        action->setChecked(*option);
        action->setEnabled(applies);
        connect(action, &QAction::toggled, this, [this, option](bool on) {
            *option = on;
            fitScrollBar();
        });
    };
    const Definitions& definitions = state().definitions();
    addToggle("Message Lines", Qt::Key_L, &m_timelineOptions.messages, definitions.messages > 0);
    addToggle("Launch Links", Qt::Key_K, &m_timelineOptions.launches, definitions.kernels + definitions.copies > 0);
    addToggle("Fit All Rows", Qt::Key_R, &m_fitRows, true);
    addAction("Fold All Ranks", Qt::Key_BracketLeft, this, [this] {
        for (std::size_t rank = 0; rank < state().definitions().processes.size(); ++rank)
            m_timelineOptions.folds.emplace(RowKind::Process, rank);
        layOutRows();
    });
    addAction("Unfold All", Qt::Key_BracketRight, this, [this] {
        m_timelineOptions.folds.clear();
        layOutRows();
    });
}

QRect TimelinePanel::plot() const
{
    const int top = rulerHeight(scene());
    const int plotWidth = std::max(width() - m_gutter - scene().line(), 1);
    return {m_gutter, top, plotWidth, std::max(height() - top - legendHeight(scene(), m_legend, plotWidth), 1)};
}

double TimelinePanel::rowHeight() const
{
    const double fitting = std::min(plot().height() / std::max(m_layout->height(), 1.0), 3.0 * scene().line());
    return m_fitRows ? fitting : std::max(std::floor(fitting), scene().line() + 3.0);
}

TimelineView TimelinePanel::view() const
{
    return {.scope = state().scope(),
            .layout = m_layout,
            .size = plot().size(),
            .scale = devicePixelRatioF(),
            .rowHeight = rowHeight(),
            .scroll = static_cast<double>(m_scrollBar->value()),
            .messages = m_timelineOptions.messages,
            .launches = m_timelineOptions.launches};
}

FigureMaker TimelinePanel::figureMaker() const
{
    return [options = m_timelineOptions](const Scene& figureScene, const Scope& scope, const std::stop_token& stop) {
        return timelineFigure(figureScene, scope, options, stop);
    };
}

QSize TimelinePanel::minimumSizeHint() const
{
    return {m_gutter + 12 * scene().line(), 8 * scene().line()};
}

void TimelinePanel::layOutRows()
{
    m_layout = std::make_shared<RowLayout>(state().definitions(), state().filter(), m_timelineOptions.folds);
    fitScrollBar();
}

void TimelinePanel::fitScrollBar()
{
    const QRect area = plot();
    m_scrollBar->setGeometry(area.right() + 2, area.top(), scene().line() - 2, area.height());
    m_scrollBar->setRange(0, std::max(qRound(m_layout->height() * rowHeight()) - area.height(), 0));
    m_scrollBar->setPageStep(area.height());
    m_scrollBar->setSingleStep(std::max(qRound(rowHeight()), 1));
    m_scrollBar->setVisible(m_scrollBar->maximum() > 0);
    requestFrame();
}

void TimelinePanel::resizeEvent(QResizeEvent*)
{
    fitScrollBar();
}

void TimelinePanel::requestFrame()
{
    if (!isVisible() || view() == m_requested)
        return;
    m_requested = view();
    m_job.start(
        [jobScene = scene(), wanted = m_requested](const std::stop_token& stop) {
            TimelineFrame result = queryFrame(jobScene.trace, wanted, stop);
            throwIfStopped(stop);
            QImage image = renderFrame(jobScene, result);
            return std::pair(std::move(result), std::move(image));
        },
        [this](std::pair<TimelineFrame, QImage> result) {
            m_frame = std::move(result.first);
            m_image = std::move(result.second);
            setNote(m_frame.note());
            update();
        });
    update();
}

void TimelinePanel::reveal(LaneId lane)
{
    for (const Row* row = m_layout->rowOf(lane); row && row->folded; row = m_layout->rowOf(lane)) {
        m_timelineOptions.folds.erase(*row->fold);
        layOutRows();
    }
    const TimelineView now = view();
    const Row* row = m_layout->rowOf(lane);
    if (row && (now.top(*row) < 0 || now.bottom(*row) > now.size.height()))
        m_scrollBar->setValue(qRound(row->top * now.rowHeight) - now.size.height() / 2);
}

} // namespace warpline
