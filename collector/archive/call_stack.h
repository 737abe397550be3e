// The calls that are open on a thread that is being written. Entering and leaving them here writes their events.
#pragma once

#include "collector/archive/sampled_frames.h"

#include <functional>

namespace warpline::archive {

enum class FrameSource : std::uint8_t {
    Life,
    Call,
    Range,
    Mark, ///< Kept open for its values.
    Timed, ///< Its end is known beforehand: a late call, or the wait for a team.
};

struct OpenFrame {
    OTF2_RegionRef reference;
    FrameSource source;
    journal::RegionId region{};
    std::uint64_t detail = 0; ///< A range's number, or the end of what is timed.
    std::function<void(std::uint64_t time)> beforeLeave{};
};

class CallStack {
public:
    /// `sampled` is null for a thread without call paths.
    CallStack(const RecordedProcess& process, EventStream& stream, SampledFrames* sampled)
        : m_process(process)
        , m_stream(stream)
        , m_sampled(sampled)
    {
    }

    OpenFrame* top() { return m_frames.empty() ? nullptr : &m_frames.back(); }
    bool topIs(FrameSource source) const { return !m_frames.empty() && m_frames.back().source == source; }

    /// Null if it is not defined.
    const RecordedRegion* regionOf(journal::RegionId id) const
    {
        const auto found = m_process.regions.find(id);
        return found == m_process.regions.end() ? nullptr : &found->second;
    }

    /// Those of the next push().
    OTF2_AttributeList* attributes() const { return m_attributes.get(); }

    void push(OpenFrame frame, std::uint64_t time, std::uint32_t correlation = 0)
    {
        if (m_sampled)
            m_sampled->enter(regionOf(frame.region), correlation, time, attributes());
        m_stream.enter(frame.reference, time, attributes());
        m_frames.push_back(std::move(frame));
    }

    /// A `time` of 0 stands for that of the last event.
    void pop(std::uint64_t time)
    {
        if (m_sampled)
            m_sampled->leave(time);
        if (m_frames.back().beforeLeave)
            m_frames.back().beforeLeave(time);
        m_stream.leave(m_frames.back().reference, time);
        m_frames.pop_back();
    }

    /// Leaves those above the innermost frame that matches, and returns that; null if there is none.
    template <class Matches>
    OpenFrame* uncover(Matches matches, std::uint64_t time)
    {
        const auto depth = std::find_if(m_frames.rbegin(), m_frames.rend(), matches).base() - m_frames.begin();
        while (depth > 0 && std::ssize(m_frames) > depth)
            pop(time);
        return depth > 0 ? top() : nullptr;
    }

private:
    const RecordedProcess& m_process;
    EventStream& m_stream;
    SampledFrames* const m_sampled;
    const AttributeList m_attributes;
    std::vector<OpenFrame> m_frames;
};

} // namespace warpline::archive
