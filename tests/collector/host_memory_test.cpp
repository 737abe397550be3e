// The memory that a long recording and its conversion take.
#include "tests/collector/recording_fixture.h"
#include "tests/support/suite.h"

#include <QTest>

#include <sys/resource.h>

namespace warpline::test {

class HostMemoryTest : public QObject {
    Q_OBJECT

private slots:
    void longRecordingTakesLessMemoryThanItsJournals()
    {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
        QSKIP("a sanitizer's own memory would be counted");
#endif
        RecordingFixture run;
        QCOMPARE(run.record({testProgram("host-instrumented"), "repeat", "5000000"}, {"--no-throttle"}).status, 0);
        rusage usage{};
        getrusage(RUSAGE_CHILDREN, &usage);
        // The journals hold 160 MB and the archive 110 MB.
        QVERIFY2(usage.ru_maxrss < 90'000, qPrintable(QString::number(usage.ru_maxrss)));
        QCOMPARE(run.archiveFaults(), "");
        QCOMPARE(rowWhere(run.report("functions"), "name", "tiny")["calls"].toInt(), 5'000'000);
    }
};

WARPLINE_SUITE(host_memory, HostMemoryTest)

} // namespace warpline::test

#include "host_memory_test.moc"
