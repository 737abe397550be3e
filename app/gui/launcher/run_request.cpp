#include "app/gui/launcher/run_request.h"

#include "app/gui/launcher/shell_words.h"
#include "model/trace/environment.h"

#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>

namespace warpline {

namespace {

QString withHomeExpanded(const QString& path)
{
    return path == "~" || path.startsWith("~/") ? QDir::homePath() + path.mid(1) : path;
}

QStringList typedWords(const QString& line)
{
    return splitShellWords(line).value_or(QStringList());
}

bool isOnSearchPath(const RunRequest& request, const QString& name)
{
    QStringList folders;
    for (const QString& variable : request.variables()) {
        if (variable.startsWith("PATH="))
            folders = variable.mid(5).split(':');
    }
    return !QStandardPaths::findExecutable(name, folders).isEmpty();
}

/// A bare name that only the working folder has gets the "./" that a shell would need.
QString programWord(const RunRequest& request)
{
    QString program = withHomeExpanded(request.program);
    if (!program.contains('/') && QFileInfo(QDir(request.workingFolder()), program).isFile()
        && !isOnSearchPath(request, program))
        program.prepend("./");
    return program;
}

QString programProblem(const RunRequest& request)
{
    const QString program = programWord(request);
    const QFileInfo file(QDir(request.workingFolder()), program);
    if (program.contains('/') ? file.isFile() : isOnSearchPath(request, program))
        return !program.contains('/') || file.isExecutable() ? QString() : "The program is not executable.";
    return request.program.contains(' ') ? "The program was not found. Its arguments go in the next field."
                                         : "The program was not found.";
}

/// The recorder refuses an empty name, which a comma at the end would be.
QString tidyCounters(const QString& typed)
{
    QStringList names = typed.split(',');
    for (QString& name : names)
        name = name.trimmed();
    names.removeAll(QString());
    return names.join(',');
}

QStringList measurementArguments(const RunRequest& request)
{
    QStringList words;
    if (request.sample)
        words << "--sample";
    if (request.sample && request.sampleRate != RunRequest().sampleRate)
        words << "--sample-rate" << QString::number(request.sampleRate);
    const auto addList = [&](const char* option, const QString& typed) {
        if (const QString names = tidyCounters(typed); !names.isEmpty())
            words << option << names;
    };
    addList("--counters", request.counters);
    addList("--gpu-counters", request.gpuCounters);
    addList("--kernel-counters", request.kernelCounters);
    if (request.gpuPower)
        words << "--gpu-power";
    if (request.values)
        words << "--values";
    return words;
}

} // namespace

QString RunRequest::problem() const
{
    if (program.isEmpty())
        return "Choose a program to record.";
    if (!QFileInfo(workingFolder()).isDir())
        return "The working folder does not exist.";
    if (!splitShellWords(arguments))
        return "A quote is left open in the arguments.";
    if (!splitShellWords(environment))
        return "A quote is left open in the environment.";
    if (!launcher.isEmpty() && !splitShellWords(launcherArguments))
        return "A quote is left open in the launcher's arguments.";
    static const QRegularExpression assignment("^[A-Za-z_][A-Za-z0-9_]*=");
    if (variables().filter(assignment) != variables())
        return "Write the environment as NAME=value, separated by spaces.";
    if (!filter.isEmpty() && !QFileInfo(QDir(workingFolder()), withHomeExpanded(filter)).isFile())
        return "The filter file does not exist.";
    const QStringList asked = measurements();
    if (asked.contains("gpu-counters") && asked.contains("kernel-counters"))
        return "Choose GPU counters or kernel counters, not both.";
    for (const QString& name : asked) {
        if (without.contains(name) || without.contains(baseInterface(name)))
            return "Untick " + name + ", which needs an interface that is left out.";
    }
    // A launcher may find the program on other hosts.
    return launcher.isEmpty() ? programProblem(*this) : QString();
}

QStringList RunRequest::measurements() const
{
    QStringList names;
    if (sample)
        names << "sampling";
    if (!tidyCounters(counters).isEmpty())
        names << "papi";
    if (!tidyCounters(gpuCounters).isEmpty())
        names << "gpu-counters";
    if (!tidyCounters(kernelCounters).isEmpty())
        names << "kernel-counters";
    if (gpuPower)
        names << "gpu-power";
    if (values)
        names << "values";
    return names;
}

void RunRequest::setRecorded(const QString& interface, bool recorded)
{
    without.removeAll(interface);
    if (recorded)
        return;
    without << interface;
    without.sort();
    if (interface == "cuda") {
        gpuCounters.clear();
        kernelCounters.clear();
        gpuPower = false;
    }
}

QString RunRequest::workingFolder() const
{
    return QDir::cleanPath(QDir::current().absoluteFilePath(withHomeExpanded(folder)));
}

QString RunRequest::outputFolder() const
{
    const QDir base(workingFolder());
    if (!output.isEmpty())
        return QDir::cleanPath(base.absoluteFilePath(withHomeExpanded(output)));
    const QString name = QFileInfo(program).fileName();
    const QString stem = base.absoluteFilePath((name.isEmpty() ? "program" : name) + "-trace");
    QString path = stem;
    for (int number = 2; QFileInfo::exists(path); ++number)
        path = stem + '-' + QString::number(number);
    return path;
}

QStringList RunRequest::variables() const
{
    return typedWords(environment);
}

QStringList RunRequest::commandWords() const
{
    QStringList words;
    if (!launcher.isEmpty())
        words << launcher << "-n" << QString::number(ranks) << typedWords(launcherArguments);
    return words << programWord(*this) << typedWords(arguments);
}

QStringList RunRequest::recordArguments(bool replace) const
{
    const QString target = outputFolder();
    const QString relative = QDir(workingFolder()).relativeFilePath(target);
    QStringList words{"record", "-o", relative.startsWith('.') || relative.startsWith('-') ? target : relative};
    if (replace)
        words << "--force";
    if (!without.isEmpty())
        words << "--without" << without.join(',');
    if (!filter.isEmpty())
        words << "--filter" << withHomeExpanded(filter);
    if (!throttle)
        words << "--no-throttle";
    words << measurementArguments(*this);
    if (maxMegabytes > 0)
        words << "--max-size" << QString::number(maxMegabytes) + "MB";
    if (delaySeconds > 0)
        words << "--delay" << QString::number(delaySeconds, 'g', 12) + 's';
    if (durationSeconds > 0)
        words << "--duration" << QString::number(durationSeconds, 'g', 12) + 's';
    if (profilerRange)
        words << "--profiler-range";
    return words << "--" << commandWords();
}

QString RunRequest::shellCommand(bool replace) const
{
    QStringList parts{"cd", shellQuoted(workingFolder()), "&&"};
    // A quoted name would no longer make an assignment.
    for (const QString& variable : variables())
        parts << variable.section('=', 0, 0) + '=' + shellQuoted(variable.section('=', 1));
    const bool onPath = QFileInfo(QStandardPaths::findExecutable("warpline")) == QFileInfo(recorderPath())
        && variables().filter(QRegularExpression("^PATH=")).isEmpty();
    parts << (onPath ? "warpline" : shellQuoted(recorderPath())) << shellJoined(recordArguments(replace));
    return parts.join(' ');
}

QString baseInterface(const QString& interface)
{
    static const QStringList onCuda{"nccl", "gpu-counters", "kernel-counters", "gpu-power"};
    if (onCuda.contains(interface))
        return "cuda";
    return interface == "nvshmem" ? "nvtx" : QString();
}

QString recorderPath()
{
    return QString::fromStdString(installedProgram());
}

QStringList installedLaunchers()
{
    QStringList names{"mpirun", "mpiexec", "mpirun.openmpi", "mpirun.mpich", "srun"};
    names.removeIf([](const QString& name) { return QStandardPaths::findExecutable(name).isEmpty(); });
    return names;
}

} // namespace warpline
