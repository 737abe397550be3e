// The rows of a trace that is still loading. It shows calls only: any sum or match would be of a part.
#pragma once

#include "views/core/view_state.h"

#include <QWidget>

class QLabel;
class QProgressBar;

namespace warpline {

class TimelinePanel;

class PreviewPage : public QWidget {
    Q_OBJECT

public:
    explicit PreviewPage(Scene scene);
    ~PreviewPage() override;

    void growTo(const Trace& preview);
    void setProgress(double share);

    /// Empty unless the user has zoomed in.
    std::optional<TimeRange> zoom() const;

signals:
    void cancelled();
    void partRequested();

private:
    void addZoomKeys();
    void describeProgress();

    ViewState m_state;
    TimelinePanel* m_timeline;
    QLabel* m_text;
    QProgressBar* m_bar;
};

} // namespace warpline
