// The life of an index file: built once, rebuilt when stale or damaged, never left half-written.
#include "model/index/storage/mapping.h"
#include "model/query/functions.h"
#include "model/query/timeline.h"
#include "model/report/report.h"
#include "tests/model/random_trace.h"
#include "tests/support/compare.h"
#include "tests/support/refusal.h"
#include "tests/support/small_trace.h"
#include "tests/support/suite.h"

#include <QScopeGuard>

#include <future>

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace warpline::test {
namespace {

std::string allReportsText(const Trace& trace)
{
    std::string text;
    for (const Report& report : allReports())
        text += reportText(trace, report.name);
    return text;
}

bool openingBuildsAnIndex(const std::filesystem::path& path)
{
    bool built = false;
    Trace::open(path, {.progress = [&](double) { built = true; }});
    return built;
}

} // namespace

class CacheTest : public QObject {
    Q_OBJECT

    ScratchFolder m_folder;
    std::filesystem::path m_run = m_folder / "run";
    std::string m_expected;

private slots:
    void initTestCase()
    {
        writeRandomTrace(m_run, 1, 400);
        m_expected = allReportsText(Trace::open(m_run));
    }

    void aTraceIsIndexedOnceAndNeverWrittenTo()
    {
        const ScratchCache cache;
        const auto before = filesUnder(m_run);
        std::vector<double> progress;
        Trace::open(m_run, {.progress = [&](double fraction) { progress.push_back(fraction); }});
        QVERIFY(!progress.empty() && std::ranges::is_sorted(progress));
        QVERIFY(progress.front() >= 0 && progress.back() <= 1);
        QVERIFY(!openingBuildsAnIndex(m_run / "traces.otf2"));
        QCOMPARE(filesUnder(cache.path()).size(), 1);
        QCOMPARE(filesUnder(m_run), before);
    }

    void aChangedTraceIsIndexedAgain()
    {
        SmallTrace small(2);
        COMPARE_TEXT(functionsText(small.calls(0, "0+a 10-a").calls(1, "0+b 5-b").open()), "a 1 10 10, b 1 5 5");
        std::filesystem::remove(small.anchor().parent_path() / "traces/1.evt");
        COMPARE_TEXT(functionsText(small.open()), "a 1 10 10");
    }

    void aTraceThatChangesWhileItIsReadIsRefused()
    {
        const ScratchCache cache;
        SmallTrace small;
        const std::filesystem::path anchor = small.calls(0, "0+a 10-a").anchor();
        const std::filesystem::path events = anchor.parent_path() / "traces/0.evt";
        const auto append = [&](double) { std::ofstream(events, std::ios::app) << '\n'; };
        QVERIFY_THROWS_EXCEPTION(Error, Trace::open(anchor, {append}));
        QVERIFY(filesUnder(cache.path()).empty());
    }

    void anOpenTraceKeepsItsFiguresWhenItsFilesChange()
    {
        SmallTrace small;
        const Trace trace = small.calls(0, "0+a 10-a").open();
        std::filesystem::resize_file(small.anchor().parent_path() / "traces/0.evt", 3);
        COMPARE_TEXT(functionsText(trace), "a 1 10 10");
    }

    void anIndexThatIsCutWhileMappedEndsInAnErrorAndNoCrash()
    {
        const ScratchFolder folder;
        setContent(folder / "index", "content");
        const Mapping mapping(File(folder / "index", O_RDONLY));
        std::filesystem::resize_file(folder / "index", 0);
        const pid_t child = ::fork();
        if (child == 0)
            ::_exit(static_cast<int>(mapping.bytes().front()));
        int status = 0;
        QCOMPARE(::waitpid(child, &status, 0), child);
        QVERIFY(WIFEXITED(status) && WEXITSTATUS(status) == 2);
    }

    void aFullCacheDropsTheLeastRecentlyUsedIndexAndNothingElse()
    {
        const ScratchCache cache;
        std::array<SmallTrace, 3> traces;
        for (SmallTrace& trace : traces)
            trace.calls(0, "0+a 10-a");
        traces[0].open();
        traces[1].open();
        const auto indexes = filesUnder(cache.path());
        for (const auto& index : indexes)
            last_write_time(index, last_write_time(index) - std::chrono::minutes{1});
        traces[0].open();
        setContent(cache / "notes.txt", std::string(100000, 'x'));

        qputenv("WARPLINE_CACHE_GB", QByteArray::number(2.5e-9 * file_size(indexes.at(0))));
        const auto restore = qScopeGuard([] { qunsetenv("WARPLINE_CACHE_GB"); });
        traces[2].open();
        QVERIFY(exists(cache / "notes.txt"));
        QVERIFY(!openingBuildsAnIndex(traces[0].anchor()));
        QVERIFY(!openingBuildsAnIndex(traces[2].anchor()));
        QVERIFY(openingBuildsAnIndex(traces[1].anchor()));
    }

    void anUnwritableCacheSaysWhatToSet()
    {
        const ScratchCache cache;
        setContent(cache / "file", "");
        qputenv("WARPLINE_CACHE_DIR", (cache / "file/below").c_str());
        VERIFY_CONTAINS(refusalToOpen(m_run), "WARPLINE_CACHE_DIR");
    }

    void aDamagedIndexIsRebuiltAndNeverBelieved()
    {
        const ScratchCache cache;
        Trace::open(m_run);
        const auto file = filesUnder(cache.path()).at(0);
        const std::string whole = contentOf(file);
        for (std::size_t step = 0; step < 80; ++step) {
            const std::size_t at = whole.size() * step / 80;
            std::string damaged = step % 8 == 1 ? whole.substr(0, at + 1) : whole;
            damaged[at] ^= 0x10;
            setContent(file, damaged);
            const Trace trace = Trace::open(m_run);
            try {
                COMPARE_IN(at, allReportsText(trace), m_expected);
            } catch (const DamagedIndex&) {
                COMPARE_IN(at, allReportsText(Trace::open(m_run)), m_expected);
            }
        }
    }

    void theCacheMayBeDeletedWhileATraceIsOpen()
    {
        const ScratchCache cache;
        const Trace trace = Trace::open(m_run);
        std::filesystem::remove_all(cache.path());
        COMPARE_TEXT(allReportsText(trace), m_expected);
        QVERIFY(openingBuildsAnIndex(m_run));
    }

    void simultaneousOpensShareOneIndex()
    {
        const ScratchCache cache;
        std::array<std::future<std::string>, 4> results;
        for (auto& result : results)
            result = std::async(std::launch::async, [&] { return allReportsText(Trace::open(m_run)); });
        for (auto& result : results)
            COMPARE_TEXT(result.get(), m_expected);
        QCOMPARE(filesUnder(cache.path()).size(), 1);
    }

    void aCancelledOpenLeavesNothingBehind()
    {
        const ScratchCache cache;
        std::stop_source source;
        const OpenOptions options{[&](double) { source.request_stop(); }, source.get_token()};
        QVERIFY_THROWS_EXCEPTION(Cancelled, Trace::open(m_run, options));
        QVERIFY(filesUnder(cache.path()).empty());
        COMPARE_TEXT(allReportsText(Trace::open(m_run)), m_expected);
    }

    void everyReportAndTheTimelineCanBeCancelled()
    {
        const Trace trace = Trace::open(m_run);
        const Scope scope{trace.definitions().wholeRange()};
        std::stop_source source;
        source.request_stop();
        const RowSink ignore = [](CellRow) {};
        for (const Report& report : allReports())
            QVERIFY_THROWS_EXCEPTION(Cancelled, report.produce(trace, scope, ignore, source.get_token()));
        const RowsQuery rows{scope.range, 100, {{LaneId{LocationId{0}}}}};
        QVERIFY_THROWS_EXCEPTION(Cancelled, queryRows(trace, rows, source.get_token()));
    }
};

WARPLINE_SUITE(cache, CacheTest)

} // namespace warpline::test

#include "cache_test.moc"
