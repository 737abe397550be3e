#include "tests/app/cluster.h"

#include "model/remote/address.h"
#include "model/remote/socket.h"

#include <QTest>

#include <fmt/core.h>
#include <netinet/in.h>
#include <unistd.h>

namespace warpline::test {
namespace {

constexpr const char* clusterWarpline = WARPLINE_BINARY_DIR "/bin/warpline";

int freeLoopbackPort()
{
    const remote::Descriptor socket(::socket(AF_INET, SOCK_STREAM, 0), "make a socket");
    sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
    socklen_t size = sizeof address;
    auto* any = reinterpret_cast<sockaddr*>(&address);
    return ::bind(socket.number(), any, size) == 0 && ::getsockname(socket.number(), any, &size) == 0
        ? ntohs(address.sin_port)
        : 0;
}

} // namespace

Cluster::Cluster()
{
    for (const char* key : {"host-key", "user-key"})
        QProcess::execute("ssh-keygen", {"-q", "-t", "ed25519", "-N", "", "-f", file(key)});
    const std::string folder = m_folder.path();
    const int port = freeLoopbackPort();
    setContent(m_folder / "sshd_config",
               fmt::format("ListenAddress 127.0.0.1:{1}\nHostKey {0}/host-key\nAuthorizedKeysFile {0}/user-key.pub\n"
                           "PidFile none\nStrictModes no\nAuthenticationMethods publickey\n"
                           "KexAlgorithms curve25519-sha256\nSetEnv HOME={0}\n",
                           folder, port));
    setContent(m_folder / "known_hosts", "cluster " + contentOf(m_folder / "host-key.pub"));
    setContent(m_folder / "ssh_config",
               fmt::format("Host inner\nProxyJump login\nHost locked\nPubkeyAuthentication no\n"
                           "Host *\nHostName 127.0.0.1\nPort {1}\nHostKeyAlias cluster\nIdentityFile {0}/user-key\n"
                           "IdentitiesOnly yes\nUserKnownHostsFile {0}/known_hosts\nBatchMode yes\n",
                           folder, port));
    // As root, sshd confines its unprivileged half to this folder.
    if (std::error_code ignored; ::geteuid() == 0)
        std::filesystem::create_directory("/run/sshd", ignored);
    m_sshd.start("/usr/sbin/sshd", {"-D", "-f", file("sshd_config"), "-E", file("log")});
    std::ignore = QTest::qWaitFor(
        [&] {
            return m_sshd.state() == QProcess::NotRunning
                || contentOf(m_folder / "log").find("listening") != std::string::npos;
        },
        60'000);
}

Cluster::~Cluster()
{
    m_sshd.terminate();
    m_sshd.waitForFinished();
}

int Cluster::logins() const
{
    return static_cast<int>(QString::fromStdString(contentOf(m_folder / "log")).count("Accepted publickey"));
}

QStringList Cluster::clusterVariables() const
{
    return {"XDG_STATE_HOME=" + file("state"),           "WARPLINE_CACHE_DIR=" + QString::fromStdString(jobCache()),
            "WARPLINE_SSH=ssh -F " + file("ssh_config"), "OMPI_ALLOW_RUN_AS_ROOT=1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",          "OMPI_MCA_rmaps_base_oversubscribe=1"};
}

Printed Cluster::run(const QStringList& arguments, const QStringList& variables) const
{
    std::vector<std::string> command{"env", "WARPLINE_IDLE=2"};
    for (const QString& word : clusterVariables() + m_loginVariables + QStringList{clusterWarpline})
        command.push_back(word.toStdString());
    const QStringList own{"WARPLINE_SSH=ssh -F " + file("ssh_config"),
                          "WARPLINE_REMOTE_COMMAND=" + QString::fromStdString(remote::shellLine(command))};
    QProcess process;
    process.start("env", own + variables + QStringList{clusterWarpline} + arguments);
    process.waitForFinished(-1);
    return {process.exitCode(), process.readAllStandardOutput().toStdString(),
            process.readAllStandardError().toStdString()};
}

std::string Cluster::startJob(QProcess& job, const QString& mpi, int ranks, const QStringList& arguments,
                              const QStringList& variables)
{
    ++m_jobs;
    job.setProcessChannelMode(QProcess::MergedChannels);
    job.start("env",
              clusterVariables() + variables
                  + QStringList{"mpirun." + mpi, "-n", QString::number(ranks), clusterWarpline, "serve"} + arguments);
    QByteArray said;
    while (!said.contains("Socket") && job.waitForReadyRead(-1))
        said += job.readAll();
    return said.toStdString();
}

} // namespace warpline::test
