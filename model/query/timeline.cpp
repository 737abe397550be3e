#include "model/query/timeline.h"

#include "model/index/lane.h"
#include "model/query/call_filter.h"
#include "model/query/call_scanner.h"
#include "model/query/kept_records.h"
#include "model/query/pixel_scanner.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

namespace warpline {
namespace {

/// Pictures one lane from tiles where it has them, and from records elsewhere.
class LanePainter {
public:
    LanePainter(const Index& index, LaneId id, const RowsQuery& query, const CallFilter& filter,
                const QueryProgress& progress)
        : m_index(index)
        , m_lane(index, id)
        , m_query(query)
        , m_progress(progress)
        , m_filtered(filtered(m_lane.functions, filter))
        , m_functions(m_filtered.empty() ? m_lane.functions : m_filtered)
        , m_scanner(query.range, query.width, m_functions)
    {
    }

    RowPicture paint()
    {
        if (std::ranges::all_of(m_functions, [](const LaneFunction& f) { return f.group == indexOf(Group::Idle); }))
            return {};
        const std::uint64_t from = storedTime(m_query.range.from);
        const std::uint64_t to = storedTime(m_query.range.to);
        const auto perPixel = static_cast<std::uint64_t>(m_query.range.length().count() / m_query.width);
        const unsigned level = std::min<unsigned>(std::bit_width(perPixel / 2) + (m_query.coarse && perPixel > 0),
                                                  m_lane.layout.topLevel);
        std::uint64_t done = from;
        bool tiled = false;
        if (level > 0 && m_filtered.empty() && !m_query.filter.duration.isSet() && from < to) {
            const unsigned shift = level + tileShift;
            const std::uint64_t firstKey = tileKey(level, from >> shift);
            const std::uint64_t lastKey = tileKey(level, (to - 1) >> shift);
            if (firstKey < m_lane.layout.firstFineKey)
                tiled |= addTiles(m_lane.layout.coarse, level, firstKey, lastKey, done);
            if (lastKey >= m_lane.layout.firstFineKey)
                tiled |= addTiles(m_lane.layout.fine, level, firstKey, lastKey, done);
        }
        const auto [first, last] = addRecords(done, to);
        RowPicture picture{m_scanner.finish(), {}};
        if (!tiled && last - first <= static_cast<std::uint64_t>(m_query.width))
            addMarks(first, last, picture);
        return picture;
    }

private:
    /// Empty if the filter hides none of them, so that the lane's tiles hold.
    static std::vector<LaneFunction> filtered(std::span<const LaneFunction> all, const CallFilter& filter)
    {
        const auto isHidden = [&](const LaneFunction& f) { return f.id != FunctionId::None && !filter.keeps(f.id); };
        if (filter.keepsAllFunctions() || std::ranges::none_of(all, isHidden))
            return {};
        std::vector<LaneFunction> functions(all.begin(), all.end());
        for (LaneFunction& function : functions) {
            if (isHidden(function))
                function.group = indexOf(Group::Idle);
        }
        return functions;
    }

    /// Adds the stored tiles among these keys and the records between them. Returns whether there was one.
    bool addTiles(const TileStore& store, unsigned level, std::uint64_t firstKey, std::uint64_t lastKey,
                  std::uint64_t& done)
    {
        const auto tiles = m_index.read(store.tiles);
        const ColumnReader runs = m_index.read(store.runs);
        const ColumnReader& keys = tiles.column(&TileRow::key);
        const std::uint64_t first = keys.lowerBound(firstKey);
        std::uint64_t i = first;
        for (; i < tiles.size() && keys[i] <= lastKey; ++i) {
            const TileRow tile = tiles[i];
            std::uint64_t time = (tile.key - tileKey(level, 0)) << (level + tileShift);
            addRecords(done, time);
            for (std::uint64_t number = 0; number < tile.runs; ++number) {
                const TileRun run = TileRun::unpack(runs[tile.firstRun + number]);
                if (number == 0)
                    m_scanner.resume(time, run.function, run.busy, run.unbroken);
                else
                    m_scanner.begin(time, run.function, run.busy, run.unbroken);
                time += run.cells << level;
            }
            done = time;
        }
        return i != first;
    }

    std::pair<std::uint64_t, std::uint64_t> addRecords(std::uint64_t from, std::uint64_t to)
    {
        if (from >= to)
            return {0, 0};
        const std::uint64_t first = m_lane.times.lowerBound(from);
        const std::uint64_t last = m_lane.times.lowerBound(to);
        std::optional<KeptRecords> kept;
        if (m_query.filter.duration.isSet())
            kept.emplace(m_lane, m_query.filter.duration, first);
        m_scanner.resume(from, kept ? kept->top() : first == 0 ? 0 : topOf(m_lane.codes[first - 1]), busySteps, true);
        const auto add
            = [&](std::uint64_t time, std::uint64_t code) { m_scanner.begin(time, topOf(code), busySteps, true); };
        for (std::uint64_t next = first; next < last; next += pageSize) {
            const std::uint64_t end = std::min(last, next + pageSize);
            m_progress.advance(end - next);
            if (kept)
                kept->scanTo(end, add);
            else
                m_lane.scan(next, end, add);
        }
        return {first, last};
    }

    void addMarks(std::uint64_t first, std::uint64_t last, RowPicture& picture) const
    {
        std::uint64_t start = 0;
        std::uint32_t entered = 0;
        auto run = picture.runs.begin();
        const auto add = [&](std::uint64_t time, std::uint64_t code) {
            const LaneFunction& leaf = m_functions[std::exchange(entered, pushes(code) ? topOf(code) : 0)];
            const std::uint64_t from = std::exchange(start, m_scanner.positionOf(time));
            if (pushes(code) || leaf.group == indexOf(Group::Idle) || start - from >= PixelScanner::pixel)
                return;
            const auto x = std::min(static_cast<std::int32_t>(from / PixelScanner::pixel), m_query.width - 1);
            while (run != picture.runs.end() && run->x + run->width <= x)
                ++run;
            const bool shown = run != picture.runs.end() && run->x <= x && run->function == leaf.id;
            if (!shown && (picture.marks.empty() || picture.marks.back().x != x))
                picture.marks.push_back({x, leaf.id});
        };
        if (m_query.filter.duration.isSet())
            KeptRecords(m_lane, m_query.filter.duration, first).scanTo(last, add);
        else
            m_lane.scan(first, last, add);
    }

    const Index& m_index;
    const Lane m_lane;
    const RowsQuery& m_query;
    const QueryProgress& m_progress;
    const std::vector<LaneFunction> m_filtered;
    const std::span<const LaneFunction> m_functions;
    PixelScanner m_scanner;
};

/// In each pixel the busier of two shows; of equals, the first.
RowPicture overlay(RowPicture first, const RowPicture& second)
{
    RowPicture both{{}, std::move(first.marks)};
    const auto middle = both.marks.insert(both.marks.end(), second.marks.begin(), second.marks.end());
    std::ranges::inplace_merge(both.marks, middle, {}, &Mark::x);

    const Run none{INT32_MAX, 0};
    const Run* previous = nullptr;
    auto a = first.runs.cbegin();
    auto b = second.runs.cbegin();
    for (std::int32_t x = 0; a != first.runs.cend() || b != second.runs.cend();) {
        const Run& runA = a != first.runs.cend() ? *a : none;
        const Run& runB = b != second.runs.cend() ? *b : none;
        x = std::max(x, std::min(runA.x, runB.x));
        const auto nextEdge = [&](const Run& run) { return run.x > x ? run.x : run.x + run.width; };
        const std::int32_t end = std::min(nextEdge(runA), nextEdge(runB));
        const Run& shown = runB.x > x || (runA.x <= x && runA.busy >= runB.busy) ? runA : runB;
        if (&shown == previous && both.runs.back().x + both.runs.back().width == x)
            both.runs.back().width += end - x;
        else
            both.runs.push_back({x, end - x, shown.function, shown.busy, shown.single});
        previous = &shown;
        x = end;
        a += &runA != &none && runA.x + runA.width == end;
        b += &runB != &none && runB.x + runB.width == end;
    }
    return both;
}

template <class PaintLane>
RowPicture paintLanes(std::span<const LaneId> lanes, const PaintLane& paintLane)
{
    if (lanes.size() <= 1)
        return lanes.empty() ? RowPicture{} : paintLane(lanes.front());
    RowPicture first;
    RowPicture second;
    tbb::parallel_invoke([&] { first = paintLanes(lanes.first(lanes.size() / 2), paintLane); },
                         [&] { second = paintLanes(lanes.subspan(lanes.size() / 2), paintLane); });
    return overlay(std::move(first), second);
}

} // namespace

std::vector<RowPicture> queryRows(const Trace& trace, const RowsQuery& query, const std::stop_token& stop)
{
    std::vector<RowPicture> pictures(query.rows.size());
    if (query.width <= 0 || query.range.length() <= Nanoseconds{0})
        return pictures;
    const CallFilter filter(trace.definitions(), query.filter);
    std::uint64_t records = 0;
    for (std::size_t i = 0; i < pictures.size() && !filter.keepsAll(); ++i)
        records += recordsIn(trace.index(), query.rows[i], query.range);
    // A frame from tiles is too quick to be worth counting.
    const QueryProgress progress(stop, records);
    const auto paintLane = [&](LaneId lane) {
        throwIfStopped(stop);
        if (trace.index()[lane].times.size == 0)
            return RowPicture{};
        return LanePainter(trace.index(), lane, query, filter, progress).paint();
    };
    tbb::parallel_for(std::size_t{0}, pictures.size(),
                      [&](std::size_t i) { pictures[i] = paintLanes(query.rows[i], paintLane); });
    return pictures;
}

} // namespace warpline
