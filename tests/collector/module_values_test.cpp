// Saving values in real programs, and comparing them through the command line.
#include "tests/collector/module_reports.h"

namespace warpline::test {

class SavedValuesTest : public QObject {
    Q_OBJECT

    struct Outcome {
        int status;
        QJsonObject result;

        QString first(const QStringList& fields) const { return columnsOf({result["first_divergence"]}, fields); }
    };

    static RunOutcome save(RecordingFixture& run, const QString& folder, const QStringList& command,
                           const QStringList& options = {"--values"})
    {
        return run.run(QStringList{warplineProgram(), "record", "--force", "-o", folder} + options + QStringList{"--"}
                       + command);
    }

    static Outcome compare(RecordingFixture& run, const QStringList& arguments)
    {
        const RunOutcome outcome = run.run(QStringList{warplineProgram(), "compare", "--format", "json"} + arguments);
        return {outcome.status, QJsonDocument::fromJson(outcome.out.toUtf8()).object()};
    }

    static QStringList heat(const QString& change)
    {
        return {"mpirun.openmpi",
                "--oversubscribe",
                "--allow-run-as-root",
                "--mca",
                "btl",
                "self,vader",
                "--mca",
                "oob_tcp_if_include",
                "lo",
                "-n",
                "3",
                testProgram("values-heat"),
                change};
    }

    static bool hasGpu()
    {
        return QFile::exists(testProgram("values-device"))
            && RecordingFixture().run({testProgram("values-device")}).status == 0;
    }

    const QString m_kinds = testProgram("values-kinds");

private slots:
    void findsWhatChangedInAnMpiSolver()
    {
        WARPLINE_NEEDS_PROGRAM("values-heat");
        RecordingFixture run;
        for (const QString change : {"base", "plant", "reverse"})
            QCOMPARE(save(run, change, heat(change)).status, 0);
        const Outcome planted = compare(run, {"base", "plant", "--values"});
        QCOMPARE(planted.status, 1);
        QCOMPARE(planted.first({"name", "occurrence", "rank", "element"}), "field 7 1 2");
        const QString words = run.run({warplineProgram(), "compare", "base", "plant", "--values"}).out;
        QVERIFY2(words.contains("heat.c:") && words.contains("MPI_Sendrecv"), qPrintable(words));

        const Outcome reversed = compare(run, {"base", "reverse", "--values"});
        QCOMPARE(reversed.status, 1);
        QCOMPARE(reversed.first({"name"}), "energy");
        QCOMPARE(compare(run, {"base", "reverse", "--values", "--rel", "1e-13"}).status, 0);
        QCOMPARE(compare(run, {"base", "plant", "--values", "--rel", "1e-13"}).status, 1);
    }

    void doesNothingOutsideARecordingOfValues()
    {
        RecordingFixture run;
        QCOMPARE(run.run({m_kinds, "unreadable"}).out, "5\n");
        QCOMPARE(save(run, "run", {m_kinds}).out, "5\n");
        QCOMPARE(run.archiveFaults(), "");
        QCOMPARE(sumOver(run.report("functions"), "warpline_check @kinds.c:"), 4);
        QVERIFY(exists(run.folder() / "values"));
        // The old values must not pass for those of the new run.
        QCOMPARE(save(run, "run", {m_kinds}, {}).status, 0);
        QVERIFY(!exists(run.folder() / "values"));
    }

    void fortranSavesWhatCDoes()
    {
        WARPLINE_NEEDS_PROGRAM("values-fortran");
        RecordingFixture run;
        QCOMPARE(run.run({testProgram("values-fortran")}).status, 0);
        save(run, "run", {testProgram("values-fortran")});
        save(run, "c", {m_kinds});
        save(run, "changed", {m_kinds, "changed"});
        QCOMPARE(sumOver(run.report("functions"), "warpline_check @kinds.f90:"), 4);
        QCOMPARE(compare(run, {"c", "run", "--values"}).status, 0);
        QCOMPARE(compare(run, {"run", "changed", "--values"}).first({"name", "element"}), "large 299999");
    }

    // Each released format has the files of values-kinds in stored/. Never replace one.
    void valuesOfAnEarlierReleaseAreReadWhole()
    {
        RecordingFixture run;
        save(run, "run", {m_kinds});
        const Outcome outcome = compare(run, {WARPLINE_STORED_VALUES "-version-1", "run", "--values"});
        QCOMPARE(outcome.status, 0);
        QCOMPARE(rowWhere(outcome.result["summary"].toArray(), "name", "large")["elements"].toInt(), 300000);
    }

    void whatWasNotSavedNeverPasses()
    {
        RecordingFixture run;
        QCOMPARE(save(run, "bad", {m_kinds, "unreadable"}).out, "5\n");
        QCOMPARE(compare(run, {"bad", "bad", "--values"}).first({"name"}), "nowhere");
        const RunOutcome limited = save(run, "cut", {"sh", "-c", "ulimit -f 100; exec " + m_kinds});
        QCOMPARE(limited.out, "5\n");
        QVERIFY2(limited.err.contains("Later values were not saved"), qPrintable(limited.err));
        QCOMPARE(compare(run, {"cut", "cut", "--values"}).status, 2);
    }

    void checksUnderDifficulties()
    {
        RecordingFixture run;
        for (const QString trouble : {"fork", "swapped", "descriptors"})
            QCOMPARE(save(run, trouble, {testProgram("values-troubles"), trouble}).status, 0);
        QCOMPARE(
            rowWhere(compare(run, {"fork", "fork", "--values"}).result["summary"].toArray(), "name", "child")["checks"]
                .toInt(),
            100);
        QCOMPARE(compare(run, {"swapped", "swapped", "--values"}).first({"name", "kind"}), "swapped unreadable");
        QCOMPARE(compare(run, {"descriptors", "descriptors", "--values"}).status, 2);
        save(run, "killed", {testProgram("values-troubles"), "killed"});
        QVERIFY(run.run({warplineProgram(), "compare", "killed", "killed", "--values"}).err.contains("was killed"));
    }

    void followsOpenAccDataThroughStructuresAndNesting()
    {
        WARPLINE_NEEDS_PROGRAM("values-members");
        RecordingFixture run;
        // The first run is on a GPU where there is one.
        save(run, "1", {testProgram("values-members"), "1"}, {"--acc-values", "double"});
        run.environment["ACC_DEVICE_TYPE"] = "host";
        save(run, "2", {testProgram("values-members"), "2"}, {"--acc-values", "double"});
        const Outcome outcome = compare(run, {"1", "2", "--values"});
        QCOMPARE(outcome.first({"name", "element"}), "main._omp_fn.0 data 1.1 70");
        for (const QJsonValue name : outcome.result["summary"].toArray())
            QCOMPARE(columnsOf({name}, {"elements", "differing"}), "100 1");
        QCOMPARE(outcome.result["summary"].toArray().size(), 2);
    }

    void savesTheDataOfOpenAccRegions()
    {
        WARPLINE_NEEDS_PROGRAM("values-openacc");
        RecordingFixture run;
        run.environment["ACC_DEVICE_TYPE"] = "host";
        for (const QString change : {"base", "plant"})
            QCOMPARE(save(run, change, {testProgram("values-openacc"), change}, {"--acc-values", "double"}).out,
                     "5994\n");
        const Outcome planted = compare(run, {"base", "plant", "--values"});
        QCOMPARE(planted.result["summary"].toArray().size(), 3);
        QVERIFY(planted.first({"name"}).startsWith("main._omp_fn.1"));
        QCOMPARE(planted.first({"occurrence", "element", "place"}), "2 500 stale.c:20");
    }

    void openAccConstructsKeepTheirPlaces()
    {
        WARPLINE_NEEDS_PROGRAM("values-openacc");
        RecordingFixture run;
        run.environment["ACC_DEVICE_TYPE"] = "host";
        QCOMPARE(save(run, "run", {testProgram("values-openacc")}, {"--acc-values", "double"}).status, 0);
        const QJsonArray functions = run.report("functions");
        QCOMPARE(sumOver(functions, "!$acc parallel @stale.c:14"), 3);
        QCOMPARE(sumOver(functions, "!$acc parallel @stale.c:20"), 3);
    }

    void catchesAMissingUpdateOnAGpu()
    {
        RecordingFixture run;
        const QString program = testProgram("values-openacc");
        if (!hasGpu() || run.run({"env", "ACC_DEVICE_TYPE=nvidia", program}).status != 0)
            QSKIP("Needs a GPU, and WARPLINE_TEST_OFFLOAD set for it");
        QCOMPARE(compare(run, {"--openacc", "double", "--", program}).status, 0);
        const Outcome stale = compare(run, {"--openacc", "double", "--", program, "forget"});
        QCOMPARE(stale.status, 1);
        QVERIFY(stale.first({"name"}).startsWith("main._omp_fn.1"));
        QCOMPARE(stale.first({"occurrence", "element", "place"}), "2 500 stale.c:20");
    }

    void readsDeviceMemoryAndCopies()
    {
        if (!hasGpu())
            QSKIP("Needs an NVIDIA GPU and nvcc");
        RecordingFixture run;
        for (const QString way : {"checks", "copies"}) {
            const QStringList options
                = way == "copies" ? QStringList{"--copy-values", "float"} : QStringList{"--values"};
            QCOMPARE(save(run, "base", {testProgram("values-device"), way}, options).status, 0);
            QCOMPARE(save(run, "spoilt", {testProgram("values-device"), way, "spoil"}, options).status, 0);
            const Outcome outcome = compare(run, {"base", "spoilt", "--values"});
            QCOMPARE(outcome.first({"occurrence", "element", "base", "new"}), "2 77 77 78");
            QCOMPARE(columnsOf(outcome.result["summary"].toArray(), {"checks", "elements"}),
                     way == "copies" ? "4 1200050" : "3 1200000");
        }
    }
};

WARPLINE_SUITE(module_values, SavedValuesTest)

} // namespace warpline::test

#include "module_values_test.moc"
