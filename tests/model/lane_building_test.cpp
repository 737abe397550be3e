// What is stored for a lane, against brute force, where its functions are few, many, or both in turn.
#include "model/index/lane.h"
#include "model/index/tiles.h"
#include "model/query/functions.h"
#include "tests/support/compare.h"
#include "tests/support/small_trace.h"
#include "tests/support/suite.h"

#include <random>

namespace warpline::test {

/// From `start` until the next one's. Region 0 stands for an empty stack; every third is MPI's.
struct TopStretch {
    std::uint64_t start;
    std::uint32_t region;
};

/// Phases of 4, 40, 60 and 3,000 functions; some of them are crowded into a few nanoseconds.
std::vector<TopStretch> writePhasedLane(SmallTrace& small, unsigned seed)
{
    std::mt19937 random(seed);
    std::vector<OTF2_RegionRef> references;
    for (int region = 0; region <= 3000; ++region) {
        const OTF2_Paradigm paradigm = region % 3 == 0 ? OTF2_PARADIGM_MPI : OTF2_PARADIGM_USER;
        references.push_back(small.writer().region(std::to_string(region), paradigm));
    }
    std::vector<TopStretch> stretches;
    std::vector<std::uint32_t> stack{0};
    std::uint64_t now = 0;
    for (int phase = 0; phase < 12; ++phase) {
        const std::uint32_t functions = std::array{4, 4, 4, 40, 60, 3000}[random() % 6];
        const std::uint32_t gap = std::array{0, 3, 200, 200}[random() % 4];
        for (std::uint32_t left = 3000 + random() % 30'000; left > 0 || (phase == 11 && stack.size() > 1);) {
            left -= left > 0;
            if (left > 0 && random() % 8 + 1 >= stack.size()) {
                stack.push_back(1 + random() % functions);
                OTF2_EvtWriter_Enter(small.events(0), nullptr, now, references[stack.back()]);
            } else if (stack.size() > 1) {
                OTF2_EvtWriter_Leave(small.events(0), nullptr, now, references[stack.back()]);
                stack.pop_back();
            } else {
                continue;
            }
            stretches.push_back({now, stack.back()});
            now += gap == 0 ? random() % 50 == 0 : random() % 5000 == 0 ? 100'000 : random() % gap;
        }
    }
    return stretches;
}

struct TrueCell {
    std::map<std::uint32_t, std::uint64_t> regions;
    std::array<std::uint64_t, 2> groups{}; ///< The application's, and MPI's.
    bool broken = false;

    bool isLedBy(std::uint32_t leader) const
    {
        const bool mpi = leader % 3 == 0;
        return regions.contains(leader) && groups[mpi] >= groups[!mpi]
            && std::ranges::none_of(regions, [&](const auto& other) {
                   return (other.first % 3 == 0) == mpi && other.second > regions.at(leader);
               });
    }
};

TrueCell trueCellOf(const std::vector<TopStretch>& stretches, std::uint64_t from, std::uint64_t to)
{
    TrueCell cell;
    auto stretch = std::ranges::lower_bound(stretches, from, {}, &TopStretch::start);
    cell.broken = stretch != stretches.end() && stretch->start < to;
    for (stretch -= stretch != stretches.begin(); stretch + 1 < stretches.end() && stretch->start < to; ++stretch) {
        const std::uint64_t time = std::min(stretch[1].start, to) - std::max(stretch->start, from);
        if (stretch->region != 0 && time > 0) {
            cell.regions[stretch->region] += time;
            cell.groups[stretch->region % 3 == 0] += time;
        }
    }
    return cell;
}

class LaneBuildingTest : public QObject {
    Q_OBJECT

    static void checkTile(const Trace& trace, const std::vector<TopStretch>& stretches, const TileStore& store,
                          const TileRow& tile)
    {
        const Lane lane(trace.index(), {LocationId{0}});
        const unsigned level = levelOfTile(tile.key);
        std::uint64_t cell = (tile.key - tileKey(level, 0)) * tileCells;
        for (std::uint64_t i = tile.firstRun; i < tile.firstRun + tile.runs; ++i) {
            const TileRun run = TileRun::unpack(trace.index().read(store.runs)[i]);
            for (const std::uint64_t end = cell + run.cells; cell < end; ++cell) {
                const TrueCell truth = trueCellOf(stretches, cell << level, (cell + 1) << level);
                const std::uint64_t busy = truth.groups[0] + truth.groups[1];
                COMPARE_IN(cell, run.busy, (busy * busySteps + (std::uint64_t{1} << level) - 1) >> level);
                COMPARE_IN(cell, run.unbroken, !truth.broken);
                QVERIFY(busy == 0
                        || truth.isLedBy(std::stoi(trace.definitions()[lane.functions[run.function].id].name)));
            }
        }
        QCOMPARE(cell % tileCells, 0);
    }

private slots:
    void everyStoredCellHasItsTrueLeaderAndLoad()
    {
        for (unsigned seed = 1; seed <= 3; ++seed) {
            SmallTrace small;
            const std::vector<TopStretch> stretches = writePhasedLane(small, seed);
            const Trace trace = small.open();
            const LaneLayout& layout = trace.index()[LaneId{LocationId{0}}];
            QVERIFY(layout.coarse.tiles.size + layout.fine.tiles.size > 50);
            for (const TileStore& store : {layout.coarse, layout.fine}) {
                trace.index().read(store.tiles).scan([&](std::uint64_t /*number*/, const TileRow& tile) {
                    if (!QTest::currentTestFailed())
                        checkTile(trace, stretches, store, tile);
                });
            }
            const OverviewLayout& overview = trace.index().overview();
            const ColumnReader inMpi = trace.index().read(overview.groups[indexOf(Group::Mpi)]);
            for (std::uint64_t cell = 0; cell < inMpi.size(); ++cell) {
                const TrueCell expected = trueCellOf(stretches, cell << overview.shift, (cell + 1) << overview.shift);
                COMPARE_IN(cell, inMpi[cell], expected.groups[1]);
            }
        }
    }

    void strayAndSkippedLeavesAreToldApartOnADeepStack()
    {
        SmallTrace small;
        small.calls(0, "0+main 0+gone 0-gone 1+outer");
        for (int depth = 0; depth < 10'000; ++depth)
            small.calls(0, "2+deep 2-gone");
        small.calls(0, "5-outer 6+gone 7-deep 7+deep 8-gone 9-outer 10-main");
        const Trace trace = small.open();
        COMPARE_TEXT(problemsText(trace), "stray-leave 10002, skipped-leave 2");
        COMPARE_TEXT(functionsText(trace), "deep 10001 4 4, gone 2 2 1, main 1 10 4, outer 1 4 1");
    }
};

WARPLINE_SUITE(lane_building, LaneBuildingTest)

} // namespace warpline::test

#include "lane_building_test.moc"
