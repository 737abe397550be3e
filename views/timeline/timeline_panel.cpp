#include "views/timeline/timeline_panel.h"

#include "views/core/legend.h"
#include "views/core/ruler.h"
#include "views/core/text.h"
#include "views/panels/following.h"
#include "views/timeline/frame_painter.h"
#include "views/timeline/highlights.h"
#include "views/timeline/row_labels.h"

#include <QScrollBar>
#include <QToolButton>

#include <utility>

namespace warpline {

TimelinePanel::TimelinePanel(ViewState& state)
    : Panel(state)
    , m_legend(groupsInUse(state.definitions()))
    , m_gutter(gutterWidth(state.scene()))
    , m_scrollBar(new QScrollBar(Qt::Vertical, this))
    , m_hiddenButton(new QToolButton(this))
{
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    m_sortPause.setSingleShot(true);
    m_sortPause.setInterval(200);
    m_progressTicks.setInterval(300);
    addOwnActions();
    layOutRows();
    for (const Job* job : {&m_job, &m_factsJob, &m_instancesJob, &m_analysesJob, &m_awaitedJob})
        connect(job, &Job::failed, &state, &ViewState::failed);
    connect(&m_job, &Job::failed, this, [this] {
        m_progressTicks.stop();
        setNote("not up to date");
    });
    connect(&m_sortPause, &QTimer::timeout, this, &TimelinePanel::requestFacts);
    connect(&m_progressTicks, &QTimer::timeout, this, &TimelinePanel::showProgress);
    connect(this, &Panel::optionsChanged, this, &TimelinePanel::applyOptions);
    connect(m_scrollBar, &QScrollBar::valueChanged, this, &TimelinePanel::requestFrame);
    connect(&state, &ViewState::revealRequested, this, &TimelinePanel::reveal);
    connect(&state, &ViewState::selectionChanged, this, &TimelinePanel::followSelection);
    connect(&state, &ViewState::rangeChanged, this, [this] {
        requestFrame();
        trackPointer();
        // Rows that changed places during a zoom could not be followed.
        if (needsSortTimes(m_rowOptions)) {
            m_factsJob.cancel();
            m_sortPause.start();
        }
    });
    connect(&state, &ViewState::filterChanged, this, [this] {
        requestFacts();
        layOutRows();
    });
    connect(&state, &ViewState::traceGrown, this, [this] {
        m_facts = {};
        m_gutter = gutterWidth(scene());
        layOutRows();
    });
    connect(&state, &ViewState::sceneChanged, this, [this] {
        m_legend = groupsInUse(scene().definitions());
        m_requested = {};
        requestFacts();
        fitScrollBar();
    });
    followSelection();
}

QRect TimelinePanel::plot() const
{
    const int top = rulerHeight(scene());
    const int plotWidth = std::max(width() - m_gutter - scene().line(), 1);
    const int footer = std::max(legendHeight(scene(), m_legend, plotWidth), scene().line() * 3 / 2);
    return {m_gutter, top, plotWidth, std::max(height() - top - footer, 1)};
}

TimelineView TimelinePanel::view() const
{
    TimelineView now{.scope = state().scope(),
                     .layout = m_layout,
                     .size = plot().size(),
                     .scale = devicePixelRatioF(),
                     .scroll = static_cast<double>(m_scrollBar->value()),
                     .layers = m_layers,
                     .analyses = m_analyses,
                     .sparesLink = state().trace().isRemote()};
    now.sizeRows(scene().line(), m_rowOptions.fit, 3.0 * scene().line());
    return now;
}

QSize TimelinePanel::minimumSizeHint() const
{
    return {m_gutter + 12 * scene().line(), 8 * scene().line()};
}

void TimelinePanel::fitScrollBar()
{
    const QRect area = plot();
    const TimelineView now = view();
    const int line = scene().line();
    m_hiddenButton->setGeometry(line / 2, area.bottom() + 2, m_gutter - line, line * 3 / 2 - 2);
    m_scrollBar->setGeometry(area.right() + 2, area.top(), line - 2, area.height());
    m_scrollBar->setRange(0, std::max(qRound(now.totalHeight()) - area.height(), 0));
    m_scrollBar->setPageStep(area.height() - qRound(now.heldHeight()));
    m_scrollBar->setSingleStep(std::max(qRound(now.rowHeight), 1));
    m_scrollBar->setVisible(m_scrollBar->maximum() > 0);
    requestFrame();
}

void TimelinePanel::showEvent(QShowEvent*)
{
    if (m_factsAreStale)
        requestFacts();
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
            m_progressTicks.start();
            updateNote();
            update();
        });
    m_progressTicks.start();
    update();
}

void TimelinePanel::followSelection()
{
    m_drag.clearMeasurement();
    update();
    const std::optional<Call>& call = state().selection().call;
    const std::optional<CallId> id = call ? std::optional(call->id) : std::nullopt;
    // While a trace loads, the other ranks of a collective or a wait may be missing.
    if (std::exchange(m_selected, id) == id || state().definitions().loading)
        return;
    m_instances.clear();
    m_instancesJob.cancel();
    m_work = {};
    requestAwaited();
    if (call) {
        m_instancesJob.start(
            [trace = state().trace(), selected = call->id](const std::stop_token& stop) {
                return queryFollowing(trace, selected, mostOutlinedOperations, stop);
            },
            [this](Following following) {
                m_instances = std::move(following.collectives);
                m_work = std::move(following.work);
                updateNote();
                update();
            });
    }
    if (m_rowOptions.sort == "function" && m_rowOptions.sortFunction.empty())
        applyOptions();
    updateNote();
}

void TimelinePanel::updateNote()
{
    if (!m_frame.view.layout)
        return;
    // A narrow title bar cuts off the end, so what the user has just asked for comes first.
    QString text;
    if (m_awaited && m_instances.empty())
        text = describeAwaited(state().definitions(), *m_awaited) + " · ";
    if (!m_instances.empty()) {
        text = describeInstance(state().definitions(), m_instances.front());
        text += m_instances.size() > 1 ? QString(", and %1 more · ").arg(m_instances.size() - 1) : " · ";
    }
    if (m_work.count > m_work.first.size())
        text += QString("the first %1 of %2 are marked · ")
                    .arg(m_work.first.size())
                    .arg(countText(m_work.count, "launched operation"));
    text += m_frame.note();
    if (m_rowOptions.sort == "function" && m_rowOptions.sortFunction.empty())
        text += " · select a call to sort by its function";
    setNote(text);
}

void TimelinePanel::showProgress()
{
    if (!m_job.isBusy() && !m_factsJob.isBusy() && !m_analysesJob.isBusy()) {
        m_progressTicks.stop();
        updateNote();
        return;
    }
    const std::optional<double> share = (m_analysesJob.isBusy() ? m_analysesJob
                                             : m_job.isBusy()   ? m_job
                                                                : m_factsJob)
                                            .progress();
    const QString doing = m_analysesJob.isBusy() ? "analysing…" : "updating…";
    setNote(share ? doing + QString(" %1%").arg(static_cast<int>(*share * 100)) : doing);
}

} // namespace warpline
