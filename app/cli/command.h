// The family of commands, and the options that several of them take.
#pragma once

#include "app/cli/output.h"
#include "app/options/options.h"

#include <CLI/App.hpp>

#include <span>

namespace warpline {

/// Does a command's work once its options are parsed, and gives the exit status. `record` gets the words after `--`.
using Action = std::function<int(const std::vector<std::string>& commandWords)>;

struct Command {
    const char* name;
    const char* summary;
    Action (*define)(CLI::App& parser); ///< Adds the command's options to its own parser.
};

std::span<const Command> allCommands();

/// For CLI11's check(). Empty if the name is good.
std::string traceNameComplaint(const std::string& name);

void addTraceArgument(CLI::App& parser, TraceArgument& trace);
void addAlignFlag(CLI::App& parser, bool& align);
void addPartOptions(CLI::App& parser, TracePart& part);
void addScopeOptions(CLI::App& parser, ScopeOptions& options);
void addFormatOption(CLI::App& parser, std::string& format, const char* help);
void addOutputOptions(CLI::App& parser, OutputOptions& options);

} // namespace warpline
