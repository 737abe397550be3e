// LocationBuilder: calls, tasks and GPU work, and their repair.
#include "model/index/build/location_builder.h"

namespace warpline {

void LocationBuilder::pinBesideRange(LaneBuilder& lane)
{
    const KeptRange range = m_context.range.value();
    if (m_now < range.from) {
        lane.pin();
    } else if (m_now > range.to && m_lateTies < tiesBesideRange) {
        lane.pin();
        ++m_lateTies;
        m_lastTie = m_now;
    }
}

void LocationBuilder::noteBackwardTime()
{
    problem(ProblemKind::TimeRunsBackward);
}

void LocationBuilder::leaveOutOfOrder(FunctionId function)
{
    if (!m_main.isOnStack(function)) {
        problem(ProblemKind::StrayLeave, nameOf(function));
        return;
    }
    problem(ProblemKind::SkippedLeave, nameOf(function));
    while (m_main.top().function != function)
        m_main.pop(m_now);
    m_main.pop(m_now);
}

void LocationBuilder::switchTask(TaskKey task)
{
    Team& team = m_teams.back();
    if (task == team.task)
        return;
    if (team.task == TaskKey{} || depth() < team.base)
        team.base = depth();
    if (depth() > team.base) {
        auto& suspended = m_suspended[team.task];
        for (const LaneBuilder::Frame& frame : m_main.stack().subspan(team.base))
            suspended.push_back(frame.function);
        while (depth() > team.base)
            m_main.pop(m_now, RecordKind::Suspend);
    }
    team.task = task;
    if (const auto resumed = m_suspended.extract(task)) {
        for (const FunctionId function : resumed.mapped())
            m_main.push(m_now, function, RecordKind::Resume);
    }
}

void LocationBuilder::beginTeam()
{
    m_teams.emplace_back();
}

void LocationBuilder::endTeam()
{
    switchTask({});
    if (m_teams.size() > 1)
        m_teams.pop_back();
}

std::size_t LocationBuilder::freeLane(Box box)
{
    if (depth() == 0 && box == Box::FirstFreeLane)
        return 0;
    if (m_freeLanes.empty()) {
        m_lanes.emplace_back(m_context);
        return m_lanes.size() - 1;
    }
    std::ranges::pop_heap(m_freeLanes, std::greater{});
    const std::size_t lane = m_freeLanes.back();
    m_freeLanes.pop_back();
    return lane;
}

std::uint64_t LocationBuilder::beginWork(const Work& work, Box box)
{
    OperationRow& row = m_work.emplace_back(OpenWork{work, true}).work.row;
    const auto function = static_cast<FunctionId>(row.function);
    row.start = m_now;
    if (box != Box::None) {
        row.lane = freeLane(box);
        m_lanes[row.lane].push(m_now, function);
        row.call1 = m_lanes[row.lane].top().call1;
        tie(m_lanes[row.lane], true);
    } else {
        m_context.useFunction(function);
    }
    return m_operations.size() + m_work.size() - 1;
}

void LocationBuilder::endWork(std::uint64_t ticket)
{
    OpenWork& ending = m_work[ticket - m_operations.size()];
    OperationRow& row = ending.work.row;
    ending.open = false;
    row.duration = std::max(row.duration, m_now - row.start);
    if (row.call1 != 0) {
        LaneBuilder& lane = m_lanes[row.lane];
        if (lane.depth() > 1)
            problem(ProblemKind::SkippedLeave, nameOf(static_cast<FunctionId>(row.function)));
        while (lane.depth() > 0)
            lane.pop(m_now);
        if (row.lane > 0) {
            m_freeLanes.push_back(row.lane);
            std::ranges::push_heap(m_freeLanes, std::greater{});
        }
    }
    for (; !m_work.empty() && !m_work.front().open; m_work.pop_front()) {
        const Work& work = m_work.front().work;
        m_operations.add(work.row);
        m_launchedOperations.add({work.row.start, 0, indexOf(work.launch.kind), work.launch.value});
        m_result.kernels += work.row.kind == indexOf(OperationKind::Kernel);
        m_result.copies += work.row.kind == indexOf(OperationKind::Copy);
    }
}

void LocationBuilder::launch(LaunchKey key)
{
    if (depth() == 0)
        return;
    tie(m_main, true);
    m_launches.add({topCall().start, topCall().call1, indexOf(key.kind), key.value});
}

bool LocationBuilder::needsTraceEnd() const
{
    return !m_cut && (depth() > 0 || !m_work.empty() || !m_suspended.empty());
}

void LocationBuilder::closeCalls()
{
    while (!m_work.empty()) {
        const OperationRow& row = m_work.front().work.row;
        const bool copy = row.kind == indexOf(OperationKind::Copy);
        problem(copy ? ProblemKind::UnfinishedOperation : ProblemKind::UnfinishedCall,
                nameOf(static_cast<FunctionId>(row.function)));
        endWork(m_operations.size());
    }
    for (const auto& [task, functions] : m_suspended) {
        for (const FunctionId function : functions)
            m_main.push(m_now, function, RecordKind::Resume);
    }
    for (; depth() > 0; m_main.pop(m_now))
        problem(ProblemKind::UnfinishedCall, nameOf(topCall().function));
}

} // namespace warpline
