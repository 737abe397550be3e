// The options of `warpline record`, and its filter files.
#include "tests/collector/recording_fixture.h"
#include "tests/support/suite.h"

#include <QJsonDocument>
#include <QTest>

namespace warpline::test {

class RecordOptionsTest : public QObject {
    Q_OBJECT

    static QString regionBlock(const QString& rules)
    {
        return "SCOREP_REGION_NAMES_BEGIN\n" + rules + "\nSCOREP_REGION_NAMES_END\n";
    }

    static RunOutcome filtered(RecordingFixture& fixture, const QString& filter, const QStringList& command)
    {
        setContent(fixture.scratch() / "filter", filter.toStdString());
        return fixture.record(command, {"--filter", "filter", "--quiet"});
    }

private slots:
    void badOptionsAreRefusedBeforeTheProgramStarts()
    {
        RecordingFixture fixture;
        for (const QString options :
             {"--without gpu", "--filter missing", "--filter .", "--exclude ", "--throttle 5", "--throttle 0,1us",
              "--throttle 5,1us --no-throttle", "--max-size 500", "--max-size 0MB", "--max-size -1GB", "--delay 5",
              "--delay 9000000000s", "--duration 0", "--format json", "--list", "--unknown", "stray"}) {
            const auto outcome = fixture.record({"echo", "ran"}, options.split(' '));
            QVERIFY2(outcome.status == 2 && outcome.out.isEmpty() && !exists(fixture.folder()), qPrintable(options));
        }
        QCOMPARE(fixture.record({}).status, 2);
    }

    void optionsReachTheProgramAsVariables()
    {
        const QString options = "--without cuda,nvtx --without mpi --throttle 50,2us --max-size 1.5GiB --delay 10s "
                                "--duration 250ms --profiler-range";
        const QString script
            = "echo $WARPLINE_WITHOUT $WARPLINE_THROTTLE_CALLS $WARPLINE_THROTTLE_NS $WARPLINE_MAX_BYTES "
              "$((WARPLINE_TO_NS - WARPLINE_FROM_NS)) $WARPLINE_PROFILER_RANGE "
              "$(basename ${LD_PRELOAD%%:*}) $CUDA_INJECTION64_PATH $NVTX_INJECTION64_PATH";
        QCOMPARE(RecordingFixture().record({"sh", "-c", script}, options.split(' ')).out,
                 "cuda,nvtx,mpi 50 2000 1610612736 250000000 1 libwarpline-core.so\n");
    }

    void settingsLeftInTheEnvironmentAreNotTakenOver()
    {
        RecordingFixture fixture;
        fixture.environment["WARPLINE_MAX_BYTES"] = "1";
        QCOMPARE(fixture.record({"printenv", "WARPLINE_MAX_BYTES", "WARPLINE_THROTTLE_CALLS"}, {"--no-throttle"}).out,
                 "0\n");
    }

    void listNamesEveryInterface()
    {
        const QString out = RecordingFixture().run({warplineProgram(), "record", "--list", "--format", "json"}).out;
        const QJsonArray rows = QJsonDocument::fromJson(out.toUtf8()).array();
        for (const char* name : {"cuda", "mpi", "nvtx", "functions", "threads"}) {
            const QJsonObject row = rowWhere(rows, "interface", name);
            QVERIFY(row["available"].isBool());
            QVERIFY(!row["description"].toString().isEmpty() && !row["detail"].toString().isEmpty());
        }
    }

    void lastMatchingRuleDecides()
    {
        RecordingFixture fixture;
        setContent(fixture.scratch() / "filter", regionBlock("EXCLUDE *").toStdString());
        fixture.record({testProgram("launch_probe")},
                       {"--include", "solve_*", "--exclude", "*[,h]alo", "--filter", "filter"});
        const QJsonArray functions = fixture.report("functions");
        QVERIFY(!rowWhere(functions, "name", "solve_step").isEmpty());
        QVERIFY(rowWhere(functions, "name", "solve_halo").isEmpty());
        QVERIFY(rowWhere(functions, "name", "write_output").isEmpty());
    }

    void filterIsReadAsScorePReadsIt_data()
    {
        QTest::addColumn<QString>("filter");
        QTest::addColumn<QString>("rules");
        QTest::newRow("lists") << regionBlock("EXCLUDE a b\n\tc INCLUDE d") << "-a\n-b\n-c\n+d\n";
        QTest::newRow("mangled") << regionBlock("EXCLUDE MANGLED _Z1a DEMANGLED b MANGLED c INCLUDE d MANGLED e")
                                 << "<_Z1a\n-b\n<c\n+d\n>e\n";
        QTest::newRow("comments") << "# INCLUDE x\n" + regionBlock("EXCLUDE a # b\nc#d") << "-a\n-c\n";
        QTest::newRow("escapes") << regionBlock(R"(EXCLUDE int\ f(*) a\#1 \EXCLUDE)")
                                 << "-int\\ f(*)\n-a\\#1\n-\\EXCLUDE\n";
        QTest::newRow("windows") << QChar(0xFEFF) + regionBlock("EXCLUDE größe").replace("\n", "\r\n") << "-größe\n";
        QTest::newRow("pasted") << regionBlock("EXCLUDE\u00A0a\u00A0b") << "-a\n-b\n";
        QTest::newRow("two blocks") << regionBlock("EXCLUDE a") + regionBlock("INCLUDE b").trimmed() << "-a\n+b\n";
    }

    void filterIsReadAsScorePReadsIt()
    {
        QFETCH(const QString, filter);
        RecordingFixture fixture;
        const auto outcome = filtered(fixture, filter, {"sh", "-c", "cat \"$WARPLINE_FILTER\""});
        QCOMPARE(outcome.err, "");
        QTEST(outcome.out, "rules");
    }

    void blockOfFileNamesIsIgnoredWithAWarning()
    {
        RecordingFixture fixture;
        const auto outcome = filtered(fixture, "\nSCOREP_FILE_NAMES_BEGIN EXCLUDE * SCOREP_FILE_NAMES_END",
                                      {testProgram("launch_probe")});
        QVERIFY2(outcome.err.contains("filter, line 2") && outcome.err.contains("ignored"), qPrintable(outcome.err));
        QVERIFY(!rowWhere(fixture.report("functions"), "name", "solve_step").isEmpty());
    }

    void filterErrorNamesTheLine()
    {
        RecordingFixture fixture;
        for (const QString& filter :
             QStringList{"\nEXCLUDE a", regionBlock("exclude a"), "\nSCOREP_REGION_NAMES_END",
                         "\nSCOREP_REGION_NAMES_BEGIN\nEXCLUDE a", regionBlock(regionBlock(""))}) {
            const auto outcome = filtered(fixture, filter, {"true"});
            QVERIFY2(outcome.status == 2 && outcome.err.contains("filter, line 2:"), qPrintable(outcome.err));
        }
    }
};

WARPLINE_SUITE(record_options, RecordOptionsTest)

} // namespace warpline::test

#include "record_options_test.moc"
