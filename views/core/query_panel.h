// A panel that shows the result of a query, which may be slow. It asks only while it is in sight, gives way to the
// timeline, and shows its progress.
#pragma once

#include "views/core/panel.h"

#include <QElapsedTimer>

namespace warpline {

class QueryPanel : public Panel {
    Q_OBJECT

public:
    explicit QueryPanel(ViewState& state);

    /// Whether what it shows is about to be replaced.
    bool isBusy() const { return m_job.isBusy() || m_pause.isActive(); }

protected:
    /// Calls startQuery(). It runs after a change of the range, the filter, the scene or the options.
    virtual void refresh() = 0;

    /// Brings on refresh(): at once if the last query was quick, else when the changes pause.
    void invalidate();

    /// As Job::start().
    template <class Work, class Done>
    void startQuery(Work work, Done done)
    {
        m_job.start(std::move(work), [this, done = std::move(done)](auto result) {
            noteFinished();
            done(std::move(result));
        });
        noteStarted();
    }

    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void noteStarted();
    void noteFinished();
    void showProgress();

    QWidget* m_bar;
    QTimer m_pause;
    QTimer m_ticks;
    QElapsedTimer m_clock;
    bool m_slow = false;
    bool m_stale = true;
    Job m_job{this, state().queryGrace(), JobPriority::Low};
};

} // namespace warpline
