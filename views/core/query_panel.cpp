#include "views/core/query_panel.h"

namespace warpline {

namespace {

constexpr qint64 slowQueryMs = 30;
constexpr int pauseMs = 150;

/// During a gesture, quick queries leave most frames to the timeline.
constexpr qint64 spacingMs = 70;

} // namespace

QueryPanel::QueryPanel(ViewState& state)
    : Panel(state)
    , m_bar(new QWidget(this))
{
    m_bar->setObjectName("progress");
    m_bar->setAutoFillBackground(true);
    m_bar->hide();
    m_pause.setSingleShot(true);
    m_ticks.setInterval(200);
    connect(&m_pause, &QTimer::timeout, this, [this] { refresh(); });
    connect(&m_ticks, &QTimer::timeout, this, &QueryPanel::showProgress);
    connect(&m_job, &Job::failed, &state, &ViewState::failed);
    connect(&m_job, &Job::failed, this, [this] { setNote("not up to date"); });
    connect(this, &Panel::optionsChanged, this, &QueryPanel::invalidate);
    for (const auto signal : {&ViewState::rangeChanged, &ViewState::filterChanged, &ViewState::sceneChanged})
        connect(&state, signal, this, &QueryPanel::invalidate);
}

void QueryPanel::invalidate()
{
    m_stale = !isVisible();
    if (m_stale)
        return;
    m_slow = m_slow || (m_job.isBusy() && m_clock.elapsed() > slowQueryMs);
    if (!m_slow) {
        const qint64 wait = m_clock.isValid() ? spacingMs - m_clock.elapsed() : 0;
        if (wait > 0) {
            m_pause.start(static_cast<int>(wait));
        } else {
            m_pause.stop();
            refresh();
        }
        return;
    }
    m_job.cancel();
    m_pause.start(pauseMs);
    if (!m_ticks.isActive())
        m_ticks.start();
}

void QueryPanel::showEvent(QShowEvent*)
{
    // A saved view opens many panels at once, and their queries would take the processor from its first painting.
    if (std::exchange(m_stale, false))
        m_pause.start(20);
}

void QueryPanel::hideEvent(QHideEvent*)
{
    m_stale = m_stale || isBusy();
    m_pause.stop();
    m_job.cancel();
}

void QueryPanel::noteStarted()
{
    m_clock.start();
    if (!m_ticks.isActive())
        m_ticks.start();
}

void QueryPanel::noteFinished()
{
    m_slow = m_clock.elapsed() > slowQueryMs;
    m_ticks.stop();
    m_bar->hide();
}

void QueryPanel::showProgress()
{
    m_bar->setVisible(isBusy());
    if (!isBusy()) {
        m_ticks.stop();
        return;
    }
    // The figures on show belong to another range until the query is through.
    const std::optional<double> share = m_job.progress();
    setNote(share ? QString("updating… %1%").arg(static_cast<int>(*share * 100)) : QString("updating…"));
    QPalette colors;
    colors.setColor(QPalette::Window, scene().theme.accent());
    m_bar->setPalette(colors);
    m_bar->setGeometry(0, 0, qRound(width() * std::max(share.value_or(0), 0.02)), 2);
    m_bar->raise();
}

} // namespace warpline
