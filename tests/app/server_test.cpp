// `warpline serve` under real mpirun, reached through a real sshd, beside a local open.
#include "app/options/options.h"
#include "model/report/report.h"
#include "tests/app/cluster.h"
#include "tests/model/random_trace.h"
#include "tests/support/compare.h"
#include "tests/support/suite.h"

#include <QFile>

#include <future>

namespace warpline::test {
namespace {

struct StoppedAtEnd : QProcess {
    ~StoppedAtEnd() override
    {
        terminate();
        waitForFinished();
    }
};

} // namespace

class ServerTest : public QObject {
    Q_OBJECT

    ScratchFolder m_folder;
    std::optional<Cluster> m_cluster;
    std::map<std::pair<QString, QStringList>, std::string> m_localResults;
    QString m_generated = QString::fromStdString(m_folder / "it's a $run é");
    QString m_recorded = WARPLINE_BINARY_DIR "/share/warpline/example";
    QString m_json = QString::fromStdString(m_folder / "run.json");

    /// What it prints, or for `render` what it draws.
    std::string resultOf(const QString& trace, QStringList command) const
    {
        const ScratchFolder folder;
        command.insert(1, trace);
        if (command.front() == "render")
            command << "-o" << QString::fromStdString(folder / "chart.png") << "--size=800x500";
        const Printed printed = m_cluster->run(command);
        return printed.status != 0 ? "failed: " + printed.errors : printed.out + contentOf(folder / "chart.png");
    }

    void compareWithLocal(const QString& host, const QString& trace, const std::vector<QStringList>& commands)
    {
        for (const QStringList& command : commands) {
            auto remote = std::async(std::launch::async, [&] { return resultOf(host + ':' + trace, command); });
            std::string& local = m_localResults[{trace, command}];
            if (local.empty())
                local = resultOf(trace, command);
            COMPARE_IN(command.join(' ').toStdString(), local.starts_with("failed"), false);
            const std::string actual = remote.get();
            COMPARE_IN(command.join(' ').toStdString(), actual == local ? "the same" : actual, "the same");
        }
    }

    static std::vector<QStringList> allCommands()
    {
        std::vector<QStringList> commands{{"info", "--format=json"}, {"analyze"}};
        for (const Report& report : allReports())
            commands.push_back({"stats", "--format=csv", "--report", QString::fromStdString(std::string(report.name))});
        for (const char* chart : chartNames)
            commands.push_back({"render", "--chart", chart});
        commands.push_back({"render", "--option=waits=on", "--option=critical-path=on", "--ranks=0,1"});
        return commands;
    }

    static std::vector<QStringList> fewCommands() { return {{"stats", "--report=waits"}, {"render"}}; }

private slots:
    void initTestCase()
    {
        if (!QFile::exists("/usr/sbin/sshd") || !QFile::exists(WARPLINE_BINARY_DIR "/bin/warpline-server-openmpi"))
            QSKIP("It needs sshd and Open MPI");
        QVERIFY(m_cluster.emplace().isUp());
        writeRandomTrace(m_generated.toStdString(), 3, 300);
        QCOMPARE(m_cluster->run({"convert", m_generated, "-o", m_json}).status, 0);
    }

    void aServerGivesTheReportsAndPicturesOfALocalOpen_data()
    {
        QTest::addColumn<QString>("trace");
        QTest::addColumn<int>("ranks");
        for (const int ranks : {1, 2, 5}) {
            QTest::addRow("generated, %d", ranks) << m_generated << ranks;
            QTest::addRow("recorded, %d", ranks) << m_recorded << ranks;
        }
    }

    void aServerGivesTheReportsAndPicturesOfALocalOpen()
    {
        QFETCH(const QString, trace);
        QFETCH(const int, ranks);
        StoppedAtEnd job;
        VERIFY_CONTAINS(m_cluster->startJob(job, "openmpi", ranks, {trace}), fmt::format("on {} rank", ranks));
        m_cluster->setLoginVariables({"WARPLINE_SERVER_LAUNCHER=false"});
        compareWithLocal("login", trace, allCommands());
        QCOMPARE(std::ssize(filesUnder(m_cluster->jobCache())), ranks);
    }

    void aJobOnAnotherNodeIsReachedThroughAJumpHostAndAHop()
    {
        if (!QFile::exists(WARPLINE_BINARY_DIR "/bin/warpline-server-mpich"))
            QSKIP("It needs MPICH");
        StoppedAtEnd job;
        VERIFY_CONTAINS(m_cluster->startJob(job, "mpich", 3, {m_generated, "--host", "node7"}), "on 3 ranks");
        m_cluster->setLoginVariables({"WARPLINE_SERVER_LAUNCHER=false"});
        const int before = m_cluster->logins();
        compareWithLocal("inner", m_generated, fewCommands());
        QCOMPARE(m_cluster->logins() - before, 3 * std::ssize(fewCommands()));
    }

    void withoutAJobAServerIsStarted()
    {
        m_cluster->setLoginVariables({});
        compareWithLocal("login", m_recorded, fewCommands());
        m_cluster->setLoginVariables({"WARPLINE_SERVER_LAUNCHER=mpirun.openmpi -n 2"});
        compareWithLocal("login", m_json, fewCommands());
        compareWithLocal("login", m_generated,
                         {{"stats", "--open-ranks=1-2", "--open-from=2us"}, {"stats", "--align", "--report=waits"}});
    }

    void aClientThatPassesAJobByIsToldItsOptions()
    {
        StoppedAtEnd job;
        const QString trace = QString::fromStdString(m_folder / "passed by");
        writeRandomTrace(trace.toStdString(), 3, 300);
        VERIFY_CONTAINS(m_cluster->startJob(job, "openmpi", 1, {trace, "--open-ranks=0-1"}), "on 1 rank");
        m_cluster->setLoginVariables({});
        const Printed other = m_cluster->run({"info", "login:" + trace});
        QCOMPARE(other.status, 0);
        VERIFY_CONTAINS(other.errors, "open with --open-ranks 0-1, so another is started");
        const Printed same = m_cluster->run({"info", "login:" + trace, "--open-ranks=0-1"});
        QCOMPARE(same.status, 0);
        QVERIFY(same.errors.find("another is started") == std::string::npos);
    }

    void anIdleServerExits()
    {
        StoppedAtEnd job;
        const std::string said = m_cluster->startJob(job, "openmpi", 2, {m_generated, "--idle", "1"});
        QVERIFY(job.waitForFinished(100'000));
        QCOMPARE(job.exitCode(), 0);
        VERIFY_CONTAINS(said + job.readAll().toStdString(), "nothing was asked for 1 s");
    }

    void anMpiWithoutThreadsIsRefused()
    {
        const QStringList threadless{"LD_PRELOAD=" WARPLINE_BINARY_DIR "/tests/libthreadless-mpi.so",
                                     "ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0"};
        StoppedAtEnd job;
        VERIFY_CONTAINS(m_cluster->startJob(job, "openmpi", 2, {m_generated}, threadless), "allows no threads");
        job.waitForFinished();
        QCOMPARE(job.exitCode(), 2);
    }

    void eachFailureNamesItsCause()
    {
        m_cluster->setLoginVariables({});
        const auto errorOf = [&](const QStringList& arguments, const QStringList& variables = {}) {
            const Printed printed = m_cluster->run(arguments, variables);
            return printed.status == 2 ? printed.errors : "another status";
        };
        VERIFY_CONTAINS(errorOf({"info", "login:/no/such/run"}), "/no/such/run");
        VERIFY_CONTAINS(errorOf({"info", "locked:" + m_generated}), "Permission denied");
        VERIFY_CONTAINS(errorOf({"info", "login:run"}, {"WARPLINE_REMOTE_COMMAND=no-warpline"}), "Set WARPLINE_REMOTE");
        VERIFY_CONTAINS(errorOf({"info", "login:" + m_generated, "--open-ranks=900"}), "none of the ranks");
        VERIFY_CONTAINS(errorOf({"info", m_recorded, "--open-from=5s"}), "lies past the trace");
        VERIFY_CONTAINS(errorOf({"stats", m_recorded, "--open-ranks=0", "--ranks=2"}), "None of the chosen ranks");
        VERIFY_CONTAINS(errorOf({"convert", "login:" + m_recorded, "-o", m_json + ".gz"}), "the trace's files");

        StoppedAtEnd job;
        VERIFY_CONTAINS(m_cluster->startJob(job, "openmpi", 3, {m_generated, "--open-ranks=900"}), "none of the ranks");
        job.waitForFinished();
        QCOMPARE(job.exitCode(), 2);
    }
};

WARPLINE_SUITE(server, ServerTest)

} // namespace warpline::test

#include "server_test.moc"
