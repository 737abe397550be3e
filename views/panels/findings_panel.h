// Why the run is slow: the findings by cost, each with links to its evidence.
#pragma once

#include "model/analysis/findings.h"
#include "views/core/panel.h"

class QCheckBox;
class QLabel;
class QProgressBar;
class QScrollArea;
class QToolButton;

namespace warpline {

/// It analyses only while it is in sight: the whole run unfiltered, or with the option `scope=visible` the range and
/// the filter. Following evidence never starts another analysis.
class FindingsPanel : public Panel {
public:
    explicit FindingsPanel(ViewState& state);

    QSize sizeHint() const override;

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    QWidget* createBar();
    bool followsView() const;
    bool isBusy() const { return m_job.isBusy() || m_pause.isActive(); }

    void chooseScope();
    void schedule();
    void analyse();
    void stop();
    void showStatus();
    void setPage(QWidget* page);
    void findEvidence(const Evidence& evidence);
    void showEvidence(const Evidence& evidence, const std::optional<Call>& call);

    QScrollArea* m_scrollArea;
    QLabel* m_status = nullptr;
    QProgressBar* m_progress = nullptr;
    QToolButton* m_button = nullptr;
    QCheckBox* m_visibleRange = nullptr;
    QAction* m_copy = nullptr;

    Scope m_scope; ///< What is asked for.
    std::optional<Diagnosis> m_diagnosis; ///< Of that scope.
    bool m_stopped = false; ///< By the user or a failure, so that it does not start again unasked.
    bool m_showingEvidence = false;
    QTimer m_pause;
    QTimer m_ticks;
    Job m_evidenceJob{this};
    Job m_job{this, {}, JobPriority::Low};
};

} // namespace warpline
