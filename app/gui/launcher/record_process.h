// One `warpline record` as a child process, and the means to end all that it has started.
#pragma once

#include "app/gui/launcher/run_request.h"

#include <QProcess>

namespace warpline {

class RecordProcess : public QObject {
    Q_OBJECT

public:
    RecordProcess();
    ~RecordProcess() override;

    void start(const RunRequest& request, bool replace);
    bool isRunning() const { return m_process.state() != QProcess::NotRunning; }

    /// The first call interrupts the program, as Ctrl+C would, and the second kills it. Both spare the recorder,
    /// which has the trace to write. The third kills that too.
    void stop();
    int stops() const { return m_stops; }

    /// Kills everything, and reports no end.
    void abandon();

signals:
    /// Standard output and error together.
    void printed(const QByteArray& bytes);

    /// `failure` is a sentence, and empty for a status of 0.
    void ended(const QString& failure);

private:
    void killProgram();
    void finish(int status, QProcess::ExitStatus kind);

    QProcess m_process;
    pid_t m_recorder = 0; ///< Also the id of its session and process group.
    int m_stops = 0;
};

} // namespace warpline
