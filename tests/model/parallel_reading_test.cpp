// One heavy location gives the same index on several cores as on one, however its file is cut or garbled.
#include "model/import/otf2/library_events.h"
#include "model/index/lane.h"
#include "tests/support/compare.h"
#include "tests/support/small_trace.h"
#include "tests/support/suite.h"

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <random>

namespace warpline::test {
namespace {

constexpr std::size_t heavyChunkBytes = 256 << 10;

/// Calls, attributes, messages, collectives and samples, through a region table and drifting clock offsets.
void writeHeavyLocation(SmallTrace& small)
{
    std::mt19937 random(1);
    Otf2Writer& writer = small.writer();
    std::vector<std::uint64_t> regions(70);
    for (std::size_t i = 0; i < regions.size(); ++i)
        regions[regions.size() - 1 - i] = writer.region(fmt::format("f{}", i));
    const std::unique_ptr<OTF2_IdMap, decltype(&OTF2_IdMap_Free)> map(
        OTF2_IdMap_CreateFromUint64Array(regions.size(), regions.data(), false), &OTF2_IdMap_Free);
    OTF2_DefWriter_WriteMappingTable(writer.localDefinitions(0), OTF2_MAPPING_REGION, map.get());
    for (std::uint64_t time = 1000; time < 9'000'000; time += 400'000)
        OTF2_DefWriter_WriteClockOffset(writer.localDefinitions(0), time, static_cast<int>(random() % 9000), 0);

    const std::unique_ptr<OTF2_AttributeList, decltype(&OTF2_AttributeList_Delete)> attributes(
        OTF2_AttributeList_New(), &OTF2_AttributeList_Delete);
    const OTF2_AttributeRef size = writer.attribute("size", OTF2_TYPE_UINT64);
    const OTF2_MetricRef power = writer.counter("power", "W", OTF2_METRIC_ABSOLUTE_POINT);
    OTF2_EvtWriter* out = small.events(0);
    std::vector<OTF2_RegionRef> stack;
    for (OTF2_TimeStamp now = 0; now < 8'800'000; now += random() % 4 == 0 ? 0 : random() % 100) {
        const std::uint32_t step = random() % 16;
        if (step == 0) {
            OTF2_EvtWriter_MpiSend(out, nullptr, now, 0, 0, 1, random() % 1000);
            OTF2_EvtWriter_MpiRecv(out, nullptr, now, 0, 0, 1, 0);
        } else if (step == 1) {
            const OTF2_Type type = OTF2_TYPE_UINT64;
            const OTF2_MetricValue value{.unsigned_int = random()};
            OTF2_EvtWriter_Metric(out, nullptr, now, power, 1, &type, &value);
        } else if (step == 2) {
            OTF2_EvtWriter_MpiCollectiveBegin(out, nullptr, now);
            OTF2_EvtWriter_MpiCollectiveEnd(out, nullptr, now, OTF2_COLLECTIVE_OP_BARRIER, 0, 0, 0, 0);
            // Last at its time: libotf2 would correct that time anew, on the interval where the flush stops.
            OTF2_EvtWriter_BufferFlush(out, nullptr, now, now + 5000);
            ++now;
        } else if (random() % 12 >= stack.size()) {
            if (step == 3)
                OTF2_AttributeList_AddUint64(attributes.get(), size, random());
            OTF2_EvtWriter_Enter(out, attributes.get(), now, stack.emplace_back(random() % (1 + now / 90'000)));
        } else {
            OTF2_EvtWriter_Leave(out, nullptr, now, stack.back());
            stack.pop_back();
        }
    }
}

/// By name: each of the location's columns, and its problems.
std::map<std::string, std::vector<std::uint64_t>> indexedOnThreads(const std::filesystem::path& anchor, int threads)
{
    const ScratchCache cache;
    const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, threads);
    const Trace trace = tbb::task_arena(threads).execute([&] { return Trace::open(anchor); });
    const Index& index = trace.index();
    std::map<std::string, std::vector<std::uint64_t>> parts{{"events", {trace.definitions().events}}};
    const auto addColumn = [&](const char* name, Column column) {
        const ColumnReader reader = index.read(column);
        Block block;
        for (std::uint64_t i = 0; i < blocksOf(column.size); ++i)
            std::copy_n(block.begin(), reader.readBlock(i, block), std::back_inserter(parts[name]));
    };
    const auto addTable = [&](const char* name, auto table) {
        for (const SectionId column : index.sections().values<SectionId>(table.columns))
            addColumn(name, {table.size, column});
    };
    const LaneLayout& lane = index[LaneId{LocationId{0}}];
    addColumn("times", lane.times);
    addColumn("codes", lane.codes);
    addColumn("depths", lane.lowestDepths.levels);
    addColumn("coarse tiles", lane.coarse.runs);
    addColumn("fine tiles", lane.fine.runs);
    addTable("checkpoints", lane.checkpoints);
    addTable("totals", lane.totals);
    const LocationLayout& location = index[LocationId{0}];
    addTable("messages", location.messages.rows);
    addTable("collectives", location.collectives);
    addTable("facts", location.facts);
    for (const SeriesLayout& series : index.sections().values<SeriesLayout>(location.series))
        addTable("samples", series.samples);
    for (const Column group : index.overview().groups)
        addColumn("overview", group);
    for (const Problem& problem : trace.definitions().problems)
        parts[problem.example].push_back(problem.count);
    return parts;
}

} // namespace

class ParallelReadingTest : public QObject {
    Q_OBJECT

    void compareWith(const std::string& content, const std::string& context)
    {
        setContent(m_file, content);
        auto serial = indexedOnThreads(m_small.anchor(), 1);
        auto parallel = indexedOnThreads(m_small.anchor(), 4);
        for (const auto& [name, values] : serial)
            COMPARE_IN(fmt::format("{}: {}", context, name), parallel[name], values);
        COMPARE_IN(context, parallel.size(), serial.size());
    }

    SmallTrace m_small;
    std::filesystem::path m_file;
    std::string m_whole;

private slots:
    void initTestCase()
    {
        writeHeavyLocation(m_small);
        m_file = otf2::Archive(m_small.anchor()).file(0, ".evt");
        m_whole = contentOf(m_file);
        QVERIFY(m_whole.size() > 8 * heavyChunkBytes);
    }

    void aWholeFileGivesTheCallsThatTheLibraryReads()
    {
        std::vector<std::uint64_t> times;
        std::optional<std::uint64_t> zero;
        std::uint64_t now = 0;
        otf2::readLibraryEvents(otf2::Archive(m_small.anchor()), 0, [&](const otf2::Event& event) {
            zero = zero.value_or(event.time);
            now = std::max(now, event.time - *zero);
            if (event.record == otf2::Record::Enter || event.record == otf2::Record::Leave)
                times.push_back(now);
            return true;
        });
        std::vector<std::uint64_t> indexed = indexedOnThreads(m_small.anchor(), 4).at("times");
        QVERIFY(indexed.size() >= times.size() && indexed.size() <= times.size() + 12); // Open calls are closed.
        for (std::size_t i = 0; i < times.size(); ++i)
            COMPARE_IN(fmt::format("record {}", i), indexed[i], times[i]);
        compareWith(m_whole, "the whole file");
    }

    void aCutFileGivesTheSameIndex()
    {
        for (const std::size_t past : {0, 7, 18, 27, 28, 1001, 1002, 1003, 1004, 200'000})
            compareWith(m_whole.substr(0, 3 * heavyChunkBytes + past), fmt::format("cut at {}", past));
    }

    void aGarbledFileGivesTheSameIndex()
    {
        std::mt19937 random(2);
        for (int round = 0; round < 24 && !QTest::currentTestFailed(); ++round) {
            std::string garbled = round % 8 == 0 ? m_whole : m_whole.substr(0, 4 * heavyChunkBytes + 5000);
            for (int count = 1 + round; count > 0; --count) {
                // Half of them near a chunk's header, or in the padding before it.
                const std::size_t edge = (1 + random() % 3) * heavyChunkBytes - 20 + random() % 60;
                const std::size_t place = random() % 2 == 0 ? edge : random() % garbled.size();
                garbled[place] = static_cast<char>(std::array<std::uint64_t, 4>{0xff, 5, 2, random()}[random() % 4]);
            }
            compareWith(garbled, fmt::format("round {}", round));
        }
    }
};

WARPLINE_SUITE(parallel_reading, ParallelReadingTest)

} // namespace warpline::test

#include "parallel_reading_test.moc"
