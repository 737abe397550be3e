// A cluster on this machine: an sshd of its own on loopback, and servers under mpirun.
#pragma once

#include "tests/support/scratch.h"

#include <QProcess>

namespace warpline::test {

struct Printed {
    int status = 0;
    std::string out;
    std::string errors;
};

/// ssh knows its login node as "login", as "inner" by way of a jump through that, and a node of it as "node7".
class Cluster {
public:
    Cluster();
    ~Cluster();
    Cluster(const Cluster&) = delete;
    Cluster& operator=(const Cluster&) = delete;

    bool isUp() const { return m_sshd.state() == QProcess::Running; }
    int logins() const;

    /// `warpline` on the user's machine.
    Printed run(const QStringList& arguments, const QStringList& variables = {}) const;

    /// `warpline serve`, with a cache of its own. Returns what it said once it is ready, or has ended.
    std::string startJob(QProcess& job, const QString& mpi, int ranks, const QStringList& arguments,
                         const QStringList& variables = {});

    /// Variables for the commands that ssh runs.
    void setLoginVariables(const QStringList& variables) { m_loginVariables = variables; }

    std::filesystem::path jobCache() const { return m_folder / ("cache" + std::to_string(m_jobs)); }

private:
    QString file(const char* name) const { return QString::fromStdString(m_folder / name); }
    QStringList clusterVariables() const;

    ScratchFolder m_folder;
    QProcess m_sshd;
    QStringList m_loginVariables;
    int m_jobs = 0;
};

} // namespace warpline::test
