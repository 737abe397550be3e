#include "tests/collector/recording_fixture.h"

#include <QDeadlineTimer>
#include <QJsonDocument>
#include <QTest>

#include <csignal>
#include <unistd.h>

namespace warpline::test {

QString warplineProgram()
{
    return WARPLINE_BINARY_DIR "/bin/warpline";
}

QString testProgram(const QString& name)
{
    return WARPLINE_BINARY_DIR "/tests/programs/" + name;
}

QJsonObject rowWhere(const QJsonArray& rows, const QString& column, const QJsonValue& value)
{
    for (const auto& row : rows) {
        if (row.toObject().value(column) == value)
            return row.toObject();
    }
    return {};
}

int callsOf(const QJsonArray& rows, const QString& name)
{
    return rowWhere(rows, "name", name).value("calls").toInt();
}

RecordingFixture::RecordingFixture()
    : environment{{"OMPI_ALLOW_RUN_AS_ROOT", "1"},
                  {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
                  {"OMPI_MCA_rmaps_base_oversubscribe", "1"},
                  {"OMPI_MCA_btl", "self,vader"},
                  {"OMPI_MCA_oob_tcp_if_include", "lo"}}
{
    m_process.setWorkingDirectory(scratch().c_str());
    m_process.setChildProcessModifier([] {
        setsid();
        // A test runner that was started in the background or under nohup hands these down ignored.
        for (const int number : {SIGINT, SIGQUIT, SIGHUP})
            std::signal(number, SIG_DFL);
    });
}

RecordingFixture::~RecordingFixture()
{
    killStarted();
}

QStringList RecordingFixture::recordCommand(const QStringList& command, const QStringList& options)
{
    return QStringList{warplineProgram(), "record", "-o", "run"} + options + QStringList{"--"} + command;
}

RunOutcome RecordingFixture::record(const QStringList& command, const QStringList& options)
{
    return run(recordCommand(command, options));
}

RunOutcome RecordingFixture::run(const QStringList& command, const QByteArray& input)
{
    start(command).write(input);
    m_process.closeWriteChannel();
    return finish();
}

QProcess& RecordingFixture::start(const QStringList& command)
{
    QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
    for (auto entry = environment.cbegin(); entry != environment.cend(); ++entry)
        variables.insert(entry.key(), entry.value());
    m_out.clear();
    m_process.setProcessEnvironment(variables);
    m_process.start(command.first(), command.mid(1));
    m_process.waitForStarted();
    return m_process;
}

bool RecordingFixture::waitForOutput(const QByteArray& text)
{
    const QDeadlineTimer deadline(timeLimitSeconds * 1000);
    while (!(m_out += m_process.readAllStandardOutput()).contains(text)) {
        if (!m_process.waitForReadyRead(deadline.remainingTime()))
            return false;
    }
    return true;
}

RunOutcome RecordingFixture::finish()
{
    if (m_process.error() == QProcess::FailedToStart)
        return {.err = m_process.program() + ": " + m_process.errorString()};
    RunOutcome outcome;
    if (m_process.state() == QProcess::NotRunning || m_process.waitForFinished(timeLimitSeconds * 1000)) {
        outcome.signalled = m_process.exitStatus() == QProcess::CrashExit;
        outcome.status = m_process.exitCode() + (outcome.signalled ? 128 : 0);
    }
    killStarted();
    outcome.out = m_out + m_process.readAllStandardOutput();
    outcome.err = m_process.readAllStandardError();
    return outcome;
}

void RecordingFixture::killStarted()
{
    // A launcher needs SIGTERM to take its ranks, which are in groups of their own, with it.
    for (const int number : {SIGTERM, SIGKILL}) {
        if (m_process.state() == QProcess::Running) {
            kill(-m_process.processId(), number);
            m_process.waitForFinished(5000);
        }
    }
}

QString RecordingFixture::archiveFaults() const
{
    QProcess judge;
    judge.start("otf2-print", {"--silent", "-Werror", (folder() / "traces.otf2").c_str()});
    if (!judge.waitForFinished(timeLimitSeconds * 1000))
        return "otf2-print: " + judge.errorString();
    QString faults = judge.readAllStandardError();
    if (judge.exitStatus() == QProcess::NormalExit && judge.exitCode() == 0)
        return faults;
    return "otf2-print failed: " + faults + judge.readAllStandardOutput();
}

QByteArray RecordingFixture::query(const QStringList& arguments) const
{
    QProcess reader;
    reader.start(warplineProgram(), arguments + QStringList{folder().c_str(), "--format", "json"});
    if (!reader.waitForFinished(timeLimitSeconds * 1000) || reader.exitCode() != 0)
        QTest::qFail(("warpline failed: " + reader.readAllStandardError()).constData(), __FILE__, __LINE__);
    return reader.readAllStandardOutput();
}

QJsonObject RecordingFixture::info() const
{
    return QJsonDocument::fromJson(query({"info"})).object();
}

QStringList RecordingFixture::problemKinds() const
{
    QStringList kinds;
    for (const QJsonValue problem : info().value("problems").toArray())
        kinds << problem["kind"].toString();
    return kinds;
}

QJsonArray RecordingFixture::report(const QString& name, const QStringList& options) const
{
    return QJsonDocument::fromJson(query(QStringList{"stats", "--report", name} + options)).array();
}

} // namespace warpline::test
