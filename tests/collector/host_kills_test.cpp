// Recordings that SIGKILL ends at seeded random moments, against the program's own count. WARPLINE_KILLS says how many.
#include "tests/collector/recording_fixture.h"
#include "tests/programs/host/host_counting.h"
#include "tests/support/suite.h"

#include <QFile>
#include <QStandardPaths>
#include <QTest>

#include <sys/file.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <random>
#include <span>

namespace warpline::test {
namespace {

bool comesTrue(const auto& condition)
{
    for (const QDeadlineTimer deadline(120'000); !condition(); usleep(100)) {
        if (deadline.hasExpired())
            return false;
    }
    return true;
}

/// One more than the program counted, if the kill came between the record and the count.
bool agrees(qint64 recorded, qint64 counted)
{
    return recorded == counted || recorded == counted + 1;
}

} // namespace

class HostKillsTest : public QObject {
    Q_OBJECT

private slots:
    void everyWrittenEventSurvives_data()
    {
        QTest::addColumn<int>("seed");
        QTest::addColumn<QString>("kind");
        QTest::addColumn<bool>("wholeGroup");
        const int asked = qEnvironmentVariableIntValue("WARPLINE_KILLS");
        for (int seed = 0; seed < (asked > 0 ? asked : 10); ++seed) {
            const char* const kind = std::array{"threads", "single", "openmpi", "mpich"}[seed / 2 % 4];
            QTest::addRow("%d %s %s", seed, kind, seed % 2 ? "group" : "alone") << seed << kind << (seed % 2 == 1);
        }
    }

    void everyWrittenEventSurvives()
    {
        QFETCH(const int, seed);
        QFETCH(const QString, kind);
        QFETCH(const bool, wholeGroup);
        const bool isMpi = kind.contains("mpi");
        const int workers = kind == "single" ? 1 : isMpi ? 2 : CountingWorkers;
        QStringList command{testProgram(isMpi ? "mpi_counting_" + kind : "host-counting"), "counts",
                            QString::number(workers)};
        if (isMpi && (!QFile::exists(command[0]) || QStandardPaths::findExecutable("mpiexec." + kind).isEmpty()))
            QSKIP("This MPI is not installed");
        if (isMpi)
            command = QStringList{"mpiexec." + kind, "-n", QString::number(workers)} + command;

        RecordingFixture run;
        // A killed job leaves its files behind.
        for (const char* variable : {"TMPDIR", "OMPI_MCA_btl_vader_backing_directory"})
            run.environment[variable] = run.scratch().c_str();
        run.environment["UCX_TLS"] = "self,sm";
        QFile file(run.scratch() / "counts");
        QVERIFY(file.open(QIODevice::ReadWrite) && file.resize(CountingWorkers * sizeof(Counts)));
        const std::span counts(reinterpret_cast<const Counts*>(file.map(0, file.size())), workers);
        const auto processes = counts.first(isMpi ? workers : 1);
        const auto group = static_cast<pid_t>(run.start(run.recordCommand(command, {"--no-throttle"})).processId());

        // From 1 µs to 30 ms after the start. For most jobs, that is the start of their messages.
        std::mt19937 random(seed);
        const bool awaitsMessages = isMpi && random() % 4 != 0;
        QVERIFY(comesTrue([&] {
            return std::ranges::all_of(
                processes, [&](const Counts& own) { return own.pid != 0 && (!awaitsMessages || own.exchanges > 0); });
        }));
        usleep(static_cast<useconds_t>(std::pow(30'000, static_cast<double>(random() % 1000) / 1000)));
        if (wholeGroup) {
            kill(-group, SIGKILL);
            for (const Counts& rank : processes.first(isMpi ? workers : 0)) // They lead groups of their own.
                kill(static_cast<pid_t>(rank.pid), SIGKILL);
        } else {
            kill(static_cast<pid_t>(processes[random() % processes.size()].pid), SIGKILL);
        }
        const RunOutcome outcome = run.finish();
        QVERIFY2(outcome.status > 0, qPrintable(outcome.err));
        QVERIFY(comesTrue([&] { return flock(file.handle(), LOCK_EX | LOCK_NB) == 0; }));

        if (!wholeGroup)
            QCOMPARE(run.archiveFaults(), "");
        const QStringList problems = run.problemKinds();
        QVERIFY2(problems.contains("interrupted-process") && !problems.contains("damaged-journal"),
                 qPrintable(problems.join(' ')));
        const QJsonArray functions = run.report("functions");
        qint64 exchanges = 0;
        for (int worker = 0; worker < workers; ++worker) {
            const qint64 calls = rowWhere(functions, "name", QString("step%1").arg(worker))["calls"].toInteger();
            const qint64 steps = counts[worker].steps;
            QVERIFY2(agrees(calls, steps), qPrintable(QString("step%1: %2 of %3").arg(worker).arg(calls).arg(steps)));
            exchanges += counts[worker].exchanges;
        }
        if (exchanges > 0) {
            // Each exchange that returned has received a message.
            const qint64 calls = rowWhere(functions, "name", "MPI_Sendrecv_replace")["calls"].toInteger();
            const qint64 messages = run.report("message-list").size();
            QVERIFY2(calls >= messages && messages >= exchanges && calls <= exchanges + workers,
                     qPrintable(QString("%1 calls and %2 messages of %3").arg(calls).arg(messages).arg(exchanges)));
        }
    }
};

WARPLINE_SUITE(host_kills, HostKillsTest)

} // namespace warpline::test

#include "host_kills_test.moc"
