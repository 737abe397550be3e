// What `warpline` and `warpline-gui` share: options, their meaning for a trace, and how a command ends.
#pragma once

#include "app/options/scope_options.h"
#include "model/query/opened_trace.h"

#include <array>

namespace warpline {

/// For the help of `warpline`, which cannot load the list in views/charts without Qt.
inline constexpr std::array chartNames{
    "timeline",  "call-stack", "summary-timeline", "counters", "radar",  "functions",
    "processes", "kernels",    "transfers",        "messages", "matrix", "call-tree",
    "io",        "overview",   "efficiency",       "waits",    "gpu",    "critical-path"};

/// `TRACE`, `--align` and the part to open.
struct TraceArgument {
    std::string path;
    bool align = false;
    TracePart part;

    TraceRequest request() const { return {{path}, align, part}; }
};

/// `warpline render`, checked by `warpline` and handed to `warpline-gui --render`.
struct RenderRequest {
    TraceArgument trace;
    std::string output; ///< Ends in .png, .svg or .pdf, in either case.
    std::string chart = "timeline";
    int width = 1600;
    int height = 0; ///< Zero lets the chart choose one that suits its content.
    bool dark = false;
    ScopeOptions scope;
    std::vector<std::string> options; ///< The chart's, each as KEY=VALUE.
};

/// The arguments that follow `warpline-gui --render`, and the reverse.
std::vector<std::string> renderArguments(const RenderRequest& request);
RenderRequest parseRenderArguments(const std::vector<std::string>& arguments);

/// Opens a trace for a command, with progress on a terminal and a warning if it has problems, and calls `use`.
/// If the index turns out to be damaged, rebuilds it and calls `use` again.
void withTrace(const TraceArgument& argument, const std::function<void(const OpenedTrace&)>& use);

/// Makes a write past `ulimit -f` fail like one to a full disk, instead of ending the process.
void outliveFileSizeLimit();

/// Returns what `command` returns. If it throws, prints the error and returns 2.
int runCommand(const std::function<int()>& command);

/// The folder of the bundled example trace.
std::filesystem::path exampleTrace();

} // namespace warpline
