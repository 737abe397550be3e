// What the launcher dialog asks for, as the user typed it, and the command that this comes to.
#pragma once

#include <QStringList>

namespace warpline {

struct RunRequest {
    QString program;
    QString arguments; ///< In shell quoting, like the environment and the launcher's arguments.
    QString folder; ///< Empty is the window's own.
    QString environment;
    QString launcher;
    int ranks = 4;
    QString launcherArguments;
    QString output; ///< Empty is a new folder named after the program.
    QStringList without;
    QString filter;
    bool throttle = true;
    bool profilerRange = false;
    int maxMegabytes = 0; ///< 0 is no limit, as for the next two.
    double delaySeconds = 0;
    double durationSeconds = 0;
    bool sample = false;
    int sampleRate = 1000; ///< In Hz.
    QString counters; ///< PAPI's. Names separated by commas, and empty for none, as for the next two.
    QString gpuCounters;
    QString kernelCounters;
    bool gpuPower = false;
    bool values = false;

    bool operator==(const RunRequest&) const = default;

    /// A sentence on why it cannot run. Empty if it can.
    QString problem() const;

    /// The interfaces that are off by default and that it asks for.
    QStringList measurements() const;

    /// Edits `without`. Leaving an interface out also drops the measurements that build on it.
    void setRecorded(const QString& interface, bool recorded);

    /// Both are absolute.
    QString workingFolder() const;
    QString outputFolder() const;

    /// NAME=VALUE each.
    QStringList variables() const;

    /// The launcher, the program and their arguments.
    QStringList commandWords() const;

    /// What follows `warpline`.
    QStringList recordArguments(bool replace) const;

    /// Does the same when pasted into a shell.
    QString shellCommand(bool replace) const;
};

/// The interface that this one builds on, or nothing. `--list` does not tell, so this repeats `Interface::needs`.
QString baseInterface(const QString& interface);

/// The `warpline` that belongs to this window.
QString recorderPath();

/// Those of the known launchers that are on the PATH.
QStringList installedLaunchers();

} // namespace warpline
