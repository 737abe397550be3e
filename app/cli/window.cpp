#include "app/cli/window.h"

#include "app/options/options.h"
#include "model/remote/address.h"
#include "model/trace/environment.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

namespace warpline {
namespace {

void requireDisplay()
{
    // Qt would abort, with advice about its plug-ins.
    const auto isSet = [](const char* name) { return !environmentValue(name).empty(); };
    if (std::ranges::none_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}, isSet))
        throw Error("There is no display for the window. `warpline render` and `warpline stats` work without one.");
}

} // namespace

void execBeside(const std::string& name, std::vector<std::string> arguments, std::string_view need)
{
    std::string program = installedProgram(name);
    std::vector<char*> pointers{program.data()};
    for (std::string& argument : arguments)
        pointers.push_back(argument.data());
    pointers.push_back(nullptr);
    execv(program.c_str(), pointers.data());
    throw Error(fmt::format("Cannot start {}: {}. {}", program, std::generic_category().message(errno), need));
}

void execGui(std::vector<std::string> arguments)
{
    execBeside("warpline-gui", std::move(arguments),
               "The window, pictures and pages need the package warpline-gui, or a build with Qt 6.");
}

void execWindow(const std::vector<std::string>& traces, const std::string& view, bool align, const TracePart& part)
{
    for (const std::string& trace : traces) {
        if (!std::filesystem::exists(trace) && !remote::addressOf(trace))
            throw Error(fmt::format("{} is neither a trace nor a command. See `warpline --help`.", trace));
    }
    std::vector<std::string> arguments = traces;
    if (!view.empty()) {
        if (traces.empty())
            throw Error("--view needs a trace to apply to: warpline TRACE --view FILE.");
        readView(view); // Refuses a bad one before any window opens.
        arguments.insert(arguments.begin(), {"--view", view});
    }
    if (const std::vector<std::string> words = partWords(part); !words.empty()) {
        if (traces.empty())
            throw Error(fmt::format("{} needs a trace to apply to.", words.front()));
        arguments.insert(arguments.begin(), words.begin(), words.end());
    }
    if (align) {
        if (traces.empty())
            throw Error("--align needs a trace to apply to: warpline TRACE --align.");
        arguments.insert(arguments.begin(), "--align");
    }
    requireDisplay();
    execGui(arguments);
}

void execComparisonWindow(const std::string& base, const std::string& next, bool align)
{
    for (const std::string& trace : {base, next}) {
        if (!std::filesystem::exists(trace) && !remote::addressOf(trace))
            throw Error(fmt::format("Cannot open {}: there is no such file or folder.", trace));
    }
    requireDisplay();
    std::vector<std::string> arguments{"--compare", base, next};
    if (align)
        arguments.insert(arguments.begin(), "--align");
    execGui(arguments);
}

} // namespace warpline
