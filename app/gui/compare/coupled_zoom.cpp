#include "app/gui/compare/coupled_zoom.h"

#include "views/core/time_axis.h"

#include <QScopedValueRollback>

#include <algorithm>

namespace warpline {

CoupledZoom::CoupledZoom(ViewState& base, ViewState& next)
    : m_states{&base, &next}
    , m_range(wholeRange())
{
    for (const std::size_t side : {0, 1}) {
        connect(m_states[side], &ViewState::rangeChanged, this, [this, side] {
            if (!m_showing)
                zoomTo(shiftRange(m_states[side]->range(), -m_anchors[side]));
        });
    }
}

TimeRange CoupledZoom::wholeRange() const
{
    const auto end
        = [this](std::size_t side) { return m_states[side]->definitions().wholeRange().to - m_anchors[side]; };
    return {-std::max(m_anchors[0], m_anchors[1]), std::max(end(0), end(1))};
}

TimeRange CoupledZoom::visibleRange(std::size_t side) const
{
    const TimeRange whole = m_states[side]->definitions().wholeRange();
    const TimeRange own = shiftRange(m_range, m_anchors[side]);
    return {std::clamp(own.from, whole.from, whole.to), std::clamp(own.to, whole.from, whole.to)};
}

void CoupledZoom::align(std::array<Nanoseconds, 2> anchors)
{
    const bool wasWhole = m_range == wholeRange();
    const Nanoseconds lead = m_range.length() / 10;
    m_anchors = anchors;
    m_undo.clear();
    show(wasWhole ? wholeRange() : TimeRange{-lead, m_range.length() - lead});
}

void CoupledZoom::zoomTo(TimeRange range)
{
    m_gesture = {};
    glideTo(range);
    m_gesture = {};
}

void CoupledZoom::glideTo(TimeRange range)
{
    if (clampRange(range, wholeRange()) == m_range)
        return;
    if (m_gesture.hasExpired())
        m_undo.push_back(m_range);
    m_gesture.setRemainingTime(std::chrono::milliseconds(600));
    show(range);
}

void CoupledZoom::zoomBy(double factor, std::optional<Nanoseconds> around)
{
    for (const std::size_t side : {0, 1}) {
        if (const std::optional<Nanoseconds> pointer = m_states[side]->pointerTime(); pointer && !around)
            around = *pointer - m_anchors[side];
    }
    glideTo(zoomRange(m_range, around.value_or(m_range.from + m_range.length() / 2), factor, wholeRange()));
}

void CoupledZoom::panBy(double shareOfRange)
{
    glideTo(shiftRange(m_range, TimeAxis{m_range}.span(shareOfRange)));
}

void CoupledZoom::undo()
{
    if (m_undo.empty())
        return;
    m_gesture = {};
    show(m_undo.back());
    m_undo.pop_back();
}

void CoupledZoom::show(TimeRange range)
{
    const QScopedValueRollback showing(m_showing, true);
    m_range = clampRange(range, wholeRange());
    for (const std::size_t side : {0, 1}) {
        if (const TimeRange visible = visibleRange(side); visible.length() > Nanoseconds{0})
            m_states[side]->zoomTo(visible);
        m_states[side]->forgetHistory();
    }
    emit changed();
}

} // namespace warpline
