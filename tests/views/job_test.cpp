#include "model/trace/errors.h"
#include "tests/support/suite.h"
#include "views/core/job.h"

#include <QSemaphore>
#include <QTest>

namespace warpline::test {

class JobTest : public QObject {
    Q_OBJECT

private slots:
    void aNewJobStopsTheLastAndDropsItsResult()
    {
        QSemaphore started;
        QList<int> results;
        Job job(nullptr);
        job.start(
            [&](const std::stop_token& stop) {
                started.release();
                while (!stop.stop_requested())
                    QThread::yieldCurrentThread();
                return 1;
            },
            [&](int result) { results << result; });
        started.acquire();
        job.start([](const std::stop_token&) { return 2; }, [&](int result) { results << result; });
        QTRY_VERIFY(!job.isBusy());
        QCOMPARE(results, QList{2});
    }

    void withGraceTheRunningAndTheLatestJobsFinish()
    {
        QList<int> results;
        Job job(nullptr, std::chrono::hours(1));
        for (const int number : {1, 2, 3})
            job.start([number](const std::stop_token&) { return number; }, [&](int result) { results << result; });
        QTRY_VERIFY(!job.isBusy());
        QCOMPARE(results, (QList{1, 3}));
    }

    void anExceptionBecomesAFailure()
    {
        Failure seen;
        Job job(nullptr);
        connect(&job, &Job::failed, this, [&](const Failure& failure) { seen = failure; });
        job.start([](const std::stop_token&) -> int { throw DamagedIndex("bad sum"); }, [](int) {});
        QTRY_COMPARE(seen.message, "bad sum");
        QVERIFY(seen.damagedIndex);
    }
};

WARPLINE_SUITE(job, JobTest)

} // namespace warpline::test

#include "job_test.moc"
