// Kernels cannot be paired by order alone: a profiler starts and stops mid-run, streams overtake each other, and the
// trace may not say which ranks take part. But the kernels of one instance run at once and end together.
#include "model/query/collective_pairing.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>

#include <map>
#include <utility>

namespace warpline {
namespace {

/// The members' kernels of one operation.
using KernelSeries = std::vector<ShareSequence>;

/// What each member's clock must be moved by to agree with the others, going by the operation that has most parts.
std::vector<std::int64_t> kernelClockOffsets(const Definitions& definitions, bool groupIsKnown,
                                             const std::map<StringId, KernelSeries>& operations, std::size_t members)
{
    std::vector<std::int64_t> offsets(members);
    const KernelSeries* best = nullptr;
    const ShareSequence* reference = nullptr;
    for (const auto& [operation, series] : operations) {
        const ShareSequence& longest = *std::ranges::max_element(series, {}, &ShareSequence::size);
        if (waitsForAllMembers(definitions[operation]) && (!reference || longest.size() > reference->size())) {
            best = &series;
            reference = &longest;
        }
    }
    tbb::parallel_for(std::size_t{0}, best ? members : 0, [&](std::size_t member) {
        const auto fit = fitSequences(definitions, *reference, (*best)[member]);
        // Ranks of different groups keep in step too, but loosely.
        if (fit
            && (groupIsKnown || fit->overlapsAsItIs
                || fit->spread <= std::max(std::abs(fit->offset) / 4, 4 * clockToleranceNs)))
            offsets[member] = fit->offset;
    });
    return offsets;
}

/// From each member's first collective to its last: outside, its profiler may have been off.
class RecordedSpans {
public:
    RecordedSpans(std::span<const ShareSequence> members, std::span<const std::int64_t> offsets)
    {
        for (std::size_t member = 0; member < members.size(); ++member) {
            const auto ends = std::ranges::minmax(members[member], {}, &CollectiveShare::end);
            m_spans.emplace_back(ends.min.end + offsets[member], ends.max.end + offsets[member]);
            m_firsts.push_back(m_spans.back().first);
            m_lasts.push_back(m_spans.back().second);
        }
        std::ranges::sort(m_firsts);
        std::ranges::sort(m_lasts);
    }

    bool has(std::size_t member, std::int64_t time) const
    {
        return m_spans[member].first <= time && time <= m_spans[member].second;
    }

    std::int64_t countAt(std::int64_t time) const
    {
        return (std::ranges::upper_bound(m_firsts, time) - m_firsts.begin())
            - (std::ranges::lower_bound(m_lasts, time) - m_lasts.begin());
    }

private:
    std::vector<std::pair<std::int64_t, std::int64_t>> m_spans;
    std::vector<std::int64_t> m_firsts;
    std::vector<std::int64_t> m_lasts;
};

struct KernelEnd {
    std::int64_t time;
    std::uint32_t member;
    std::uint32_t place;

    auto operator<=>(const KernelEnd&) const = default;
};

/// Kernels that end one after another form an instance if they overlap and include each member that is being recorded.
/// Returns whether most do: if not, those that do may be chance.
bool pairKernelsByTime(KernelSeries& series, std::span<const std::int64_t> offsets, const RecordedSpans& recorded,
                       std::uint32_t& next)
{
    std::vector<KernelEnd> ends;
    for (std::uint32_t member = 0; member < series.size(); ++member) {
        for (std::uint32_t place = 0; place < series[member].size(); ++place)
            ends.push_back({series[member][place].end + offsets[member], member, place});
    }
    tbb::parallel_sort(ends);
    std::vector<std::size_t> lastRun(series.size(), SIZE_MAX);
    std::size_t alone = 0;
    for (std::size_t first = 0, last = 0; first < ends.size(); first = last) {
        const KernelEnd& lead = ends[first];
        const ShareSequence& own = series[lead.member];
        const std::int64_t untilNext
            = lead.place + 1 < own.size() ? std::abs(own[lead.place + 1].end - own[lead.place].end) : INT64_MAX;
        std::int64_t missing = recorded.countAt(lead.time);
        for (; last < ends.size(); ++last) {
            const KernelEnd& end = ends[last];
            const std::int64_t start = series[end.member][end.place].start + offsets[end.member];
            if (std::exchange(lastRun[end.member], first) == first || start > lead.time + clockToleranceNs
                || end.time - lead.time > untilNext / 2)
                break;
            missing -= recorded.has(end.member, lead.time);
        }
        for (std::size_t i = first; i < last; ++i)
            series[ends[i].member][ends[i].place].instance = missing == 0 ? next : next++;
        next += missing == 0;
        alone += missing == 0 ? 0 : last - first;
    }
    return alone * 4 <= ends.size();
}

/// Ranks that take turns on one GPU end far apart, but each still runs while the others of its instance do.
bool overlapInOrder(const KernelSeries& series)
{
    for (std::size_t place = 0; place < series.front().size(); ++place) {
        std::int64_t lastStart = INT64_MIN;
        std::int64_t firstEnd = INT64_MAX;
        for (const ShareSequence& own : series) {
            lastStart = std::max<std::int64_t>(lastStart, own[place].start);
            firstEnd = std::min<std::int64_t>(firstEnd, own[place].end);
        }
        if (lastStart > firstEnd)
            return false;
    }
    return true;
}

void pairKernelSeries(std::string_view operation, bool groupIsKnown, KernelSeries& series,
                      std::span<const std::int64_t> offsets, const RecordedSpans& recorded, std::uint32_t& next)
{
    const std::uint32_t first = next;
    const bool oneSided = operation == "send" || operation == "recv";
    const bool allTakePart = groupIsKnown && !oneSided && operation != "sendrecv" && operation != "unknown";
    const bool inOrder = allTakePart
        && std::ranges::all_of(series, [&](const ShareSequence& own) { return own.size() == series.front().size(); });
    // The root of a broadcast need not meet the others.
    const bool byTime = !oneSided && (!inOrder || (waitsForAllMembers(operation) && !overlapInOrder(series)));
    if (byTime && pairKernelsByTime(series, offsets, recorded, next))
        return;
    for (ShareSequence& sequence : series) {
        if (inOrder || &sequence == series.data())
            next = first;
        for (CollectiveShare& share : sequence)
            share.instance = next++;
    }
}

} // namespace

void pairKernelCollectives(const Definitions& definitions, bool groupIsKnown, std::span<ShareSequence> members,
                           std::uint32_t& next)
{
    std::map<StringId, KernelSeries> operations;
    for (std::size_t member = 0; member < members.size(); ++member) {
        for (const CollectiveShare& share : members[member])
            operations.try_emplace(share.operation, members.size()).first->second[member].push_back(share);
    }
    const auto offsets = kernelClockOffsets(definitions, groupIsKnown, operations, members.size());
    const RecordedSpans recorded(members, offsets);
    for (ShareSequence& member : members)
        member.clear();
    for (auto& [operation, series] : operations) {
        pairKernelSeries(definitions[operation], groupIsKnown, series, offsets, recorded, next);
        for (std::size_t member = 0; member < members.size(); ++member)
            members[member].insert(members[member].end(), series[member].begin(), series[member].end());
        series = {};
    }
}

} // namespace warpline
