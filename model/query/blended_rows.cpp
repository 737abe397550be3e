#include "model/query/blended_rows.h"

#include "model/query/share_queries.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <span>

namespace warpline {
namespace {

constexpr std::size_t lanesBlendedAtOnce = 2048;

/// One group's say in one pixel. `function` and `lead` are Boyer and Moore's majority vote.
struct GroupBallot {
    std::uint32_t weight = 0;
    FunctionId function = FunctionId::None;
    std::int32_t lead = 0;

    void add(const Run& run)
    {
        weight += run.busy;
        lead += function == run.function ? run.busy : -run.busy;
        function = lead < 0 ? run.function : function;
        lead = std::abs(lead);
    }
};

RowPicture blendPictures(const Definitions& definitions, std::span<const RowPicture> lanes, int width)
{
    std::vector<std::vector<GroupBallot>> groups(definitions.groups.size());
    for (const RowPicture& lane : lanes) {
        for (const Run& run : lane.runs) {
            std::vector<GroupBallot>& ballots = groups[indexOf(definitions[run.function].shownGroup())];
            if (ballots.empty())
                ballots.resize(width);
            for (int x = run.x; x < run.x + run.width; ++x)
                ballots[x].add(run);
        }
    }
    std::erase_if(groups, [](const auto& ballots) { return ballots.empty(); });
    RowPicture blend;
    for (int x = 0; x < width; ++x) {
        GroupBallot winner;
        std::size_t weight = 0;
        for (const std::vector<GroupBallot>& ballots : groups) {
            weight += ballots[x].weight;
            winner = ballots[x].weight > winner.weight ? ballots[x] : winner;
        }
        if (weight == 0)
            continue;
        const auto busy = static_cast<std::uint8_t>((weight + lanes.size() - 1) / lanes.size());
        Run* last = blend.runs.empty() ? nullptr : &blend.runs.back();
        if (last && last->x + last->width == x && last->function == winner.function && last->busy == busy)
            ++last->width;
        else
            blend.runs.push_back({x, 1, winner.function, busy, false});
    }
    return blend;
}

} // namespace

std::vector<RowPicture> blendedRowsOfShare(const Trace& trace, const RowsQuery& query, const std::stop_token& stop)
{
    std::vector<RowPicture> pictures(query.rows.size());
    const auto isOwn = [&](const std::vector<LaneId>& row) { return !row.empty() && trace.owns(row.front().location); };
    RowsQuery part{query.range, query.width, {}, query.filter, query.coarse};
    for (std::size_t done = 0; done < pictures.size();) {
        std::vector<std::size_t> firstLanes;
        part.rows.clear();
        while (done + firstLanes.size() < pictures.size() && part.rows.size() < lanesBlendedAtOnce) {
            const std::vector<LaneId>& row = query.rows[done + firstLanes.size()];
            firstLanes.push_back(part.rows.size());
            for (std::size_t i = 0; isOwn(row) && i < row.size(); ++i)
                part.rows.push_back({row[i]});
        }
        std::vector<RowPicture> lanes = queryRows(trace, part, stop);
        tbb::parallel_for(std::size_t{0}, firstLanes.size(), [&](std::size_t i) {
            if (!isOwn(query.rows[done + i]))
                return;
            const auto own = std::span(lanes).subspan(firstLanes[i], query.rows[done + i].size());
            pictures[done + i]
                = own.size() == 1 ? std::move(own.front()) : blendPictures(trace.definitions(), own, query.width);
        });
        done += firstLanes.size();
    }
    return pictures;
}

std::vector<RowPicture> queryBlendedRows(const Trace& trace, const RowsQuery& query, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryBlendedRows, trace, query, stop);
    return addedUp(askShards(blendedRowsOfShare, trace, query, stop), [](RowPicture& picture, RowPicture& other) {
        if (!other.runs.empty() || !other.marks.empty())
            picture = std::move(other);
    });
}

} // namespace warpline
