// Journals that an interrupted copy has cut short: either nothing is lost, or the recording says so.
#include "collector/archive/recording.h"
#include "tests/collector/recording_fixture.h"
#include "tests/support/suite.h"

#include <QTest>

#include <set>

namespace warpline::test {
namespace {

/// Where the header and each record end.
std::vector<std::size_t> recordEndsIn(const std::string& journal)
{
    std::vector<std::size_t> ends{sizeof(journal::FileHeader)};
    for (journal::Head head{}; ends.back() + sizeof head <= journal.size();
         ends.push_back(ends.back() + head.bytes())) {
        std::memcpy(&head, &journal[ends.back()], sizeof head);
        if (head.tag == 0)
            break;
    }
    return ends;
}

/// Sizes that lose something: within the header, at blocks and pages, and at and behind the first and last records.
std::set<std::size_t> lossyCutsOf(const std::string& journal)
{
    const std::vector<std::size_t> ends = recordEndsIn(journal);
    std::set<std::size_t> cuts{0, 1, 8, 15, 512, ends.back() - 1};
    for (std::size_t i = 0; i < std::min<std::size_t>(ends.size(), 3); ++i)
        cuts.insert({ends[i], ends[i] + 4, ends[ends.size() - 1 - i]});
    for (std::size_t page = 4096; page < ends.back(); page += 4096)
        cuts.insert(page);
    cuts.erase(cuts.lower_bound(ends.back()), cuts.end());
    return cuts;
}

bool isDamaged(const RecordingFixture& run)
{
    return !archive::readRecording(run.folder() / "journals", {}).damagedFiles.empty();
}

/// "FILE:SIZE" for each cut that is not reported, and "FILE" for each loss of a whole file that is not.
QStringList unreportedCutsIn(const RecordingFixture& run, bool removesFiles)
{
    QStringList unreported;
    for (const std::filesystem::path& file : filesUnder(run.folder())) {
        if (file.extension() != journal::extension)
            continue;
        const std::string whole = contentOf(file);
        for (const std::size_t size : lossyCutsOf(whole)) {
            setContent(file, whole.substr(0, size));
            if (!isDamaged(run))
                unreported << QString("%1:%2").arg(file.c_str()).arg(size);
        }
        if (removesFiles && std::filesystem::remove(file) && !isDamaged(run))
            unreported << file.c_str();
        setContent(file, whole);
    }
    return unreported;
}

} // namespace

class HostCutsTest : public QObject {
    Q_OBJECT

private slots:
    void everyCutIsReported_data()
    {
        QTest::addColumn<QStringList>("command");
        QTest::newRow("exited") << QStringList{testProgram("host-instrumented"), "threads"};
        QTest::newRow("killed") << QStringList{testProgram("host-endings-instrumented"), "raise", "9"};
    }

    void everyCutIsReported()
    {
        QFETCH(const QStringList, command);
        RecordingFixture run;
        run.record(command, {"--keep-journals"});
        QVERIFY(std::ranges::count(filesUnder(run.folder()), "1.journal", &std::filesystem::path::filename) > 0);
        QVERIFY(!isDamaged(run));
        QCOMPARE(unreportedCutsIn(run, true), QStringList());
    }

    void everyCutOfAStoredRecordingIsReported()
    {
        RecordingFixture run;
        QCOMPARE(run.run({"tar", "xf", WARPLINE_STORED_DIR "/journals-version-1.tar.gz", "--one-top-level=run"}).status,
                 0);
        QVERIFY(!isDamaged(run));
        QCOMPARE(unreportedCutsIn(run, false), QStringList());
        std::filesystem::resize_file(run.folder() / "journals/vm-688-1798261528574235177/0.journal", 796);
        QVERIFY(!rowWhere(run.info()["problems"].toArray(), "kind", "damaged-journal").isEmpty());
    }
};

WARPLINE_SUITE(host_cuts, HostCutsTest)

} // namespace warpline::test

#include "host_cuts_test.moc"
