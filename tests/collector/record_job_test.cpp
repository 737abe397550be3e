// `warpline record` around a launcher and behind one. Other hosts are played by an agent that runs its command here.
#include "tests/collector/recording_fixture.h"
#include "tests/support/suite.h"

#include <QFile>
#include <QStandardPaths>
#include <QTest>

namespace warpline::test {

class RecordJobTest : public QObject {
    Q_OBJECT

    static QString mpi()
    {
        QFETCH_GLOBAL(QString, mpi);
        return mpi;
    }

    static QStringList launcher(int ranks) { return {"mpirun." + mpi(), "-n", QString::number(ranks)}; }
    static QString ranksProgram() { return testProgram("launch_ranks_" + mpi()); }

    static void writeScript(const std::filesystem::path& file, const QString& body)
    {
        setContent(file, "#!/bin/sh\n" + body.toStdString());
        permissions(file, std::filesystem::perms::owner_all);
    }

    /// A launcher that takes a loopback address for another host, and starts its daemon there as ssh would.
    static QStringList remoteLauncher(const RecordingFixture& fixture)
    {
        const QString agent = (fixture.scratch() / "agent").c_str();
        writeScript(agent.toStdString(), R"(while [ "$1" != 127.0.0.2 ]; do shift; done; shift
exec env -i PATH=/usr/bin:/bin THROUGH_AGENT=yes sh -c "$*")");
        if (mpi() == "openmpi")
            return launcher(1) + QStringList{"--mca", "plm_rsh_agent", agent, "--host", "127.0.0.2"};
        return launcher(1) + QStringList{"-launcher", "ssh",       "-launcher-exec", agent,
                                         "-hosts",    "127.0.0.2", "-localhost",     "127.0.0.1"};
    }

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<QString>("mpi");
        QTest::newRow("openmpi") << "openmpi";
        QTest::newRow("mpich") << "mpich";
    }

    void init()
    {
        if (!QFile::exists(ranksProgram()) || QStandardPaths::findExecutable(launcher(1).first()).isEmpty())
            QSKIP("This MPI is not installed");
    }

    void folderIsNamedAfterTheApplicationBehindALauncher()
    {
        RecordingFixture fixture;
        const auto outcome
            = fixture.run(QStringList{warplineProgram(), "record", "--"} + launcher(2) << ranksProgram());
        QCOMPARE(outcome.status, 0);
        QVERIFY(exists(fixture.scratch() / ("launch_ranks_" + mpi() + "-trace-1/traces.otf2").toStdString()));
    }

    void ranksShareOneArchiveAndForceOnce()
    {
        RecordingFixture fixture;
        fixture.record({"true"});
        const auto outcome = fixture.run(launcher(3) + fixture.recordCommand({ranksProgram()}, {"--force"}));
        QVERIFY2(outcome.status == 0 && outcome.err.count("Open it with") == 1, qPrintable(outcome.err));
        QCOMPARE(fixture.archiveFaults(), "");
        QCOMPARE(fixture.info()["processes"].toInt(), 3);
        QVERIFY(!exists(fixture.folder() / "journals"));
    }

    void ranksAgreeOnTheDefaultFolderEvenIfOneIsLate()
    {
        RecordingFixture fixture;
        const QStringList late{"sh", "-c", R"(sleep "$OMPI_COMM_WORLD_RANK$PMI_RANK"; exec "$@")", "sh"};
        const auto outcome = fixture.run(launcher(2) + late
                                         + QStringList{warplineProgram(), "record", "--", testProgram("launch_probe")});
        QVERIFY2(outcome.status == 0 && outcome.err.count("Open it with") == 1, qPrintable(outcome.err));
        std::filesystem::rename(fixture.scratch() / "launch_probe-trace-1", fixture.folder());
        QCOMPARE(rowWhere(fixture.report("functions"), "name", "solve_step")["calls"].toInt(), 2);
    }

    void anotherJobDoesNotJoin()
    {
        RecordingFixture fixture;
        const QStringList job = launcher(2) + fixture.recordCommand({"true"}, {"--keep-journals"});
        QCOMPARE(fixture.run(job).status, 0);
        QCOMPARE(fixture.run(job).status, 2);
    }

    void archiveIsWrittenWhenARankFails_data()
    {
        QTest::addColumn<QString>("failure");
        for (const char* failure : {"exit", "abort", "crash"})
            QTest::newRow(failure) << failure;
    }

    void archiveIsWrittenWhenARankFails()
    {
        QFETCH(const QString, failure);
        RecordingFixture fixture;
        // A launcher that aborts a job may not wait for the last rank's work, nor pass on what that prints.
        const QStringList logged{"sh", "-c", R"(exec "$@" 2>>log)", "sh"};
        QVERIFY(fixture.run(launcher(3) + logged + fixture.recordCommand({ranksProgram(), failure})).status > 0);
        QTRY_COMPARE_WITH_TIMEOUT(QString(contentOf(fixture.scratch() / "log").c_str()).count("Open it with"), 1,
                                  60'000);
        QCOMPARE(fixture.archiveFaults(), "");
        QCOMPARE(fixture.info()["processes"].toInt(), 3);
    }

    void settingsReachOtherHostsFromAScript_data()
    {
        QTest::addColumn<QString>("folder");
        QTest::addColumn<QString>("prelude");
        QTest::addColumn<QString>("inheritedList");
        QTest::newRow("option") << "a"
                                << ""
                                << "";
        QTest::newRow("option, space") << "a b"
                                       << ""
                                       << "";
        QTest::newRow("list") << "a"
                              << "export OMPI_MCA_mca_base_env_list=OWN=1;"
                              << "";
        QTest::newRow("list, space") << "a b"
                                     << ""
                                     << "OWN=1";
    }

    void settingsReachOtherHostsFromAScript()
    {
        QFETCH(const QString, folder);
        QFETCH(const QString, prelude);
        QFETCH(const QString, inheritedList);
        RecordingFixture fixture;
        if (!inheritedList.isEmpty())
            fixture.environment["OMPI_MCA_mca_base_env_list"] = inheritedList;
        QStringList command = QStringList{"sh", "-c", prelude + R"("$@"; exit)", "sh"} + remoteLauncher(fixture);
        if (mpi() == "mpich")
            command += {"-genv", "OWN", "1"};
        else if (prelude.isEmpty() && inheritedList.isEmpty())
            command += {"-x", "OWN=1"};
        command += {"sh", "-c", R"(echo $THROUGH_AGENT $OWN; exec "$0")", testProgram("launch_probe")};

        const auto outcome = fixture.run(
            QStringList{warplineProgram(), "record", "-o", folder, "--exclude", "*_halo", "--"} + command);
        QVERIFY2(outcome.out == "yes 1\n", qPrintable(outcome.out + outcome.err));
        std::filesystem::rename(fixture.scratch() / folder.toStdString(), fixture.folder());
        QVERIFY(!rowWhere(fixture.report("functions"), "name", "solve_step").isEmpty());
        QVERIFY(rowWhere(fixture.report("functions"), "name", "solve_halo").isEmpty());
    }

    void preloadGivenToTheLauncherIsAddedToOurs()
    {
        RecordingFixture fixture;
        const QStringList own{mpi() == "openmpi" ? "-x" : "-genv", "LD_PRELOAD=libm.so.6"};
        const QString out = fixture.record(remoteLauncher(fixture) + own + QStringList{"printenv", "LD_PRELOAD"}).out;
        QVERIFY2(out.contains("libwarpline-core.so") && out.endsWith(":libm.so.6\n"), qPrintable(out));
    }

    void ranksOfSlurmShareOneArchive()
    {
        RecordingFixture fixture;
        const QString srun = R"(export SLURM_JOB_ID=7 SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=4
for rank in 0 1 2 3; do SLURM_PROCID=$rank "$@" & done; wait)";
        const auto outcome
            = fixture.run(QStringList{"sh", "-c", srun, "sh"} + fixture.recordCommand({testProgram("launch_probe")}));
        QCOMPARE(outcome.err.count("Open it with"), 1);
        QCOMPARE(rowWhere(fixture.report("functions"), "name", "solve_step")["calls"].toInt(), 4);
    }
};

WARPLINE_SUITE(record_job, RecordJobTest)

} // namespace warpline::test

#include "record_job_test.moc"
