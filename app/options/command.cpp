// What every command says on standard error: progress, warnings and the reason that it failed.
#include "app/options/options.h"
#include "collector/archive/journal_importer.h"
#include "model/export/table_writer.h"
#include "model/report/units.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <iostream>
#include <utility>

namespace warpline {
namespace {

/// One line that is redrawn in place, and wiped at the end.
class ProgressLine {
public:
    ~ProgressLine()
    {
        if (m_percent >= 0)
            std::cerr << "\r\033[K";
    }

    void show(double fraction)
    {
        const int percent = static_cast<int>(fraction * 100);
        if (std::exchange(m_percent, percent) != percent)
            std::cerr << fmt::format("\rIndexing the trace: {}%", percent);
    }

private:
    int m_percent = -1;
};

OpenedTrace openWithProgress(const TraceArgument& argument)
{
    ProgressLine line;
    OpenOptions options;
    if (isatty(STDERR_FILENO))
        options.progress = [&line](double fraction) { line.show(fraction); };
    return openRequestedTrace(argument.request(), options);
}

void warnOfProblems(const TraceArgument& argument, const OpenedTrace& trace)
{
    const Definitions& definitions = trace.definitions();
    const bool skewed = std::ranges::count(definitions.problems, ProblemKind::ClockSkew, &Problem::kind) > 0;
    std::vector<std::string> kinds;
    for (const Problem& problem : definitions.problems)
        kinds.push_back(fmt::format("{} ({})", problemName(problem.kind), formatCount(problem.count)));
    if (!kinds.empty()) {
        std::cerr << fmt::format("warpline: warning: {} has problems: {}. `warpline info` explains them.{}\n",
                                 printable(argument.path), fmt::join(kinds, ", "),
                                 skewed && !argument.align ? " --align moves the ranks so that their clocks agree."
                                                           : "");
    }
    if (const std::string notice = partNotice(definitions); !notice.empty())
        std::cerr << fmt::format("warpline: warning: {}\n", notice);
    if (const std::string shortfall = argument.align ? alignmentShortfall(trace) : ""; !shortfall.empty())
        std::cerr << fmt::format("warpline: warning: {}: {}\n", printable(argument.path), shortfall);
}

} // namespace

void withTrace(const TraceArgument& argument, const std::function<void(const OpenedTrace&)>& use)
{
    try {
        const OpenedTrace trace = openWithProgress(argument);
        warnOfProblems(argument, trace);
        use(trace);
    } catch (const DamagedIndex&) {
        use(openWithProgress(argument));
    }
}

void outliveFileSizeLimit()
{
    // A handler, since a program that is recorded would inherit SIG_IGN.
    if (std::signal(SIGXFSZ, [](int) {}) == SIG_IGN)
        std::signal(SIGXFSZ, SIG_IGN);
}

int runCommand(const std::function<int()>& command)
{
    try {
        outliveFileSizeLimit();
        addImporter(archive::journalImporter);
        return command();
    } catch (const std::bad_alloc&) {
        std::cerr << "warpline: Out of memory. Narrow the request, or use a larger machine.\n";
    } catch (const std::exception& error) {
        std::cerr << "warpline: " << printable(error.what()) << '\n';
    }
    return 2;
}

} // namespace warpline
