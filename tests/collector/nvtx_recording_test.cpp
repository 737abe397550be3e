#include "tests/collector/recording_fixture.h"
#include "tests/support/suite.h"

#include <QFile>
#include <QRegularExpression>
#include <QTest>

namespace warpline::test {

class NvtxRecordingTest : public QObject {
    Q_OBJECT

    /// Returns what the program printed.
    QString record(const QString& scenario, const QStringList& options = {})
    {
        const RunOutcome outcome = m_fixture->record({testProgram("nvtx-user"), scenario}, options);
        [&] {
            QVERIFY2(outcome.status == 0, qPrintable(outcome.err));
            QCOMPARE(m_fixture->archiveFaults(), QString());
        }();
        return outcome.out.trimmed();
    }

    int calls(const QString& name)
    {
        return rowWhere(m_fixture->report("functions"), "raw_name", name)["calls"].toInt();
    }

    QString printedArchive() { return m_fixture->run({"otf2-print", "-A", "run/traces.otf2"}).out; }

    std::optional<RecordingFixture> m_fixture;

private slots:
    void init()
    {
        if (!QFile::exists(testProgram("nvtx-user")))
            QSKIP("Built without the NVTX headers");
        m_fixture.emplace();
    }

    void recordsEveryFormAndReturnsLevels()
    {
        QCOMPARE(record("forms"), "0 1 2 3 3 2 1 0 -1");
        QCOMPARE(calls("narrow"), 2);
        QCOMPARE(calls("wide \u00e9\U0001F600"), 2);
        QCOMPARE(calls("extended"), 2);
        QCOMPARE(calls("(unnamed)"), 1);
    }

    void rangesStartAndEndWithPayloads()
    {
        if (record("payloads").isEmpty())
            QSKIP("These NVTX headers have no payloads");
        QCOMPARE(calls("ended with a payload"), 1);
        QCOMPARE(calls("(unnamed)"), 1);
        const QString events = printedArchive();
        QVERIFY2(events.indexOf(QRegularExpression("LEAVE .*ended with a payload"))
                     < events.indexOf(QRegularExpression(R"(ENTER .*\(unnamed\))")),
                 qPrintable(events));
    }

    void keepsARangeThatWasPushedDuringTheDelay()
    {
        record("slow", {"--delay", "500ms"});
        QCOMPARE(calls("solve"), 1);
    }

    void aDomainHasItsOwnStackWhichModulesShare()
    {
        QCOMPARE(record("domains"), "0 0 1 0 1 0");
        QCOMPARE(calls("step"), 1);
        QCOMPARE(calls("solver: step"), 2);
        QCOMPARE(calls("solver: in plugin"), 1);
    }

    void keepsPayloadsCategoriesAndMarks()
    {
        record("details");
        const QString archive = printedArchive();
        for (const char* text : {"-12345", "2.625", "\"input\"", "98765", "\"checkpoint\""})
            QVERIFY2(archive.contains(text), text);
    }

    void rangesCrossThreadsAndSurviveAFork()
    {
        QCOMPARE(record("threads"), "0");
        for (const char* name : {"handed over", "work", "child"})
            QCOMPARE(calls(name), 1);
        QCOMPARE(calls("main"), 2); // The child starts inside it.
        QVERIFY(printedArchive().contains("loader"));
    }

    void namesInAReusedBufferStayApart()
    {
        record("reused");
        QCOMPARE(calls("name 0"), 1000);
        QCOMPARE(calls("name 9"), 1000);
    }

    void aFilteredRangeStillCountsAsALevel()
    {
        QCOMPARE(record("forms", {"--exclude", "wide*"}), "0 1 2 3 3 2 1 0 -1");
        QCOMPARE(calls("wide \u00e9\U0001F600"), 0);
        QCOMPARE(calls("extended"), 2);
    }

    void staysOutWhenTurnedOff()
    {
        const RunOutcome outcome = m_fixture->record({testProgram("nvtx-user"), "domains"}, {"--without", "nvtx"});
        QCOMPARE(outcome.status, 0);
        QCOMPARE(outcome.out.trimmed(), "-2 -2 -2 -2 -2 -2");
    }

    void memoryIsBoundedForEndlessUniqueNames()
    {
        bool isNumber = false;
        const int grownKilobytes = m_fixture->record({testProgram("nvtx-user"), "unique"}).out.toInt(&isNumber);
        QVERIFY(isNumber);
        QVERIFY2(grownKilobytes < 12'000, qPrintable(QString::number(grownKilobytes)));
    }
};

WARPLINE_SUITE(nvtx_recording, NvtxRecordingTest)

} // namespace warpline::test

#include "nvtx_recording_test.moc"
