#include "app/gui/launcher/run_history.h"

#include <QFile>
#include <QSettings>

namespace warpline {

namespace {

constexpr const char* storedRuns = "v1/runs";
constexpr qsizetype runsKept = 20;

QSettings runStore()
{
    return {QSettings::IniFormat, QSettings::UserScope, "warpline", "runs"};
}

template <class Request, class Visit>
void visitStoredFields(Request& run, Visit visit)
{
    visit("program", run.program);
    visit("arguments", run.arguments);
    visit("folder", run.folder);
    visit("environment", run.environment);
    visit("launcher", run.launcher);
    visit("ranks", run.ranks);
    visit("launcherArguments", run.launcherArguments);
    visit("output", run.output);
    visit("without", run.without);
    visit("filter", run.filter);
    visit("throttle", run.throttle);
    visit("profilerRange", run.profilerRange);
    visit("maxMegabytes", run.maxMegabytes);
    visit("delaySeconds", run.delaySeconds);
    visit("durationSeconds", run.durationSeconds);
    visit("sample", run.sample);
    visit("sampleRate", run.sampleRate);
    visit("counters", run.counters);
    visit("gpuCounters", run.gpuCounters);
    visit("kernelCounters", run.kernelCounters);
    visit("gpuPower", run.gpuPower);
    visit("values", run.values);
}

} // namespace

QList<RunRequest> earlierRuns()
{
    QSettings store = runStore();
    QList<RunRequest> runs;
    const int count = std::min<int>(store.beginReadArray(storedRuns), runsKept);
    for (int i = 0; i < count; ++i) {
        store.setArrayIndex(i);
        RunRequest run;
        visitStoredFields(
            run, [&]<class T>(const char* key, T& field) { field = qvariant_cast<T>(store.value(key, field)); });
        if (!run.program.isEmpty())
            runs << run;
    }
    store.endArray();
    return runs;
}

void rememberRun(const RunRequest& request)
{
    RunRequest run = request;
    // The next window may start elsewhere.
    run.folder = run.workingFolder();
    QList<RunRequest> runs = earlierRuns();
    runs.removeAll(run);
    runs.prepend(run);

    QSettings store = runStore();
    store.remove(storedRuns);
    store.beginWriteArray(storedRuns);
    for (int i = 0; i < std::min(runs.size(), runsKept); ++i) {
        store.setArrayIndex(i);
        visitStoredFields(runs.at(i), [&](const char* key, const auto& field) { store.setValue(key, field); });
    }
    store.endArray();
    store.sync();
    // Arguments and variables may hold secrets.
    QFile::setPermissions(store.fileName(), QFile::ReadOwner | QFile::WriteOwner);
}

void forgetRuns()
{
    runStore().remove(storedRuns);
}

} // namespace warpline
