// The recording's clock is the monotonic clock of rank 0, moved to count from 1970.
#include "collector/archive/arrangement.h"

#include <cmath>

namespace warpline::archive {
namespace {

using journal::ClockOffset;

/// Lower is better: two offsets correct for drift, and one does not.
std::pair<bool, std::uint64_t> doubtOf(const std::vector<ClockOffset>& offsets)
{
    return {offsets.size() < 2, std::ranges::max(offsets, {}, &ClockOffset::error).error};
}

} // namespace

std::uint64_t ProcessClock::operator()(std::uint64_t time) const
{
    if (offsets.empty())
        return time;
    const auto next = std::ranges::upper_bound(offsets, time, {}, &ClockOffset::time);
    if (next == offsets.begin() || next == offsets.end())
        return time + (next == offsets.begin() ? offsets.front() : offsets.back()).offset;
    const ClockOffset& previous = next[-1];
    const auto drift = static_cast<std::int64_t>(static_cast<std::uint64_t>(next->offset) - previous.offset);
    const double part = static_cast<double>(time - previous.time) / static_cast<double>(next->time - previous.time);
    return time + previous.offset + std::llrint(part * static_cast<double>(drift));
}

void alignClocks(std::vector<RecordedProcess>& processes)
{
    // Processes that read one clock get one correction, so that no error of measurement comes between them.
    std::map<std::uint64_t, std::uint64_t> epochs;
    for (const RecordedProcess& process : processes)
        epochs.try_emplace(process.start.clockDomain, process.start.realTime - process.start.time);

    using JobDomain = std::pair<std::size_t, std::uint64_t>;
    std::map<JobDomain, std::vector<ClockOffset>> measured;
    std::map<std::uint64_t, JobDomain> firstMeasured;
    for (RecordedProcess& process : processes) {
        std::vector<ClockOffset> offsets = std::move(process.clock.offsets);
        const RecordedProcess& root = processes[process.firstOfJob];
        if (!process.rank || offsets.empty() || root.folder.empty())
            continue;
        std::ranges::sort(offsets, {}, &ClockOffset::time);
        for (ClockOffset& offset : offsets)
            offset.offset = static_cast<std::int64_t>(offset.offset + epochs[root.start.clockDomain]);
        const JobDomain key{process.firstOfJob, process.start.clockDomain};
        firstMeasured.try_emplace(key.second, key);
        if (auto& best = measured[key]; best.empty() || doubtOf(offsets) < doubtOf(best))
            best = std::move(offsets);
    }

    for (RecordedProcess& process : processes) {
        const std::uint64_t domain = process.start.clockDomain;
        if (const auto own = measured.find({process.firstOfJob, domain}); process.rank && own != measured.end())
            process.clock.offsets = own->second;
        else if (const auto other = firstMeasured.find(domain); other != firstMeasured.end())
            process.clock.offsets = measured[other->second];
        else
            process.clock.offsets = {{.offset = static_cast<std::int64_t>(epochs[domain])}};
    }
}

} // namespace warpline::archive
