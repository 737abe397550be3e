// Sampled call paths, and PAPI's counters. Shares are judged by counts of samples, which a busy machine does not skew.
#include "tests/collector/module_reports.h"

namespace warpline::test {

class SamplingTest : public QObject {
    Q_OBJECT

    static bool countsPageFaults()
    {
        return RecordingFixture()
            .run({warplineProgram(), "record", "--list-counters"})
            .out.contains("perf::PAGE-FAULTS");
    }

private slots:
    void findsFunctionsOfAnOptimisedProgram_data()
    {
        QTest::addColumn<bool>("hasLines");
        QTest::newRow("with debug information") << true;
        QTest::newRow("without") << false;
    }

    void findsFunctionsOfAnOptimisedProgram()
    {
        QFETCH(bool, hasLines);
        WARPLINE_NEEDS_PROGRAM("sampling-debug");
        RecordingFixture run;
        QCOMPARE(run.record({testProgram(hasLines ? "sampling-debug" : "sampling-plain")}, {"--sample"}).status, 0);
        QCOMPARE(run.archiveFaults(), "");
        const QJsonArray tree = run.report("call-tree");
        const QString inlined = hasLines ? ";spin" : "";
        QVERIFY(onPaths(tree, "[^;]*;main;solve;heavy" + inlined) > 0);
        QVERIFY(onPaths(tree, "[^;]*;main;solve;light" + inlined) > 0);
        QVERIFY(onPaths(tree, "worker .thread.;worker;light" + inlined) > 0);
        // The sleep is not charged to the function that was sampled last.
        QVERIFY(onPaths(tree, "[^;]*(;main)?;.off CPU or in kernel.", "exclusive_ns") > 190'000'000);

        const QJsonArray lines = run.report("sampled-lines");
        if (hasLines) {
            QVERIFY(QRegularExpression("^spin work.c:2[01]$")
                        .match(columnsOf({lines.first()}, {"name", "source"}))
                        .hasMatch());
        } else {
            const double ratio
                = static_cast<double>(sumOver(lines, "heavy", "samples")) / sumOver(lines, "light", "samples");
            QVERIFY2(ratio > 1.2 && ratio < 2.7, qPrintable(QString::number(ratio))); // 90 to 50.
            QVERIFY(lines.first().toObject()["source"].toString().startsWith("heavy+0x"));
        }
    }

    void sharesOutStretchesShorterThanAPeriod()
    {
        WARPLINE_NEEDS_PROGRAM("sampling-plain");
        RecordingFixture run;
        QCOMPARE(run.record({testProgram("sampling-plain"), "alternate"}, {"--sample"}).status, 0);
        const QJsonArray tree = run.report("call-tree");
        QCOMPARE(onPaths(tree, "[^;]*;main;alternate;waitpid"), 4000);
        QVERIFY(onPaths(tree, ".*;alternate;solve") > 3000);
        QVERIFY(onPaths(tree, ".*;solve;heavy") > onPaths(tree, ".*;solve;light"));
    }

    void leavesSignalsSleepsAndDescriptorsAlone()
    {
        WARPLINE_NEEDS_PROGRAM("sampling-plain");
        RecordingFixture run;
        const QStringList command{testProgram("sampling-plain"), "signals"};
        const QString alone = run.run(command).out;
        QVERIFY(alone.startsWith("0 1 -1 0 "));
        QCOMPARE(run.record(command, {"--sample-rate", "5000"}).out, alone);
    }

    void samplesCoroutinesAndForkedChildren()
    {
        WARPLINE_NEEDS_PROGRAM("sampling-plain");
        RecordingFixture run;
        QCOMPARE(run.record({testProgram("sampling-plain"), "tight"}, {"--sample"}).status, 0);
        const QJsonArray tree = run.report("call-tree");
        QCOMPARE(run.info()["processes"].toInt(), 2);
        QVERIFY(onPaths(tree, "[^;]*;.unknown callers.;light") > 0);
        QVERIFY(onPaths(tree, "[^;]*;main;useTightPlaces;heavy") > 0);
    }

    void survivesAWrongUnwindTable()
    {
        WARPLINE_NEEDS_PROGRAM("sampling-plain");
        RecordingFixture run;
        QCOMPARE(run.record({testProgram("sampling-plain"), "crooked"}, {"--sample"}).status, 0);
        QVERIFY(onPaths(run.report("call-tree"), "[^;]*;.unknown callers.;crooked") > 0);
    }

    void showsAnInstrumentedFunctionOnce()
    {
        WARPLINE_NEEDS_PROGRAM("sampling-plain");
        RecordingFixture run;
        QCOMPARE(run.record({testProgram("counted-pages")}, {"--sample"}).status, 0);
        const QJsonArray tree = run.report("call-tree");
        QCOMPARE(onPaths(tree, "[^;]*;main;outer;inner"), 2);
        QCOMPARE(onPaths(tree, ".*(outer.*outer|main.*main).*"), 0);
    }

    void countsPageFaultsOfEachFunctionAndThread()
    {
        if (!countsPageFaults())
            QSKIP("Needs PAPI and perf events");
        RecordingFixture run;
        QCOMPARE(run.record({testProgram("counted-pages")}, {"--counters", "perf::PAGE-FAULTS"}).status, 0);
        QCOMPARE(run.archiveFaults(), "");
        QCOMPARE(run.report("counters").size(), 2);
        const QJsonArray functions = run.report("functions");
        const auto isNear = [&](const char* name, const QString& part, qint64 pages) {
            const qint64 faults = rowWhere(functions, "name", name)[part + " perf::PAGE-FAULTS"].toInteger();
            return faults >= pages && faults < pages + 30;
        };
        QVERIFY(isNear("inner", "exclusive", 2000));
        QVERIFY(isNear("outer", "exclusive", 500));
        QVERIFY(isNear("outer", "inclusive", 2500));
        QVERIFY(isNear("worker", "exclusive", 3000));
    }

    void aCounterThatCannotBeReadIsAbsentWithItsReason()
    {
        if (!countsPageFaults())
            QSKIP("Needs PAPI and perf events");
        RecordingFixture run;
        // No processor of today has this preset.
        const RunOutcome outcome
            = run.record({testProgram("counted-pages")}, {"--counters", "PAPI_CSR_FAL,perf::PAGE-FAULTS"});
        QVERIFY2(outcome.err.contains("PAPI_CSR_FAL was not recorded: this machine does not offer it"),
                 qPrintable(outcome.err));
        QCOMPARE(columnsOf(run.report("counters"), {"counter"}), "perf::PAGE-FAULTS | perf::PAGE-FAULTS");
    }

    void anUnknownCounterIsRefusedBeforeTheProgramStarts()
    {
        if (!countsPageFaults())
            QSKIP("Needs PAPI and perf events");
        RecordingFixture run;
        const RunOutcome outcome = run.record({"echo", "started"}, {"--counters", "perf::PAGE-FAULTS,PAPI_TOT_CYCLES"});
        QCOMPARE(outcome.status, 2);
        QCOMPARE(outcome.out, "");
        QVERIFY(outcome.err.contains("'PAPI_TOT_CYCLES'"));
        QVERIFY(!exists(run.folder()));
    }

    void countersNeverReadTheProgramsFiles()
    {
        if (!countsPageFaults())
            QSKIP("Needs PAPI and perf events");
        RecordingFixture run;
        const RunOutcome outcome
            = run.record({testProgram("counted-pages"), "close"}, {"--counters", "perf::PAGE-FAULTS"});
        QCOMPARE(outcome.out, "0\n");
        QVERIFY(outcome.err.contains("closed PAPI's files"));
    }
};

WARPLINE_SUITE(module_sampling, SamplingTest)

} // namespace warpline::test

#include "module_sampling_test.moc"
