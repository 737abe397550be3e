#include "collector/archive/thread_paths.h"

#include "model/trace/names.h"

namespace warpline::archive {
namespace {

using namespace journal;

/// The collector walks no deeper, so more is damage.
constexpr std::size_t deepestPath = 512;

/// nvcc gives the function that launches a kernel that kernel's name, and repeats it in the stub that it calls.
bool isNamedInStub(const CodeStep* caller, const CodeStep& stub)
{
    const std::string name = caller ? shortened(caller->name) : "";
    return caller
        && stub.name.find(name.substr(0, name.find('<')), stub.name.find("__device_stub_") + 14) != std::string::npos;
}

} // namespace

ThreadPaths::ThreadPaths(const RecordedProcess& process, const RecordedThread& thread, CodeNames& names,
                         Otf2Writer& writer)
    : m_process(process)
    , m_names(names)
    , m_writer(writer)
{
    for (const auto& entry : process.regions)
        m_recordedNames.insert(entry.second.shownName);
    read(thread);
}

void ThreadPaths::read(const RecordedThread& thread)
{
    constexpr std::size_t none = SIZE_MAX;
    std::vector<PathFrame> frames;
    std::vector<std::pair<std::uint32_t, std::size_t>> calls; // The region, and the place of its path in m_records.
    std::unordered_map<std::uint64_t, std::size_t> ranges;
    std::pair<std::uint64_t, std::size_t> caller{0, none};
    const auto pathAt = [&](RecordView event) { return timeOf(event) == caller.first ? caller.second : none; };
    const auto shorten = [&](std::size_t begin, std::size_t end) {
        if (begin != none && end != none)
            m_records[begin] = common(m_records[begin], m_records[end]);
    };
    thread.journal.forEach([&](RecordView record) {
        const Kind kind = record.kind();
        const std::uint32_t id = record.head().id;
        if (kind == PathFrame::kind) {
            frames.push_back(record.as<PathFrame>());
        } else if (kind == SampledPath::kind || kind == CallerPath::kind) {
            if (kind == CallerPath::kind)
                caller = {timeOf(record), m_records.size()};
            addPath(record.as<CallerPath>(), kind == SampledPath::kind, frames);
            frames.clear();
        } else if (kind == Enter::kind) {
            // An instrumented function is on its own path, though an optimiser may leave it before it says so.
            const auto region = m_process.regions.find(RegionId{id});
            const bool isFunction = region != m_process.regions.end() && region->second.kind == RegionKind::Function;
            calls.emplace_back(id, isFunction ? none : pathAt(record));
        } else if ((kind == Leave::kind || kind == TeamWait::kind) && !calls.empty()) {
            if (kind == Leave::kind && calls.back().first == id)
                shorten(calls.back().second, pathAt(record));
            calls.pop_back();
        } else if (kind == RangeBegin::kind) {
            ranges[record.as<RangeBegin>().range] = pathAt(record);
        } else if (kind == RangeEnd::kind) {
            if (const auto begin = ranges.extract(record.as<RangeEnd>().range))
                shorten(begin.mapped(), pathAt(record));
        }
    });
}

void ThreadPaths::addPath(const CallerPath& record, bool isSample, std::span<const PathFrame> frames)
{
    m_current.resize(std::min<std::size_t>(m_current.size(), std::size_t{record.head.id} + 1));
    for (const PathFrame& frame : frames.last(std::min<std::size_t>(frames.size(), record.fresh))) {
        if (m_current.size() > deepestPath)
            break;
        const auto [entry, added]
            = m_longer.try_emplace({m_current.back(), frame.head.id, frame.address}, m_prefixes.size());
        if (added)
            m_prefixes.push_back(extend(m_prefixes[m_current.back()], frame, m_current.size() == 1));
        m_current.push_back(entry->second);
    }
    const Prefix& whole = m_prefixes[m_current.back()];
    m_records.push_back(!isSample ? whole.caller : whole.waitsForLock ? PathId::Ignored : whole.sampled);
    if (!isSample && record.correlation != 0)
        m_lateCalls.emplace(record.correlation, whole.caller);
}

ThreadPaths::Prefix ThreadPaths::extend(Prefix prefix, const PathFrame& frame, bool outermost)
{
    const std::string module(m_process.text(TextId{frame.head.id}));
    if (module.empty()) {
        const PathId unknown
            = add(prefix.sampled, m_writer.region("(unknown callers)", OTF2_PARADIGM_SAMPLING), nullptr);
        return {unknown, unknown, true};
    }
    for (const CodeStep& step :
         outermost ? std::span<const CodeStep>() : m_names.stepsAt(module, frame.address, frame.function)) {
        prefix.waitsForLock |= step.role == CodeRole::LockWait;
        if (step.role == CodeRole::Hidden || step.role == CodeRole::LockWait
            || (step.role == CodeRole::System && !prefix.started))
            continue;
        prefix.started = true;
        if (step.role == CodeRole::LaunchStub && prefix.caller == prefix.sampled
            && isNamedInStub((*this)[prefix.caller].step, step))
            prefix.caller = (*this)[prefix.caller].parent;
        const OTF2_RegionRef region = m_writer.region(step.name, OTF2_PARADIGM_SAMPLING, OTF2_REGION_ROLE_FUNCTION,
                                                      step.definition.file, step.definition.line);
        prefix.sampled = add(prefix.sampled, region, &step);
        if (step.role == CodeRole::Program)
            prefix.caller = prefix.sampled;
    }
    return prefix;
}

PathId ThreadPaths::add(PathId parent, OTF2_RegionRef region, const CodeStep* step)
{
    m_nodes.push_back({parent, (*this)[parent].depth + 1, region, step, step && m_recordedNames.contains(step->name)});
    return static_cast<PathId>(m_nodes.size() - 1);
}

PathId ThreadPaths::ofLateCall(std::uint32_t correlation) const
{
    const auto found = m_lateCalls.find(correlation);
    return found == m_lateCalls.end() ? PathId::Ignored : found->second;
}

PathId ThreadPaths::common(PathId a, PathId b) const
{
    const ThreadPaths& paths = *this;
    while (paths[a].depth > paths[b].depth)
        a = paths[a].parent;
    while (paths[b].depth > paths[a].depth)
        b = paths[b].parent;
    PathId shared = a;
    for (; a != b; a = paths[a].parent, b = paths[b].parent) {
        if (paths[a].region != paths[b].region)
            shared = paths[a].parent;
    }
    return shared;
}

PathId ThreadPaths::unsampledIn(PathId parent)
{
    const auto [entry, added] = m_unsampled.try_emplace(parent);
    if (added)
        entry->second = add(parent, m_writer.region("(off CPU or in kernel)", OTF2_PARADIGM_SAMPLING), nullptr);
    return entry->second;
}

} // namespace warpline::archive
