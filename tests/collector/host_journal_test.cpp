// Journals written word by word from docs/journals.md, so that a change to the records' structs cannot go unnoticed.
#include "tests/collector/recording_fixture.h"
#include "tests/support/suite.h"

#include <QTest>

#include <random>

namespace warpline::test {
namespace {

constexpr std::uint64_t journalEpoch = 1'800'000'000'000'000'000;

struct JournalBytes {
    explicit JournalBytes(std::uint64_t serial, std::uint64_t version = 1) { word(serial << 32 | version); }

    void word(std::uint64_t value) { bytes.append(reinterpret_cast<const char*>(&value), 8); }

    JournalBytes& add(std::uint64_t kind, std::uint64_t id, const std::vector<std::uint64_t>& words,
                      std::string text = {})
    {
        text.resize((text.size() + 7) / 8 * 8);
        word(id << 32 | (1 + words.size() + text.size() / 8) << 8 | kind);
        for (const std::uint64_t value : words)
            word(value);
        bytes += text;
        return *this;
    }

    std::string bytes = "WARPJRNL";
};

/// It lives from 1,000 to 9,000 on a clock that is `shift` ahead, with regions 1 "solve", 2 "a" and 3 "b".
JournalBytes processJournal(std::uint64_t pid, std::uint64_t shift = 0)
{
    JournalBytes journal(0);
    journal.add(1, pid, {1000 + shift, journalEpoch + 7 * shift, shift, 1, 9000 + shift, 0, 1, 0});
    journal.add(2, 0, {4}, "node").add(2, 1, {3}, "app").add(5, 0, {0, UINT64_MAX});
    journal.add(4, 1, {0, 0, 5}, "solve").add(4, 2, {2, 0, 1}, "a").add(4, 3, {2, 0, 1}, "b");
    return journal;
}

JournalBytes threadJournal(std::uint64_t pid, std::uint64_t shift = 0)
{
    return JournalBytes(1).add(16, pid, {1000 + shift, 0});
}

void storeJournals(const RecordingFixture& run, const std::string& name, const std::string& process,
                   const std::string& thread, const std::string& threadEnd = std::string(8, '\0'))
{
    const std::filesystem::path folder = run.folder() / "journals" / name;
    std::filesystem::create_directories(folder);
    setContent(run.folder() / "journals/warpline-journals", "");
    setContent(folder / "0.journal", process + std::string(8, '\0'));
    setContent(folder / "1.journal", thread + threadEnd);
}

int inclusiveOf(const RecordingFixture& run, const QString& name, const QStringList& options = {})
{
    return rowWhere(run.report("functions", options), "name", name)["inclusive_ns"].toInt();
}

} // namespace

class HostJournalTest : public QObject {
    Q_OBJECT

private slots:
    void versionOneOpensAndUnknownKindsAndFieldsAreSkipped()
    {
        RecordingFixture run;
        storeJournals(run, "node-7-1", processJournal(7).add(15, 0, {1, 2}).bytes,
                      threadJournal(7).add(19, 1, {2000, 99}).add(250, 0, {5}).add(20, 1, {5000}).bytes);
        QCOMPARE(run.info()["problems"].toArray().size(), 0);
        QCOMPARE(run.info()["duration_ns"].toInt(), 8000);
        QCOMPARE(inclusiveOf(run, "solve"), 3000);
    }

    void laterVersionIsRefusedByName()
    {
        RecordingFixture run;
        storeJournals(run, "node-7-1", JournalBytes(0, 2).bytes, "");
        const RunOutcome outcome = run.run({warplineProgram(), "info", "run"});
        QCOMPARE(outcome.status, 2);
        QVERIFY2(outcome.err.contains("0.journal: the journal is of version 2"), qPrintable(outcome.err));
    }

    void rangesThatDoNotNestKeepTheirLengths()
    {
        RecordingFixture run;
        JournalBytes thread = threadJournal(7);
        thread.add(19, 1, {2000}).add(23, 2, {2100, 1}).add(20, 1, {2200}); // Pushed in a call that then returns.
        thread.add(25, 3, {2500, 2}).add(24, 2, {3100, 1}).add(24, 3, {4500, 2});
        storeJournals(run, "node-7-1", processJournal(7).bytes, thread.bytes);
        QCOMPARE(run.info()["problems"].toArray().size(), 0);
        QCOMPARE(inclusiveOf(run, "solve"), 200);
        QCOMPARE(inclusiveOf(run, "a"), 1000);
        QCOMPARE(inclusiveOf(run, "b"), 2000);
    }

    void measuredOffsetsOverruleTheWallClockAndCorrectDrift()
    {
        RecordingFixture run;
        constexpr std::uint64_t shift = 1'000'000;
        storeJournals(run, "node-7-1", processJournal(7).add(7, 0, {2, 1}).add(8, 0, {1000, 0, 0}).bytes,
                      threadJournal(7).bytes);
        JournalBytes second = processJournal(8, shift).add(7, 1, {2, 1});
        second.add(8, 0, {1000 + shift, -shift, 5}).add(8, 0, {9000 + shift, -shift - 800, 5});
        storeJournals(run, "node-8-1", second.bytes,
                      threadJournal(8, shift).add(19, 1, {2000 + shift}).add(20, 1, {5000 + shift}).bytes);
        QCOMPARE(run.info()["duration_ns"].toInt(), 8000);
        QCOMPARE(inclusiveOf(run, "solve", {"--ranks", "1"}), 2700);
        QCOMPARE(inclusiveOf(run, "solve", {"--to", "1000ns"}), 100);
    }

    void cutJournalKeepsWhatPrecedesTheCut()
    {
        RecordingFixture run;
        const std::string thread = threadJournal(7).add(19, 1, {2000}).add(20, 1, {5000}).add(19, 1, {6000}).bytes;
        storeJournals(run, "node-7-1", processJournal(7).bytes, thread.substr(0, thread.size() - 3), "");
        QCOMPARE(inclusiveOf(run, "solve"), 3000);
        QCOMPARE(run.info()["problems"][0]["kind"].toString(), "damaged-journal");
    }

    void fullPageIsACutOnlyIfTheWriterMarksEnds_data()
    {
        QTest::addColumn<int>("journals");
        QTest::addColumn<bool>("isDamaged");
        QTest::newRow("uncounted") << 0 << false;
        QTest::newRow("counted") << 2 << true;
    }

    void fullPageIsACutOnlyIfTheWriterMarksEnds()
    {
        QFETCH(const int, journals);
        QFETCH(const bool, isDamaged);
        RecordingFixture run;
        JournalBytes killed(0);
        killed.add(1, 7, {1000, journalEpoch, 0, 1, 0, 0, 0, static_cast<std::uint64_t>(journals) << 32});
        const std::string page = threadJournal(7).add(250, 0, {}, std::string(4048, 'x')).bytes;
        QCOMPARE(page.size(), 4096U);
        storeJournals(run, "node-7-1", killed.add(5, 0, {0, UINT64_MAX}).bytes, page, "");
        QCOMPARE(!rowWhere(run.info()["problems"].toArray(), "kind", "damaged-journal").isEmpty(), isDamaged);
    }

    void cutWithinTheFirstWordOfARecordIsReported()
    {
        RecordingFixture run;
        storeJournals(run, "node-7-1", processJournal(7).bytes, threadJournal(7).bytes, "\x13");
        QCOMPARE(run.info()["problems"][0]["kind"].toString(), "damaged-journal");
    }

    void recordingWhoseOnlyProcessIsCutAwayNamesTheJournal()
    {
        RecordingFixture run;
        storeJournals(run, "node-7-1", "", threadJournal(7).bytes);
        const RunOutcome outcome = run.run({warplineProgram(), "info", "run"});
        QCOMPARE(outcome.status, 2);
        QVERIFY2(outcome.err.contains("0.journal: the journal is cut"), qPrintable(outcome.err));
    }

    void sizeOfAJobIsBelievedOnlyIfItIsConfirmed_data()
    {
        using Sizes = std::vector<std::uint64_t>;
        QTest::addColumn<Sizes>("sizes"); // Two for each rank: that of its own record, and that of its world, or 0.
        QTest::addColumn<int>("rows");
        QTest::addColumn<QString>("problems");
        QTest::newRow("sound") << Sizes{2, 2, 2, 2} << 2 << "";
        QTest::newRow("killed before its world") << Sizes{2, 2, 2, 0} << 2 << "";
        QTest::newRow("another rank knows") << Sizes{32772, 2, 2, 2} << 2 << "damaged-journal 1";
        QTest::newRow("smaller than the truth") << Sizes{1, 2, 2, 2} << 2 << "damaged-journal 1";
        QTest::newRow("its world knows") << Sizes{32772, 1} << 1 << "damaged-journal 1";
        QTest::newRow("its world is damaged") << Sizes{1, 32772} << 1 << "damaged-journal 1";
        QTest::newRow("nothing confirms it") << Sizes{4'000'000, 0} << 1 << "damaged-journal 1";
        QTest::newRow("one host of many") << Sizes{1100, 1100, 1100, 0} << 1100 << "not-recorded 1098";
        QTest::newRow("past the limit") << Sizes{100'002, 100'002} << 1 << "not-recorded 100001";
    }

    void sizeOfAJobIsBelievedOnlyIfItIsConfirmed()
    {
        QFETCH(const std::vector<std::uint64_t>, sizes);
        RecordingFixture run;
        for (std::uint64_t rank = 0; rank < sizes.size() / 2; ++rank) {
            JournalBytes process = processJournal(7 + rank).add(7, rank, {sizes[2 * rank], 1});
            if (sizes[2 * rank + 1] != 0)
                process.add(64, 1, {5, 1, sizes[2 * rank + 1] << 32, 1});
            storeJournals(run, "node-" + std::to_string(rank), process.bytes,
                          threadJournal(7 + rank).add(19, 1, {2000}).add(20, 1, {5000}).bytes);
        }
        const QJsonObject info = run.info();
        QStringList problems;
        for (const auto& problem : info["problems"].toArray())
            problems
                << QString("%1 %2").arg(problem.toObject()["kind"].toString()).arg(problem.toObject()["count"].toInt());
        QTEST(problems.join(", "), "problems");
        QTEST(info["processes"].toInt(), "rows");
        QCOMPARE(inclusiveOf(run, "solve"), static_cast<int>(1500 * sizes.size()));
    }

    void garbledJournalsNeverCrash()
    {
        std::mt19937 random(1);
        for (int round = 0; round < 60; ++round) {
            RecordingFixture run;
            std::array files{processJournal(7).add(7, 0, {1, 1}).add(8, 0, {1000, 0, 0}).bytes,
                             threadJournal(7)
                                 .add(19, 1, {2000})
                                 .add(23, 2, {2100, 1})
                                 .add(20, 1, {5000})
                                 .add(24, 2, {6000, 1})
                                 .bytes};
            for (int i = 0; i < 4; ++i)
                files[round % 2][16 + random() % (files[round % 2].size() - 16)] = static_cast<char>(random());
            storeJournals(run, "node-7-1", files[0], files[1]);
            const int status = run.run({warplineProgram(), "info", "run"}).status;
            QVERIFY2(status == 0 || status == 2, qPrintable(QString("round %1: status %2").arg(round).arg(status)));
        }
    }
};

WARPLINE_SUITE(host_journal, HostJournalTest)

} // namespace warpline::test

#include "host_journal_test.moc"
