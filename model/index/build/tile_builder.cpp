#include "model/index/build/tile_builder.h"

namespace warpline {
namespace {

/// The coarsest levels, up to this many runs, go on the first frame's shelf.
constexpr std::size_t coarseRuns = 8192;

constexpr std::uint64_t maskOf(bool condition)
{
    return -std::uint64_t{condition};
}

/// The compiler would turn `?:` into a branch.
constexpr std::uint64_t choose(bool condition, std::uint64_t yes, std::uint64_t no)
{
    return no ^ ((yes ^ no) & maskOf(condition));
}

template <class T>
void makeRoom(std::vector<T>& values, std::size_t count)
{
    if (values.size() <= count)
        values.resize(count + count / 2 + 1);
}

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
    static_assert(groupCount <= 32);
    for (std::size_t i = m_groupBits.size(); i < m_functions.size() && m_depth > 0; ++i)
        m_groupBits.push_back(m_functions[i].group == indexOf(Group::Idle) ? 0 : 1U << m_functions[i].group);
    m_latestShares.resize(m_groupBits.size());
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
    tile.used = 0;
    tile.broken.fill(false);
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
    addShares(tile, {m_pieces.data(), piece}, 0, 0);
    if (complete)
        endHalf();
    tile.cells = cell;
    m_next = next;
    m_now = now;
    m_top = top;
    return complete;
}

/// As one loop this is slower: each load would wait for the store before it.
void TileBuilder::addShares(OpenTile& tile, std::span<const CellShare> parts, std::uint32_t firstCell, unsigned shift)
{
    makeRoom(tile.shares, tile.used + parts.size());
    makeRoom(m_places, parts.size());
    std::uint32_t* place = m_places.data();
    std::uint64_t* latestShares = m_latestShares.data();
    const std::uint64_t stamp = m_stamp + firstCell;
    std::uint64_t used = tile.used;
    for (const CellShare& part : parts) {
        const std::uint64_t cell = (stamp + (part.cell >> shift)) << 32;
        std::uint64_t& latest = latestShares[part.function];
        const std::uint64_t fresh = cell | used;
        used += latest < cell;
        latest = choose(latest < cell, fresh, latest);
        *place++ = latest;
    }
    CellShare* shares = tile.shares.data();
    std::memset(shares + tile.used, 0, (used - tile.used) * sizeof(CellShare));
    place = m_places.data();
    for (const CellShare& part : parts) {
        CellShare& share = shares[*place++];
        share = {part.function, firstCell + (part.cell >> shift), share.time + part.time};
    }
    tile.used = used;
}

/// Makes the shares of earlier cells too old to be found, so that nothing is cleared between cells.
void TileBuilder::endHalf()
{
    m_stamp += tileCells;
    if (m_stamp + tileCells > UINT32_MAX) {
        std::ranges::fill(m_latestShares, 0);
        m_stamp = 1;
    }
}

void TileBuilder::close(bool atEnd)
{
    const OpenTile& tile = m_path[--m_depth];
    store(tile);
    if (atEnd && m_next == m_times.size() && tile.index << (tile.level + tileShift) <= m_firstTime)
        m_depth = 0; // This tile holds the whole lane, and stands in for all above it.
    if (m_depth > 0)
        mergeInto(m_path[m_depth - 1], tile);
}

void TileBuilder::mergeInto(OpenTile& parent, const OpenTile& tile)
{
    const std::uint32_t firstCell = parent.cells;
    addShares(parent, std::span(tile.shares).first(tile.used), firstCell, 1);
    endHalf();
    for (std::size_t cell = 0; cell < tileCells / 2; ++cell)
        parent.broken[firstCell + cell] = tile.broken[2 * cell] || tile.broken[2 * cell + 1];
    parent.cells += tileCells / 2;
}

std::uint32_t TileBuilder::leaderAmong(std::span<const CellShare> shares)
{
    makeRoom(m_contest, shares.size());
    Share* end = m_contest.data();
    for (const CellShare& share : shares) {
        *end = {share.function, m_functions[share.function].group, share.time};
        end += end->group != indexOf(Group::Idle);
    }
    return leadingShare({m_contest.data(), end}).function;
}

void TileBuilder::store(const OpenTile& tile)
{
    const std::size_t first = m_runs.size();
    m_runs.resize(first + tileCells);
    std::uint64_t* runs = m_runs.data() + first;
    std::size_t count = 0;
    std::uint64_t last = UINT64_MAX;
    const std::uint32_t* groupBits = m_groupBits.data();
    const CellShare* share = tile.shares.data();
    const CellShare* const end = share + tile.used;
    for (std::uint32_t cell = 0; cell < tileCells; ++cell) {
        const CellShare* const start = share;
        std::uint64_t busy = 0;
        std::uint64_t longest = 0;
        std::uint32_t function = 0;
        std::uint32_t groups = 0;
        do {
            const std::uint32_t bit = groupBits[share->function];
            const std::uint64_t time = share->time & maskOf(bit != 0);
            function = choose(time > longest, share->function, function);
            longest = std::max(time, longest);
            busy += time;
            groups |= bit;
        } while (++share != end && share->cell == cell);
        // The longest function leads if it has most of the time, or if there is no other group.
        if ((groups & (groups - 1)) != 0 && longest * 2 < busy)
            function = leaderAmong({start, share});
        const TileRun run{1, (busy * busySteps + (std::uint64_t{1} << tile.level) - 1) >> tile.level,
                          !tile.broken[cell], function};
        const std::uint64_t packed = run.packed();
        const bool same = last >> tileShift == packed >> tileShift;
        last = choose(same, last + 1, packed);
        count += !same;
        runs[count - 1] = last;
    }
    m_runs.resize(first + count);
    m_stored.push_back({tileKey(tile.level, tile.index), first, count});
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
