// Divergences as a layer over a timeline. They are no markers of the trace, so nothing stores or exports them.
#pragma once

#include "model/query/calls.h"

#include <QWidget>

namespace warpline {

class TimelinePanel;
class ViewState;

struct DivergenceMark {
    Call call;
    QStringList toolTip;
    bool first = false;
    std::function<void()> choose;
};

class DivergenceMarks : public QWidget {
public:
    static constexpr std::size_t most = 1000;

    DivergenceMarks(const ViewState& state, TimelinePanel& timeline);

    const std::vector<DivergenceMark>& marks() const { return m_marks; }

    /// Later ones are painted over earlier ones.
    void setMarks(std::vector<DivergenceMark> marks);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    /// Visits those in sight, each with the tip of its triangle.
    void visitMarks(const std::function<void(const DivergenceMark&, QPointF)>& visit) const;
    const DivergenceMark* markAt(QPointF position) const;
    double sizeOf(const DivergenceMark& mark) const;
    void paintFlag(QPainter& painter, double x) const;

    const ViewState& m_state;
    TimelinePanel& m_timeline;
    std::vector<DivergenceMark> m_marks;
};

} // namespace warpline
