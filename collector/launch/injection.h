// The command and the variables that bring the collector into a program, on this host and on others.
#pragma once

#include "collector/launch/output_folder.h"
#include "collector/launch/program.h"

#include <map>

namespace warpline::launch {

class Injection {
public:
    /// Writes what the program will read into the journals' folder. Throws Error.
    Injection(const Settings& settings, const Program& program, const OutputFolder& folder);
    ~Injection();
    Injection(const Injection&) = delete;
    Injection& operator=(const Injection&) = delete;

    std::vector<std::string> command;
    std::map<std::string, std::string> variables; ///< To set over ours. An empty value unsets.
    std::vector<std::string> notes; ///< For the closing summary.

private:
    void addLibraries(const Settings& settings, const Program& program);
    void addSettings(const Settings& settings);
    void forwardThroughOpenMpi();
    void mergeIntoLauncherOptions();

    /// `path`, or a link to it if it holds one of `separators`.
    std::filesystem::path without(std::string_view separators, const std::filesystem::path& path);

    const OutputFolder& m_folder;
    std::string m_preload; ///< Our part of LD_PRELOAD.
    std::string m_temporary;
};

} // namespace warpline::launch
