#include "app/gui/launcher/record_process.h"

#include <QDir>

#include <csignal>
#include <cstring>
#include <set>
#include <sys/prctl.h>
#include <unistd.h>

namespace warpline {

namespace {

struct LiveProcess {
    pid_t pid, parent, session;
};

std::vector<LiveProcess> liveProcesses()
{
    std::vector<LiveProcess> all;
    for (const QString& name : QDir("/proc").entryList({"[0-9]*"}, QDir::Dirs, QDir::Unsorted)) {
        QFile file("/proc/" + name + "/stat");
        const QByteArray line = file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
        // The program's name, in brackets, may hold anything.
        const QByteArrayList fields = line.mid(line.lastIndexOf(')') + 2).split(' ');
        if (fields.size() > 3 && fields[0] != "Z")
            all.push_back({name.toInt(), fields[1].toInt(), fields[3].toInt()});
    }
    return all;
}

/// The rest of the recorder's session and their descendants: Open MPI gives each rank a group, and MPICH a session.
std::set<pid_t> startedBy(pid_t recorder)
{
    const std::vector<LiveProcess> all = liveProcesses();
    std::set<pid_t> found;
    for (bool grew = true; std::exchange(grew, false);) {
        for (const LiveProcess& process : all) {
            if (process.session == recorder || found.contains(process.parent))
                grew |= found.insert(process.pid).second;
        }
    }
    found.erase(recorder);
    return found;
}

} // namespace

RecordProcess::RecordProcess()
{
    m_process.setProcessChannelMode(QProcess::MergedChannels);
    m_process.setStandardInputFile(QProcess::nullDevice());
    m_process.setChildProcessModifier([] {
        setsid();
        // A window that a script started in the background ignores SIGINT, and would pass that on.
        std::signal(SIGINT, SIG_DFL);
        prctl(PR_SET_PDEATHSIG, SIGTERM);
    });
    connect(&m_process, &QProcess::readyRead, this, [this] { emit printed(m_process.readAll()); });
    connect(&m_process, &QProcess::finished, this, &RecordProcess::finish);
    connect(&m_process, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart)
            emit ended("Cannot start " + m_process.program() + ": " + m_process.errorString() + '.');
    });
}

RecordProcess::~RecordProcess()
{
    abandon();
}

void RecordProcess::start(const RunRequest& request, bool replace)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("PWD", request.workingFolder());
    for (const QString& variable : request.variables())
        environment.insert(variable.section('=', 0, 0), variable.section('=', 1));
    m_process.setProcessEnvironment(environment);
    m_process.setWorkingDirectory(request.workingFolder());
    m_stops = 0;
    m_process.start(recorderPath(), request.recordArguments(replace));
    m_recorder = static_cast<pid_t>(m_process.processId());
}

void RecordProcess::stop()
{
    if (!isRunning() || m_recorder <= 0)
        return;
    if (++m_stops == 1)
        kill(-m_recorder, SIGINT);
    else
        killProgram();
    if (m_stops > 2)
        m_process.kill();
}

void RecordProcess::abandon()
{
    if (!isRunning())
        return;
    const QSignalBlocker silence(this);
    m_stops = 3;
    killProgram();
    m_process.kill();
    m_process.waitForFinished(3000);
}

void RecordProcess::killProgram()
{
    if (m_recorder <= 0)
        return;
    // Freezing comes first, since a process that is killed may just have started another.
    std::set<pid_t> frozen;
    for (bool grew = true; std::exchange(grew, false);) {
        for (const pid_t pid : startedBy(m_recorder))
            grew |= frozen.insert(pid).second && kill(pid, SIGSTOP) == 0;
    }
    for (const pid_t pid : frozen)
        kill(pid, SIGKILL);
}

void RecordProcess::finish(int status, QProcess::ExitStatus kind)
{
    if (m_stops > 0)
        killProgram();
    emit printed(m_process.readAll());
    if (kind == QProcess::CrashExit)
        emit ended(QString("The run ended by signal %1 (%2).").arg(status).arg(strsignal(status)));
    else
        emit ended(status == 0 ? QString() : QString("The run failed with status %1.").arg(status));
}

} // namespace warpline
