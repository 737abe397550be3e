// Where `warpline record` writes, and what it leaves alone.
#include "tests/collector/recording_fixture.h"
#include "tests/support/suite.h"

#include <QTest>

namespace warpline::test {

class RecordFolderTest : public QObject {
    Q_OBJECT

private slots:
    void defaultFoldersAreNumberedAndNamedAfterTheProgram()
    {
        RecordingFixture fixture;
        for (const std::string name : {"launch_probe-trace-1", "launch_probe-trace-2"}) {
            const auto outcome = fixture.run({warplineProgram(), "record", "--", testProgram("launch_probe")});
            QVERIFY2(outcome.err.endsWith(("Open it with: warpline " + name + "\n").c_str()), qPrintable(outcome.err));
            QVERIFY(exists(fixture.scratch() / name / "traces.otf2"));
            QVERIFY(!exists(fixture.scratch() / name / "journals"));
        }
    }

    void recordingIsNotReplacedWithoutForce()
    {
        RecordingFixture fixture;
        fixture.record({testProgram("launch_probe")});
        const auto outcome = fixture.record({"echo", "ran"});
        QCOMPARE(outcome.status, 2);
        QCOMPARE(outcome.out, "");
        QVERIFY(outcome.err.contains("--force"));
        QVERIFY(!rowWhere(fixture.report("functions"), "name", "solve_step").isEmpty());
    }

    void forceReplacesOnlyTheRecording()
    {
        RecordingFixture fixture;
        fixture.record({testProgram("launch_probe")}, {"--keep-journals"});
        QVERIFY(exists(fixture.folder() / "journals"));
        setContent(fixture.folder() / "traces.txt", "mine");
        create_directories(fixture.folder() / ".unfinished-12" / "traces");
        create_directories(fixture.folder() / ".unfinished-notes");
        QCOMPARE(fixture.record({"true"}, {"--force"}).status, 0);
        QVERIFY(!exists(fixture.folder() / ".unfinished-12"));
        QVERIFY(exists(fixture.folder() / ".unfinished-notes"));
        QCOMPARE(fixture.archiveFaults(), "");
        QVERIFY(rowWhere(fixture.report("functions"), "name", "solve_step").isEmpty());
        QCOMPARE(contentOf(fixture.folder() / "traces.txt"), "mine");
    }

    void forceSparesForeignFoldersWithOurNames()
    {
        for (const char* name : {"journals", "traces"}) {
            RecordingFixture fixture;
            create_directories(fixture.folder() / name);
            setContent(fixture.folder() / name / "notes.txt", "mine");
            QCOMPARE(fixture.record({"true"}, {"--force"}).status, 2);
            QCOMPARE(contentOf(fixture.folder() / name / "notes.txt"), "mine");
        }
    }

    void forceSparesARecordingInProgress()
    {
        RecordingFixture fixture;
        const auto outcome = fixture.record(QStringList{"env", "-i"} + fixture.recordCommand({"true"}, {"--force"}));
        QCOMPARE(outcome.status, 2);
        QVERIFY2(outcome.err.contains("still being recorded"), qPrintable(outcome.err));
        QCOMPARE(fixture.archiveFaults(), "");
    }

    void commandThatCannotStartLeavesNoFolder()
    {
        RecordingFixture fixture;
        setContent(fixture.scratch() / "data", "");
        setContent(fixture.scratch() / "script", "#!/no/such/interpreter\n");
        permissions(fixture.scratch() / "script", std::filesystem::perms::owner_all);
        const QMap<QString, int> statuses{{"no-such-program", 127}, {"./data", 126}, {"/", 126}, {"./script", 127}};
        for (const QString& program : statuses.keys()) {
            QCOMPARE(fixture.run({warplineProgram(), "record", "-o", "run/a/", "--", program}).status,
                     statuses[program]);
            QVERIFY(!exists(fixture.folder()));
        }
    }

    void mistypedCommandDoesNotCostTheOldRecording()
    {
        RecordingFixture fixture;
        fixture.record({"true"});
        QCOMPARE(fixture.record({"no-such-program"}, {"--force"}).status, 127);
        QCOMPARE(fixture.archiveFaults(), "");
    }

    void failedConversionKeepsTheJournalsAndTheStatus()
    {
        RecordingFixture fixture;
        const auto outcome = fixture.record({"sh", "-c", "mkdir -p run/traces.def/a run/traces/a; exit 5"});
        QCOMPARE(outcome.status, 5);
        QVERIFY2(outcome.err.contains("still opens"), qPrintable(outcome.err));
        QVERIFY(fixture.info()["processes"].toInt() > 0);
    }

    void installationAndOutputMayHaveSeparatorsInTheirPaths()
    {
        RecordingFixture fixture;
        const std::filesystem::path root = fixture.scratch() / "a b:c";
        create_directories(root / "bin");
        create_directories(root / "lib");
        std::filesystem::copy(warplineProgram().toStdString(), root / "bin");
        std::filesystem::copy(WARPLINE_BINARY_DIR "/lib/warpline", root / "lib/warpline");
        for (const char* output : {"run", "d e:f,g"}) {
            const auto outcome = fixture.run({(root / "bin/warpline").c_str(), "record", "--quiet", "-o", output, "--",
                                              testProgram("launch_probe")});
            QCOMPARE(outcome.err, "");
            QVERIFY(fixture.run({warplineProgram(), "stats", output}).out.contains("solve_step"));
        }
        QVERIFY(exists(root / "lib/warpline/libwarpline-core.so"));
    }
};

WARPLINE_SUITE(record_folder, RecordFolderTest)

} // namespace warpline::test

#include "record_folder_test.moc"
