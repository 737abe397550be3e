#include "model/index/build/tile_builder.h"

namespace warpline {
namespace {

/// The coarsest levels, up to this many runs, go on the first frame's shelf.
constexpr std::size_t coarseRuns = 8192;

/// Where one half of a tile has too many functions to be dense, the next ones are not tried.
constexpr unsigned halvesAfterFailure = 32;

} // namespace

void TileBuilder::add(std::span<const std::uint64_t> times, std::span<const std::uint64_t> codes,
                      std::span<const LaneFunction> functions)
{
    if (m_next > 4 * tileRecords) {
        m_times.erase(m_times.begin(), m_times.begin() + m_next);
        m_codes.erase(m_codes.begin(), m_codes.begin() + m_next);
        m_next = 0;
    }
    m_times.insert(m_times.end(), times.begin(), times.end());
    m_codes.insert(m_codes.end(), codes.begin(), codes.end());
    if (m_depth == 0 && m_times.size() > tileRecords) {
        m_firstTime = m_times.front();
        open(topTileLevel, 0);
    }
    m_functions = functions;
    advance(false);
}

void TileBuilder::advance(bool atEnd)
{
    if (m_depth > 0) {
        m_adder.setFunctions(m_functions);
        m_denseScratch.rowOf.resize(m_functions.size());
    }
    while (m_depth > 0) {
        OpenTile& tile = m_path[m_depth - 1];
        if (tile.cells == tileCells) {
            close(atEnd);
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
        if (tile.isDense && scanDenseHalf(tile, atEnd))
            continue;
        makeSparse(tile);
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
    tile.isDense = true;
    tile.dense.clear();
    tile.broken.fill(false);
}

void TileBuilder::makeSparse(OpenTile& tile)
{
    if (std::exchange(tile.isDense, false))
        tile.dense.listShares(tile.cells, tile.sparse);
}

/// Returns false if the half has too many functions, or more records than are at hand.
bool TileBuilder::scanDenseHalf(OpenTile& tile, bool atEnd)
{
    if (m_halvesToSkip > 0) {
        --m_halvesToSkip;
        return false;
    }
    const std::uint64_t end = m_now + (tileCells / 2 << tile.level);
    const auto ahead = std::span(m_times).subspan(m_next);
    const std::size_t count = std::ranges::lower_bound(ahead, end) - ahead.begin();
    if (count == ahead.size() && !atEnd)
        return false;
    const HalfTileRecords records{ahead.first(count), m_codes.data() + m_next, m_top, m_now, tile.level};
    if (!tile.dense.scan(records, tile.cells, tile.broken, m_denseScratch)) {
        m_halvesToSkip = halvesAfterFailure;
        return false;
    }
    tile.cells += tileCells / 2;
    m_next += count;
    m_now = end;
    m_top = count > 0 ? topOf(m_codes[m_next - 1]) : m_top;
    return true;
}

/// Returns false if it needs more records.
bool TileBuilder::scanHalf(OpenTile& tile, bool atEnd)
{
    const std::uint64_t* times = m_times.data();
    const std::uint64_t* codes = m_codes.data();
    const std::size_t count = m_times.size();
    makeRoom(m_pieces, count - m_next + tileCells);
    CellShare* piece = m_pieces.data();
    const unsigned level = tile.level;
    std::uint64_t cellEnd = ((tile.index << tileShift) + tile.cells + 1) << level;
    std::uint32_t cell = tile.cells;
    std::size_t next = m_next;
    std::uint64_t now = m_now;
    std::uint32_t top = m_top;
    bool complete = false;
    while (!complete) {
        const std::size_t first = next;
        for (; next < count && times[next] < cellEnd; ++next) {
            *piece++ = {top, cell, times[next] - now};
            now = times[next];
            top = topOf(codes[next]);
        }
        tile.broken[cell] |= next != first;
        if (next == count && !atEnd)
            break;
        *piece++ = {top, cell, cellEnd - now};
        now = cellEnd;
        cellEnd += std::uint64_t{1} << level;
        complete = ++cell % (tileCells / 2) == 0;
    }
    m_adder.add(tile.sparse, {m_pieces.data(), piece}, 0, 0);
    if (complete)
        m_adder.endHalf();
    tile.cells = cell;
    m_next = next;
    m_now = now;
    m_top = top;
    return complete;
}

void TileBuilder::close(bool atEnd)
{
    OpenTile& tile = m_path[--m_depth];
    store(tile);
    if (atEnd && m_next == m_times.size() && tile.index << (tile.level + tileShift) <= m_firstTime)
        m_depth = 0; // This tile holds the whole lane, and stands in for all above it.
    if (m_depth > 0)
        mergeInto(m_path[m_depth - 1], tile);
}

void TileBuilder::mergeInto(OpenTile& parent, OpenTile& tile)
{
    const std::uint32_t firstCell = parent.cells;
    if (!parent.isDense || !tile.isDense || !parent.dense.merge(tile.dense, firstCell)) {
        makeSparse(parent);
        makeSparse(tile);
        m_adder.add(parent.sparse, std::span(tile.sparse.shares).first(tile.sparse.used), firstCell, 1);
        m_adder.endHalf();
    }
    for (std::size_t cell = 0; cell < tileCells / 2; ++cell)
        parent.broken[firstCell + cell] = tile.broken[2 * cell] || tile.broken[2 * cell + 1];
    parent.cells += tileCells / 2;
}

void TileBuilder::store(const OpenTile& tile)
{
    TileLeaders leaders;
    if (tile.isDense)
        tile.dense.findLeaders(m_functions, leaders);
    else
        m_adder.findLeaders(tile.sparse, leaders);
    std::array<std::uint64_t, tileCells> runs;
    std::size_t count = 0;
    std::uint64_t last = UINT64_MAX;
    const unsigned level = tile.level;
    for (std::uint32_t cell = 0; cell < tileCells; ++cell) {
        const TileRun run{1, (leaders.busy[cell] * busySteps + (std::uint64_t{1} << level) - 1) >> level,
                          !tile.broken[cell], static_cast<std::uint32_t>(leaders.functions[cell])};
        const std::uint64_t packed = run.packed();
        const bool same = last >> tileShift == packed >> tileShift;
        last = chooseWithoutBranch(same, last + 1, packed);
        count += !same;
        runs[count - 1] = last;
    }
    m_stored.push_back({tileKey(level, tile.index), m_runs.size(), count});
    m_runs.insert(m_runs.end(), runs.begin(), runs.begin() + count);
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
    layout.topLevel = m_stored.empty() ? 0 : levelOfTile(m_stored.front().key);
    layout.firstFineKey = coarse < m_stored.size() ? m_stored[coarse].key : UINT64_MAX;
    layout.coarse = write(std::span(m_stored).first(coarse), out, Shelf::FirstFrame);
    layout.fine = write(std::span(m_stored).subspan(coarse), out, Shelf::Bulk);
}

} // namespace warpline
