#include "tests/collector/mpi_run.h"

#include <QFile>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QTest>

namespace warpline::test {

MpiRun::MpiRun()
{
    QFETCH_GLOBAL(QString, mpi);
    abi = mpi;
    timeLimitSeconds = 60;
    environment.insert({{"OMPI_MCA_pml", "ob1"},
                        {"OMPI_MCA_osc", "sm"},
                        {"OMPI_MCA_btl_vader_single_copy_mechanism", "none"},
                        {"OMPI_MCA_mpi_yield_when_idle", "1"},
                        {"UCX_TLS", "self,sm"}});
}

void MpiRun::addRowForEachMpi()
{
    QTest::addColumn<QString>("mpi");
    for (const char* name : {"openmpi", "mpich"})
        QTest::newRow(name) << name;
}

bool MpiRun::has(const QString& name) const
{
    return QFile::exists(program(name)) && !QStandardPaths::findExecutable(launcher().first()).isEmpty();
}

QString MpiRun::program(const QString& name) const
{
    return testProgram("mpi_" + name + "_" + abi);
}

QStringList MpiRun::launcher() const
{
    return {"mpiexec." + abi};
}

RunOutcome MpiRun::recordRanks(int ranks, const QString& name, const QStringList& arguments, const QStringList& options)
{
    return record(launcher() << "-n" << QString::number(ranks) << program(name) << arguments, options);
}

QStringList MpiRun::problems() const
{
    QStringList kinds = problemKinds();
    if (const QString faults = archiveFaults(); !faults.isEmpty())
        kinds << faults;
    return kinds;
}

int MpiRun::calls(const QString& function, const QStringList& options) const
{
    return callsOf(report("functions", options), function);
}

QStringList MpiRun::events(const QString& pattern)
{
    if (m_printed.isEmpty())
        m_printed = run({"otf2-print", "run/traces.otf2"}).out.split('\n');
    const QRegularExpression expression(pattern);
    QStringList found;
    for (const QString& line : std::as_const(m_printed)) {
        if (const QRegularExpressionMatch match = expression.match(line); match.hasMatch())
            found << (match.lastCapturedIndex() > 0 ? match.captured(1) : line);
    }
    return found;
}

} // namespace warpline::test
