#include "collector/archive/process_conversion.h"

#include "collector/archive/arrangement.h"
#include "model/trace/errors.h"
#include "model/trace/names.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <numeric>

namespace warpline::archive {

ProcessConversion::ProcessConversion(RecordedProcess& process, std::size_t number)
    : m_process(process)
    , m_number(number)
    , m_gpu(process)
    , m_freeRanges(process)
{
    assignLateCalls();
    findTeamEnds();
}

void ProcessConversion::findTeamEnds()
{
    for (const RecordedThread& thread : m_process.threads) {
        if (!thread.kinds[journal::TeamEnd::kind])
            continue;
        thread.journal.forEach([&](RecordView record) {
            if (record.kind() == journal::TeamEnd::kind)
                m_teamEnds.emplace_back(record.as<journal::TeamEnd>().team, timeOf(record));
        });
    }
    std::ranges::sort(m_teamEnds);
}

void ProcessConversion::assignLateCalls()
{
    // The system may give a tid to one thread after another.
    std::vector<RecordedThread>& threads = m_process.threads;
    std::map<std::pair<std::uint32_t, std::uint64_t>, std::size_t> byTidAndEnd;
    for (std::size_t i = 0; i < threads.size(); ++i)
        byTidAndEnd.try_emplace({threads[i].start.head.id, threads[i].end != 0 ? threads[i].end : UINT64_MAX}, i);
    m_lateCalls.resize(threads.size());
    for (const LateCall& call : m_gpu.lateCalls()) {
        auto owner = byTidAndEnd.lower_bound({call.tid, call.start});
        if (owner == byTidAndEnd.end() || owner->first.first != call.tid) {
            owner = byTidAndEnd.try_emplace({call.tid, UINT64_MAX}, threads.size()).first;
            threads.push_back({.start = {journal::headOf<journal::ThreadStart>(call.tid)}});
            m_lateCalls.emplace_back();
        }
        m_lateCalls[owner->second].push_back(call);
        std::uint64_t& start = threads[owner->second].start.time;
        start = std::min(start, call.start);
    }
}

std::vector<OTF2_LocationRef> ProcessConversion::defineThreads(Otf2Writer& writer)
{
    std::vector<OTF2_LocationRef> locations;
    for (std::size_t i = 0; i < m_process.threads.size(); ++i) {
        RecordedThread& thread = m_process.threads[i];
        const bool measured = thread.samples > 0 || thread.kinds[journal::CounterReading::kind];
        if (i > 0 && !thread.active && !measured && thread.start.routine == journal::TextId::None
            && m_lateCalls[i].empty())
            continue;
        std::string name = i == 0 ? "Master thread" : fmt::format("Thread {}", m_rows.size());
        if (const auto given = m_process.threadNames.find(thread.start.head.id);
            given != m_process.threadNames.end() && !given->second.empty())
            name += fmt::format(" ({})", validText(given->second));
        thread.location = locations.emplace_back(writer.addThread(m_process.group, name));
        m_rows.push_back(i);
        m_creations.insert(thread.start.creation);
    }
    if (!m_freeRanges.empty())
        m_rangeLocation = writer.addThread(m_process.group, freeRangesRow);
    return locations;
}

std::size_t ProcessConversion::defineRest(Otf2Writer& writer, std::size_t firstThread)
{
    std::vector<std::uint64_t> members(m_rows.size());
    std::iota(members.begin(), members.end(), firstThread);
    if (members.size() > 1)
        m_contingent = writer.addCommunicator("Threads of " + m_process.name, members, OTF2_PARADIGM_PTHREAD);
    m_gpu.define(writer);
    return members.size();
}

/// The suffixes keep these apart from a function of the same name.
OTF2_RegionRef ProcessConversion::outermostRegion(const RecordedThread& thread, Otf2Writer& writer) const
{
    if (&thread == &m_process.threads.front())
        return writer.region(programName(m_process) + " (program)", OTF2_PARADIGM_USER, OTF2_REGION_ROLE_ARTIFICIAL);
    if (thread.start.routine == journal::TextId::None)
        return OTF2_UNDEFINED_REGION;
    const std::string routine = shortened(demangled(validText(m_process.text(thread.start.routine))));
    return writer.region(routine + " (thread)", OTF2_PARADIGM_USER, OTF2_REGION_ROLE_ARTIFICIAL);
}

ProcessOutcome ProcessConversion::write(Otf2Writer& writer, const SharedDefinitions& shared,
                                        const std::stop_token& stop) const
{
    if (m_process.folder.empty()) {
        throwIfStopped(stop);
        writer.closeLocation(m_process.threads.front().location);
        return {};
    }
    std::vector<ThreadOutcome> threads(m_rows.size());
    tbb::parallel_for(std::size_t{0}, m_rows.size(), [&](std::size_t row) {
        throwIfStopped(stop);
        const RecordedThread& thread = m_process.threads[m_rows[row]];
        threads[row]
            = convertThread({m_number, m_process, thread, m_lateCalls[m_rows[row]], m_gpu, shared, m_freeRanges,
                             m_teamEnds, outermostRegion(thread, writer), m_contingent, m_creations},
                            writer);
    });

    ProcessOutcome outcome{.summary = {.threads = threads.size()}};
    outcome.lastCall = threads.front().lastCall;
    for (const ThreadOutcome& thread : threads) {
        outcome.span.widen(thread.span);
        if (isMpi(thread.lastCall) && !isMpi(outcome.lastCall))
            outcome.lastCall = thread.lastCall;
    }
    m_freeRanges.write(writer, m_rangeLocation, outcome.span);
    m_gpu.write(writer, shared.nccl, outcome.summary, outcome.span);
    return outcome;
}

} // namespace warpline::archive
