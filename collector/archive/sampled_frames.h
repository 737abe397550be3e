// Writes the functions that samples and call paths show, around and between a thread's recorded calls.
//
// The time since the last sample or call is filled only when the next one comes. A sample stands for the time before
// it. A short stretch between two calls that no sample hit repeats the last sample that hit such a stretch, which keeps
// the totals unbiased. A long one without samples is named as that.
#pragma once

#include "collector/archive/event_stream.h"
#include "collector/archive/gpu_attributes.h"
#include "collector/archive/thread_paths.h"

namespace warpline::archive {

class SampledFrames {
public:
    SampledFrames(ThreadPaths paths, EventStream& stream, Otf2Writer& writer);

    /// Each SampledPath and CallerPath, also one outside the windows.
    void follow(RecordView record, bool inWindow);

    /// Before the Enter of a recorded call. `correlation` is that of a late call, or else 0. `region` may be null.
    void enter(const RecordedRegion* region, std::uint32_t correlation, std::uint64_t time,
               OTF2_AttributeList* attributes);

    /// Before its Leave.
    void leave(std::uint64_t time);

    void openWindow(std::uint64_t time);
    void closeWindow(std::uint64_t time);

private:
    /// What lies above one recorded call.
    struct Level {
        PathId covered{}; ///< The functions that are below it.
        bool opaque = false; ///< What it calls is its own business.
        std::vector<OTF2_RegionRef> shown{};
    };

    void sample(PathId path, std::uint64_t time);
    void reach(PathId path, std::uint64_t time);
    bool isGap(std::uint64_t time) const;
    void showGap(PathId next);
    void show(PathId path, std::uint64_t time);
    void describeCaller(PathId path, OTF2_AttributeList* attributes) const;

    ThreadPaths m_paths;
    EventStream& m_stream;
    const GpuAttributes m_attributes;
    const AttributeList m_list;
    std::vector<Level> m_levels{1};
    std::vector<PathId> m_steps;
    std::uint64_t m_period = 0;

    std::uint64_t m_filledTo = 0;
    PathId m_last{}; ///< Where the thread was then.
    PathId m_stretchStart{};
    PathId m_stretchSample = PathId::Ignored;
    std::map<std::pair<PathId, PathId>, PathId> m_held; ///< By the two ends of a stretch.
    std::pair<std::uint64_t, PathId> m_caller{0, PathId::Ignored};
};

} // namespace warpline::archive
