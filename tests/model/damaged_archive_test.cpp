// Archives with missing, cut and garbled files open as far as they can, or are refused with a reason.
#include "model/export/table_writer.h"
#include "model/query/details.h"
#include "model/query/timeline.h"
#include "tests/model/random_trace.h"
#include "tests/support/compare.h"
#include "tests/support/refusal.h"
#include "tests/support/small_trace.h"
#include "tests/support/suite.h"

namespace warpline::test {
namespace {

/// Runs every report and the timeline's queries, and tells whether their answers make sense.
bool answersSensibly(const Trace& trace)
{
    const Definitions& definitions = trace.definitions();
    const Scope scope{definitions.wholeRange()};
    bool sensible = definitions.duration.count() >= 0 && queryOverview(trace, 50).size() == 50;
    for (const Report& report : allReports())
        reportText(trace, report.name);
    queryMessageLines(trace, {scope, 10, 10});
    for (const LocationId location : matchingLocations(definitions, {})) {
        for (std::uint32_t number = 0; number < definitions[location].lanes; ++number) {
            const LaneId lane{location, number};
            const auto pictures = queryRows(trace, {scope.range, 50, {{lane}}});
            for (const Run& run : pictures.at(0).runs)
                sensible = sensible && run.x + run.width <= 50 && definitions.functions.at(indexOf(run.function)).used;
            if (const auto call = queryCallAt(trace, lane, scope.range.to / 2, scope.range.to)) {
                const Call shown = queryCallDetails(trace, call->id).call;
                sensible = sensible && shown.start <= shown.end && shown.end <= definitions.duration;
            }
        }
    }
    return sensible;
}

} // namespace

class DamagedArchiveTest : public QObject {
    Q_OBJECT

    /// With an empty cache, because a file that is rewritten at once may keep its size and time.
    Trace openAfresh() const
    {
        const ScratchCache cache;
        return Trace::open(m_run / "traces.otf2");
    }

    ScratchFolder m_folder;
    std::filesystem::path m_run = m_folder / "run";

private slots:
    void init()
    {
        std::filesystem::remove_all(m_run);
        writeRandomTrace(m_run, 4, 60);
    }

    void whatIsNoTraceIsRefusedByName()
    {
        std::filesystem::create_directory(m_folder / "nothing");
        setContent(m_folder / "notes.txt", "Not a trace.");
        setContent(m_folder / "empty.otf2", "");
        for (const char* name : {"absent", "nothing", "notes.txt", "empty.otf2"})
            VERIFY_CONTAINS(refusalToOpen(m_folder / name), name);
        std::filesystem::remove(m_run / "traces.def");
        VERIFY_CONTAINS(refusalToOpen(m_run), "traces.def");
    }

    void anAnchorMayHaveAnyName()
    {
        const std::string expected = functionsText(openAfresh());
        for (const std::string ending : {"", ".def", ".otf2"})
            std::filesystem::rename(m_run / ("traces" + ending), m_run / ("my run.1" + ending));
        COMPARE_TEXT(functionsText(Trace::open(m_run / "my run.1.otf2")), expected);
        COMPARE_TEXT(functionsText(Trace::open(m_run)), expected);
    }

    void missingEventFilesLeaveTheirLocationsEmpty()
    {
        std::filesystem::remove(m_run / "traces/1.evt");
        const Trace partial = openAfresh();
        COMPARE_TEXT(problemsText(partial), "missing-event-file 1");
        QCOMPARE(partial.definitions()[LocationId{1}].events, 0);
        QVERIFY(partial.definitions()[LocationId{0}].events > 0);

        std::filesystem::remove_all(m_run / "traces");
        const Trace bare = openAfresh();
        VERIFY_CONTAINS(problemsText(bare), "missing-event-file");
        QCOMPARE(bare.definitions().events, 0);
        QVERIFY(answersSensibly(bare));
    }

    void aCutEventFileKeepsTheEventsBeforeTheCut()
    {
        const auto file = m_run / "traces/0.evt";
        const std::string whole = contentOf(file);
        const std::uint64_t all = openAfresh().definitions().events;
        std::uint64_t kept = 0;
        for (std::size_t size = 0; size + 2 < whole.size(); size += size < 40 ? 1 : 23) {
            setContent(file, whole.substr(0, size));
            const Trace trace = openAfresh();
            VERIFY_CONTAINS(problemsText(trace), "-event-file 1");
            COMPARE_IN(size, answersSensibly(trace), true);
            QVERIFY(trace.definitions().events >= kept);
            kept = trace.definitions().events;
        }
        QVERIFY(kept <= all && kept + 12 > all);
    }

    void garbledEventsNeverStopATraceFromOpening()
    {
        std::mt19937 random(1);
        for (int round = 0; round < 300; ++round) {
            const auto file = m_run / fmt::format("traces/{}.evt", round % 8);
            const std::string whole = contentOf(file);
            std::string garbled = whole;
            for (int count = 1 + round % 5; count > 0; --count)
                garbled[random() % garbled.size()] = static_cast<char>(round % 3 == 0 ? 0xff : random());
            setContent(file, garbled);
            COMPARE_IN(round, answersSensibly(openAfresh()), true);
            setContent(file, whole);
        }
    }

    void damagedDefinitionsOpenOrAreRefusedByName()
    {
        std::mt19937 random(2);
        for (const char* name : {"traces.def", "traces.otf2", "traces/0.def"}) {
            const std::string whole = contentOf(m_run / name);
            for (int round = 0; round < 120; ++round) {
                std::string damaged = whole;
                if (round % 3 == 0)
                    damaged.resize(random() % whole.size());
                else
                    damaged[random() % whole.size()] = static_cast<char>(round % 3 == 1 ? 0xff : random());
                setContent(m_run / name, damaged);
                try {
                    COMPARE_IN(fmt::format("{} {}", name, round), answersSensibly(openAfresh()), true);
                } catch (const Error& error) {
                    VERIFY_CONTAINS(error.what(), m_run.string());
                }
            }
            setContent(m_run / name, whole);
        }
    }
};

WARPLINE_SUITE(damaged_archive, DamagedArchiveTest)

} // namespace warpline::test

#include "damaged_archive_test.moc"
