#include "model/index/build/tile_builder.h"

namespace warpline {
namespace {

/// The coarsest levels, up to this many runs, go on the first frame's shelf.
constexpr std::size_t coarseRuns = 8192;

} // namespace

void TileBuilder::add(std::span<const std::uint64_t> times, std::span<const std::uint64_t> codes,
                      std::span<const LaneFunction> functions)
{
    m_times.erase(m_times.begin(), m_times.begin() + m_next);
    m_codes.erase(m_codes.begin(), m_codes.begin() + m_next);
    m_next = 0;
    m_times.insert(m_times.end(), times.begin(), times.end());
    m_codes.insert(m_codes.end(), codes.begin(), codes.end());
    if (m_depth == 0 && m_times.size() > tileRecords)
        open(topTileLevel, 0);
    m_functions = functions;
    advance(false);
}

void TileBuilder::advance(bool atEnd)
{
    if (m_depth > 0)
        m_histogram.reserveFunctions(m_functions.size());
    while (m_depth > 0) {
        OpenTile& tile = m_path[m_depth - 1];
        if (tile.cells == tileCells) {
            close();
            continue;
        }
        if (!m_scanning) {
            const bool enoughAhead = m_times.size() - m_next > tileRecords;
            if (!enoughAhead && !atEnd)
                return;
            const std::uint64_t child = 2 * tile.index + (tile.cells != 0);
            const std::uint64_t childEnd = (child + 1) << (tile.level - 1 + tileShift);
            if (tile.level > 1 && enoughAhead && m_times[m_next + tileRecords] < childEnd) {
                open(tile.level - 1, child);
                continue;
            }
        }
        m_scanning = !scanHalf(tile, atEnd);
        if (m_scanning)
            return;
    }
}

void TileBuilder::open(unsigned level, std::uint64_t index)
{
    if (m_depth == m_path.size())
        m_path.emplace_back();
    OpenTile& tile = m_path[m_depth++];
    tile.level = level;
    tile.index = index;
    tile.cells = 0;
    tile.broken.reset();
}

/// Returns false if it needs more records.
bool TileBuilder::scanHalf(OpenTile& tile, bool atEnd)
{
    const std::uint64_t* times = m_times.data();
    const std::uint64_t* codes = m_codes.data();
    const std::size_t count = m_times.size();
    do {
        const std::uint64_t cellEnd = ((tile.index << tileShift) + tile.cells + 1) << tile.level;
        std::size_t next = m_next;
        std::uint64_t now = m_now;
        std::uint32_t top = m_top;
        for (; next < count && times[next] < cellEnd; ++next) {
            m_histogram.add(top, times[next] - now);
            now = times[next];
            top = topOf(codes[next]);
        }
        if (next != m_next)
            tile.broken[tile.cells] = true;
        m_next = next;
        m_now = now;
        m_top = top;
        if (next == count && !atEnd)
            return false;
        m_histogram.add(top, cellEnd - now);
        m_now = cellEnd;
        endCell(tile);
    } while (tile.cells % (tileCells / 2) != 0);
    return true;
}

void TileBuilder::endCell(OpenTile& tile)
{
    const std::size_t used = tile.starts[tile.cells];
    if (tile.shares.size() < used + m_histogram.size())
        tile.shares.resize(2 * (used + m_histogram.size()));
    tile.starts[++tile.cells] = m_histogram.drain(m_functions, tile.shares.data() + used) - tile.shares.data();
}

void TileBuilder::close()
{
    const OpenTile& tile = m_path[--m_depth];
    store(tile);
    if (m_depth == 0)
        return;
    OpenTile& parent = m_path[m_depth - 1];
    for (std::size_t cell = 0; cell < tileCells; cell += 2) {
        for (std::size_t i = tile.starts[cell], end = tile.starts[cell + 2]; i < end; ++i)
            m_histogram.add(tile.shares[i].function, tile.shares[i].time);
        parent.broken[parent.cells] = tile.broken[cell] || tile.broken[cell + 1];
        endCell(parent);
    }
}

void TileBuilder::store(const OpenTile& tile)
{
    const std::size_t first = m_runs.size();
    for (std::size_t cell = 0; cell < tileCells; ++cell) {
        TileRun run{1, 0, !tile.broken[cell], 0};
        if (const std::size_t count = tile.starts[cell + 1] - tile.starts[cell]) {
            const Share leader = leadingShare({tile.shares.data() + tile.starts[cell], count});
            run.function = leader.function;
            run.busy = ((leader.time * busySteps - 1) >> tile.level) + 1;
        }
        const std::uint64_t packed = run.packed();
        if (cell > 0 && m_runs.back() >> tileShift == packed >> tileShift)
            ++m_runs.back();
        else
            m_runs.push_back(packed);
    }
    m_stored.push_back({tileKey(tile.level, tile.index), first, m_runs.size() - first});
}

TileStore TileBuilder::write(std::span<const StoredTile> tiles, SectionWriter& out, Shelf shelf) const
{
    TableWriter<TileRow> rows(out, shelf);
    std::vector<std::uint64_t> runs;
    for (const StoredTile& tile : tiles) {
        rows.add({tile.key, runs.size(), tile.runs});
        runs.insert(runs.end(), m_runs.begin() + tile.firstRun, m_runs.begin() + tile.firstRun + tile.runs);
    }
    return {rows.finish(), writeColumn(out, runs, shelf)};
}

void TileBuilder::finish(std::span<const LaneFunction> functions, SectionWriter& out, LaneLayout& layout)
{
    m_functions = functions;
    advance(true);
    std::ranges::sort(m_stored, {}, &StoredTile::key);
    std::size_t coarse = 0;
    for (std::size_t runs = 0; coarse < m_stored.size() && runs < coarseRuns; ++coarse)
        runs += m_stored[coarse].runs;
    layout.firstFineKey = coarse < m_stored.size() ? m_stored[coarse].key : UINT64_MAX;
    layout.coarse = write(std::span(m_stored).first(coarse), out, Shelf::FirstFrame);
    layout.fine = write(std::span(m_stored).subspan(coarse), out, Shelf::Bulk);
}

} // namespace warpline
