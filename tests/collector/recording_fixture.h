// Runs `warpline record` in a scratch folder, and reads what it wrote through the command line, as a user would.
#pragma once

#include "tests/support/scratch.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QMap>
#include <QProcess>

namespace warpline::test {

struct RunOutcome {
    int status = -1; ///< As a shell gives it: 128 plus the number of a fatal signal. -1 if it never ended by itself.
    bool signalled = false;
    QString out;
    QString err;
};

/// The path of `warpline`, and that of a program of tests/programs.
QString warplineProgram();
QString testProgram(const QString& name);

/// The first row whose `column` is `value`, or an empty object.
QJsonObject rowWhere(const QJsonArray& rows, const QString& column, const QJsonValue& value);

/// The calls of the row with that name, or 0.
int callsOf(const QJsonArray& rows, const QString& name);

class RecordingFixture {
public:
    RecordingFixture();
    ~RecordingFixture();

    QMap<QString, QString> environment; ///< Added to ours for what is run or started.
    int timeLimitSeconds = 120;

    /// `warpline record -o run OPTIONS -- COMMAND`, to run or start, or to put behind a launcher.
    static QStringList recordCommand(const QStringList& command, const QStringList& options = {});

    RunOutcome record(const QStringList& command, const QStringList& options = {});
    RunOutcome run(const QStringList& command, const QByteArray& input = {});

    /// Starts `command` in the scratch folder, as the leader of a session of its own.
    QProcess& start(const QStringList& command);

    /// False if the started command ends, or the time is up, before `text` is on its standard output.
    bool waitForOutput(const QByteArray& text);

    /// Waits for the started command. Past the time limit, its process group is killed.
    RunOutcome finish();

    std::filesystem::path scratch() const { return m_scratch.path(); }
    std::filesystem::path folder() const { return m_scratch / "run"; }

    /// What `otf2-print --silent -Werror` holds against the archive: empty if it is sound.
    QString archiveFaults() const;

    /// `warpline info` and `warpline stats` on the recording. If they fail, so does the test.
    QJsonObject info() const;
    QStringList problemKinds() const;
    QJsonArray report(const QString& name, const QStringList& options = {}) const;

private:
    QByteArray query(const QStringList& arguments) const;
    void killStarted();

    ScratchFolder m_scratch;
    QProcess m_process;
    QByteArray m_out;
};

} // namespace warpline::test
