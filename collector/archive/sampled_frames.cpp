#include "collector/archive/sampled_frames.h"

#include "model/trace/fact_names.h"

#include <utility>

namespace warpline::archive {
namespace {

/// A timer is late now and then.
constexpr std::uint64_t periodsToAGap = 3;

/// Whether the program's own code runs inside it.
bool enclosesProgram(journal::RegionKind kind)
{
    using enum journal::RegionKind;
    return kind == Function || kind == Nvtx || kind == OpenMp || kind == OpenMpParallel || kind == OpenMpLoop
        || kind == OpenMpTask || kind == OpenAcc || kind == Kokkos;
}

} // namespace

SampledFrames::SampledFrames(ThreadPaths paths, EventStream& stream, Otf2Writer& writer)
    : m_paths(std::move(paths))
    , m_stream(stream)
    , m_attributes(writer)
{
}

void SampledFrames::follow(RecordView record, bool inWindow)
{
    const PathId path = m_paths.takeNext();
    if (!inWindow || path == PathId::Ignored)
        return;
    m_period = record.as<journal::CallerPath>().period;
    if (record.kind() == journal::SampledPath::kind)
        return sample(path, timeOf(record));
    reach(path, timeOf(record));
    m_caller = {timeOf(record), path};
}

void SampledFrames::enter(const RecordedRegion* region, std::uint32_t correlation, std::uint64_t time,
                          OTF2_AttributeList* attributes)
{
    PathId path = correlation != 0 ? m_paths.ofLateCall(correlation)
        : time == m_caller.first   ? m_caller.second
                                   : PathId::Ignored;
    if (path != PathId::Ignored) {
        reach(path, time);
        const CodeStep* last = m_paths[path].step;
        const PathId caller = last && region && last->name == region->shownName ? m_paths[path].parent : path;
        show(caller, time);
        describeCaller(caller, attributes);
    } else {
        path = m_last;
        reach(path, time);
        show(path, time);
    }
    m_levels.push_back({path, region && !enclosesProgram(region->kind)});
}

void SampledFrames::leave(std::uint64_t time)
{
    if (time > m_filledTo)
        reach(m_levels.back().covered, time);
    show(PathId::Empty, m_filledTo);
    m_levels.pop_back();
}

void SampledFrames::openWindow(std::uint64_t time)
{
    m_filledTo = time;
    m_last = m_stretchStart = PathId::Empty;
    m_stretchSample = PathId::Ignored;
}

void SampledFrames::closeWindow(std::uint64_t time)
{
    reach(PathId::Empty, time);
    show(PathId::Empty, time);
}

bool SampledFrames::isGap(std::uint64_t time) const
{
    return m_period != 0 && time > m_filledTo && (time - m_filledTo) / periodsToAGap > m_period;
}

void SampledFrames::showGap(PathId next)
{
    const PathId shared = m_paths.common(m_last, next);
    // A worker between its regions is simply idle.
    show(shared == PathId::Empty && m_levels.size() == 1 ? shared : m_paths.unsampledIn(shared), m_filledTo);
}

void SampledFrames::sample(PathId path, std::uint64_t time)
{
    if (m_levels.back().opaque)
        return;
    if (isGap(time)) {
        showGap(path);
        m_filledTo = time - m_period;
    }
    show(path, m_filledTo);
    if (const CodeStep* step = m_paths[path].step)
        m_stream.remark(std::string(facts::sampledAt), step->place, time);
    m_filledTo = std::max(m_filledTo, time);
    m_last = m_stretchSample = path;
}

void SampledFrames::reach(PathId path, std::uint64_t time)
{
    const PathId hit = std::exchange(m_stretchSample, PathId::Ignored);
    if (hit != PathId::Ignored)
        m_held[{m_stretchStart, path}] = hit;
    if (isGap(time)) {
        showGap(path);
    } else if (hit == PathId::Ignored && time > m_filledTo) {
        const auto held = m_held.find({m_stretchStart, path});
        show(held != m_held.end() ? held->second : m_paths.common(m_last, path), m_filledTo);
    }
    m_filledTo = std::max(m_filledTo, time);
    m_last = m_stretchStart = path;
}

void SampledFrames::show(PathId path, std::uint64_t time)
{
    Level& level = m_levels.back();
    if (level.opaque)
        return;
    m_steps.clear();
    for (const std::uint32_t below = m_paths[m_paths.common(path, level.covered)].depth; m_paths[path].depth > below;
         path = m_paths[path].parent) {
        if (!m_paths[path].isRecorded)
            m_steps.push_back(path);
    }
    std::size_t kept = 0;
    for (; kept < level.shown.size() && !m_steps.empty() && level.shown[kept] == m_paths[m_steps.back()].region; ++kept)
        m_steps.pop_back();
    for (; level.shown.size() > kept; level.shown.pop_back())
        m_stream.leave(level.shown.back(), time);
    for (; !m_steps.empty(); m_steps.pop_back()) {
        const PathNode& node = m_paths[m_steps.back()];
        if (node.step)
            describeCaller(node.parent, m_list.get());
        m_stream.enter(level.shown.emplace_back(node.region), time, m_list.get());
    }
}

void SampledFrames::describeCaller(PathId path, OTF2_AttributeList* attributes) const
{
    if (const CodeStep* step = m_paths[path].step)
        m_attributes.addText(attributes, GpuAttributes::Key::CalledFrom, step->place);
}

} // namespace warpline::archive
