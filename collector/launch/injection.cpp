#include "collector/launch/injection.h"

#include "collector/journal/environment.h"
#include "collector/launch/interfaces.h"
#include "collector/launch/system.h"
#include "model/trace/environment.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <cstring>
#include <set>

namespace warpline::launch {
namespace {

std::string joinedList(const std::string& first, char separator, const std::string& second)
{
    return first.empty() || second.empty() ? first + second : first + separator + second;
}

} // namespace

Injection::Injection(const Settings& settings, const Program& program, const OutputFolder& folder)
    : command(settings.command)
    , m_folder(folder)
{
    if (!program.obstacle.empty())
        notes.push_back(program.obstacle);
    addLibraries(settings, program);
    addSettings(settings);
    if (!folder.job().isShared())
        forwardThroughOpenMpi();
    if (isMpiLauncher(command[0]))
        mergeIntoLauncherOptions();
}

Injection::~Injection()
{
    if (std::error_code ignored; !m_temporary.empty())
        std::filesystem::remove_all(m_temporary, ignored);
}

void Injection::addLibraries(const Settings& settings, const Program& program)
{
    // The loader splits LD_PRELOAD at spaces and colons and expands $ in it, and nothing escapes them.
    const std::filesystem::path libraries = without(" :;$", settings.libraries);
    m_preload = libraries / coreLibrary;
    std::set<std::filesystem::path> injected{m_preload};
    for (const Interface& interface : allInterfaces()) {
        const std::filesystem::path library = libraries / interface.library;
        if (!isRecorded(interface, settings) || !exists(library))
            continue;
        if (const auto [name, value] = interface.preset; name)
            variables[name] = environmentValue(name, value);
        if (!injected.insert(library).second)
            continue;
        const std::filesystem::path taken = environmentValue(interface.injectedBy);
        if (std::string_view(interface.injectedBy) == preloadVariable) {
            m_preload += ':' + library.string();
        } else if (taken.empty() || taken.filename() == library.filename()) {
            variables[interface.injectedBy] = library;
        } else if (interface.separator) {
            variables[interface.injectedBy] = joinedList(taken, interface.separator, library);
        } else {
            notes.push_back(fmt::format("{} were not recorded: {} is taken by {}.", interface.description,
                                        interface.injectedBy, taken.string()));
        }
    }
    // The loader of a 32-bit program would complain about each library on the program's standard error.
    if (program.is32Bit)
        m_preload.clear();
    variables[preloadVariable] = joinedList(m_preload, ':', environmentValue(preloadVariable));
    variables["ASAN_OPTIONS"] = joinedList("verify_asan_link_order=0", ':', environmentValue("ASAN_OPTIONS"));
}

void Injection::addSettings(const Settings& settings)
{
    variables[environment::journals] = m_folder.journals();
    variables[environment::without] = fmt::to_string(fmt::join(settings.without, ","));
    variables[environment::throttleCalls] = std::to_string(settings.throttle.calls);
    variables[environment::throttleNs] = std::to_string(settings.throttle.meanBelow.count());
    variables[environment::maxBytes] = settings.maxBytes ? std::to_string(settings.maxBytes) : "";
    variables[environment::profilerRange] = settings.profilerRange ? "1" : "";
    variables[environment::sampleRate] = settings.sampleRate ? std::to_string(settings.sampleRate) : "";
    variables[environment::counters] = fmt::to_string(fmt::join(settings.counters, ","));
    variables[environment::gpuCounters] = fmt::to_string(fmt::join(settings.gpuCounters, ","));
    variables[environment::kernelCounters] = fmt::to_string(fmt::join(settings.kernelCounters, ","));
    variables[environment::copyValues] = settings.copyValues;
    variables[environment::accValues] = settings.accValues;
    variables[environment::gpuPower] = settings.gpuPower ? "1" : "";

    const Nanoseconds from = std::chrono::system_clock::now().time_since_epoch() + settings.delay;
    variables[environment::from] = settings.delay.count() ? std::to_string(from.count()) : "";
    variables[environment::to] = settings.duration.count() ? std::to_string((from + settings.duration).count()) : "";

    std::string& filter = variables[environment::filter];
    if (!settings.filterRules.empty()) {
        filter = m_folder.journals() / fmt::format("filter.{}", m_folder.job().rank);
        storeText(filter, fmt::format("{}\n", fmt::join(settings.filterRules, "\n")));
    }
}

/// MPICH and Slurm hand the whole environment to other hosts, but Open MPI only what it is told to, and it aborts if it
/// is told both by -x and by mca_base_env_list. So our variables are put in front of its daemon, which ranks inherit.
/// That command may or may not pass through a shell, so values that would need quoting go by name instead.
void Injection::forwardThroughOpenMpi()
{
    static const RE2 plain(R"([\w./+,:=@%-]*)");
    std::vector<std::string> names;
    std::string agent = "/usr/bin/env";
    bool allPlain = true;
    for (const auto& [name, value] : variables) {
        if (value.empty())
            continue;
        names.push_back(name);
        agent += fmt::format(" {}={}", name, value);
        allPlain &= RE2::FullMatch(value, plain);
    }

    constexpr const char* agentVariable = "OMPI_MCA_orte_launch_agent";
    constexpr const char* listVariable = "OMPI_MCA_mca_base_env_list";
    constexpr const char* tuneVariable = "OMPI_MCA_mca_base_envar_file_prefix";
    if (allPlain) {
        variables[agentVariable] = agent + ' ' + environmentValue(agentVariable, "orted");
    } else if (const std::string list = environmentValue(listVariable); !list.empty()) {
        variables[listVariable] = fmt::format("{};{}", fmt::join(names, ";"), list);
    } else if (std::ranges::find(command, "mca_base_env_list") == command.end()) {
        const std::filesystem::path tuneFile = m_folder.journals() / "openmpi.tune";
        storeText(tuneFile, fmt::format("-x {}\n", fmt::join(names, "\n-x ")));
        variables[tuneVariable] = joinedList(environmentValue(tuneVariable), ',', without(",:;$`\"\\", tuneFile));
    }
}

/// These options would replace our preload instead of adding to it.
void Injection::mergeIntoLauncherOptions()
{
    const std::string assignment = preloadVariable + std::string("=");
    for (std::size_t index = 1; index + 1 < command.size(); ++index) {
        const std::string& option = command[index];
        std::string& value = command[index + 1];
        const bool setsVariable = option == "-x" || option == "-genv" || option == "-env";
        if (setsVariable && value.starts_with(assignment))
            value.insert(assignment.size(), m_preload + ':');
        else if (setsVariable && option != "-x" && value == preloadVariable && index + 2 < command.size())
            command[index + 2] = joinedList(m_preload, ':', command[index + 2]);
    }
}

std::filesystem::path Injection::without(std::string_view separators, const std::filesystem::path& path)
{
    const auto isPlain = [&](const std::string& text) { return text.find_first_of(separators) == std::string::npos; };
    if (isPlain(path))
        return path;

    // Other hosts see the journals, but not this host's /tmp.
    std::filesystem::path folder = m_folder.journals();
    if (!isPlain(folder)) {
        if (std::string name = "/tmp/warpline-XXXXXX"; m_temporary.empty()) {
            if (!mkdtemp(name.data()))
                throw Error(fmt::format("Cannot make a link to {} in /tmp: {}.", path.string(), std::strerror(errno)));
            m_temporary = name;
        }
        folder = m_temporary;
    }
    std::filesystem::path link = folder / fmt::format("{}.{}", path.filename().string(), m_folder.job().rank);
    create_symlink(path, link);
    return link;
}

} // namespace warpline::launch
