// One visible range for two runs. Its times count from each run's anchor, and it may reach past the end of either.
#pragma once

#include "views/core/view_state.h"

#include <array>

namespace warpline {

class CoupledZoom : public QObject {
    Q_OBJECT

public:
    /// A zoom of either state moves the other.
    CoupledZoom(ViewState& base, ViewState& next);

    TimeRange range() const { return m_range; }
    TimeRange wholeRange() const;
    Nanoseconds anchor(std::size_t side) const { return m_anchors[side]; }

    /// The part of a run that is in view, in its own times. It has no length if none is.
    TimeRange visibleRange(std::size_t side) const;

    /// Brings these two times above each other, and into view.
    void align(std::array<Nanoseconds, 2> anchors);

    /// One step that can be undone, and a part of a gesture.
    void zoomTo(TimeRange range);
    void glideTo(TimeRange range);
    void zoomBy(double factor, std::optional<Nanoseconds> around = {});
    void panBy(double shareOfRange);
    void undo();

signals:
    void changed();

private:
    void show(TimeRange range);

    std::array<ViewState*, 2> m_states;
    std::array<Nanoseconds, 2> m_anchors{};
    TimeRange m_range;
    std::vector<TimeRange> m_undo;
    QDeadlineTimer m_gesture;
    bool m_showing = false;
};

} // namespace warpline
