#include "model/index/build/launch_linker.h"

#include <fmt/core.h>
#include <tbb/parallel_sort.h>

#include <tuple>

namespace warpline {
namespace {

/// A launch call, whose `place` is its call1, or an operation, whose `place` is its row.
struct LinkEnd {
    std::uint64_t kind, value, time, location, place;

    auto key() const { return std::pair(kind, value); }
    auto operator<=>(const LinkEnd&) const = default;
};

using LinkEnds = std::span<const LinkEnd>;

/// Takes those with the key of `end`, and all before them, off the front of `sorted`.
LinkEnds takeEndsLike(const LinkEnd& end, LinkEnds& sorted)
{
    const auto first = std::ranges::find_if(sorted, [&](const LinkEnd& other) { return other.key() >= end.key(); });
    const auto last = std::find_if(first, sorted.end(), [&](const LinkEnd& other) { return other.key() != end.key(); });
    sorted = {last, sorted.end()};
    return {first, last};
}

std::vector<LinkEnd> sortedLinkEnds(const Sections& scratch, ProcessSpan process,
                                    std::span<const LocationResult> locations, Table<LaunchRow> LocationResult::*side)
{
    std::vector<LinkEnd> ends;
    for (std::size_t location = process.first; location < process.last; ++location) {
        TableReader(scratch, locations[location].*side).scan([&](std::uint64_t index, const LaunchRow& row) {
            if (row.kind != indexOf(LaunchKind::None))
                ends.push_back({row.kind, row.value, row.time, location, row.call1 != 0 ? row.call1 : index});
        });
    }
    tbb::parallel_sort(ends);
    return ends;
}

/// Pairs calls and operations first in, first out. Where some of either are missing, a pair stands only if the
/// earliest and the latest pairing in which each call precedes its operation both have it.
template <class Link>
void pairInOrder(LinkEnds calls, LinkEnds operations, Link&& link)
{
    if (calls.size() == operations.size()) {
        for (std::size_t i = 0; i < calls.size(); ++i)
            link(calls[i], operations[i]);
        return;
    }
    std::vector<const LinkEnd*> earliest(operations.size());
    for (std::size_t call = 0, operation = 0; call < calls.size() && operation < operations.size(); ++operation) {
        if (calls[call].time <= operations[operation].time)
            earliest[operation] = &calls[call++];
    }
    for (std::size_t call = calls.size(), operation = operations.size(); call > 0 && operation > 0; --call) {
        if (calls[call - 1].time <= operations[operation - 1].time && earliest[--operation] == &calls[call - 1])
            link(calls[call - 1], operations[operation]);
    }
}

} // namespace

void linkLaunches(BuildContext& context, const Sections& scratch, ProcessSpan process,
                  std::span<LocationResult> locations)
{
    const auto calls = sortedLinkEnds(scratch, process, locations, &LocationResult::launches);
    if (calls.empty())
        return;
    const auto operations = sortedLinkEnds(scratch, process, locations, &LocationResult::launchedOperations);
    std::vector<std::vector<LinkRow>> links(process.last - process.first);
    std::vector<std::vector<LaunchedRow>> launched(links.size());
    std::uint64_t linked = 0;
    const auto link = [&](const LinkEnd& call, const LinkEnd& operation) {
        ++linked;
        const LocationResult& stream = locations[operation.location];
        const LocationCrop* threadCrop = locations[call.location].crop.get();
        const std::uint64_t call1 = threadCrop ? threadCrop->call1Of(call.place) : call.place;
        const std::uint64_t row1 = stream.crop ? stream.crop->operations(operation.place + 1) : operation.place + 1;
        if (call1 == 0 || row1 == 0)
            return;
        auto& rows = links[operation.location - process.first];
        rows.resize(stream.layout.operations.size);
        rows[row1 - 1] = {call.location + 1, call1, call.time};
        launched[call.location - process.first].push_back({call1, operation.location, row1 - 1});
    };

    for (LinkEnds operationsLeft = operations, callsLeft = calls; !operationsLeft.empty();) {
        const LinkEnds ofKey = takeEndsLike(operationsLeft.front(), operationsLeft);
        const LinkEnds callsOfKey = takeEndsLike(ofKey.front(), callsLeft);
        const auto kind = static_cast<LaunchKind>(ofKey.front().kind);
        if (callsOfKey.empty())
            continue;
        linked = 0;
        if (kind == LaunchKind::Correlation) {
            for (const LinkEnd& operation : ofKey)
                link(callsOfKey.front(), operation);
        } else if (kind != LaunchKind::NextCopy || callsOfKey.size() == ofKey.size()) {
            // Many copy calls name no stream, so copies of unequal number cannot be told apart.
            pairInOrder(callsOfKey, ofKey, link);
            const std::uint64_t location = ofKey.front().location;
            const auto example = [&] {
                return fmt::format("{}: {} launch calls for {} operations",
                                   context.definitions.fullName(static_cast<LocationId>(location)), callsOfKey.size(),
                                   ofKey.size());
            };
            locations[location].problems.add(ProblemKind::UnlinkedLaunch, example, ofKey.size() - linked);
        }
    }

    for (std::size_t i = 0; i < links.size(); ++i) {
        std::ranges::stable_sort(launched[i], {}, &LaunchedRow::call1);
        locations[process.first + i].layout.links = writeRows(context.out, links[i]);
        locations[process.first + i].layout.launched = writeRows(context.out, launched[i]);
    }
}

} // namespace warpline
