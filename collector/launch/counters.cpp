#include "collector/launch/counters.h"

#include "collector/journal/counter_queries.h"
#include "model/trace/errors.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <sstream>

namespace warpline::launch {
namespace {

[[noreturn]] void answerQuery(const Interface& interface, const std::filesystem::path& libraries,
                              const std::vector<std::string>& names, int file)
{
    void* const library = dlopen((libraries / interface.library).c_str(), RTLD_LAZY);
    const auto query = reinterpret_cast<CounterQuery>(library ? dlsym(library, counterQueryName) : nullptr);
    if (query)
        query(interface.name, names.empty() ? nullptr : fmt::to_string(fmt::join(names, ",")).c_str(), file);
    else
        dprintf(file, "\tnot built\n");
    _exit(0);
}

} // namespace

CounterAnswer queryCounters(const Interface& interface, const std::filesystem::path& libraries,
                            const std::vector<std::string>& names)
{
    std::array<int, 2> ends{};
    const pid_t child = pipe(ends.data()) == 0 ? fork() : -1;
    if (child < 0)
        return {{}, std::generic_category().message(errno)};
    if (child == 0)
        answerQuery(interface, libraries, names, ends[1]);
    close(ends[1]);
    std::string text;
    std::array<char, 4096> buffer{};
    for (ssize_t count = 0; (count = read(ends[0], buffer.data(), buffer.size())) > 0;)
        text.append(buffer.data(), count);
    close(ends[0]);
    int status = 0;
    waitpid(child, &status, 0);

    CounterAnswer answer{{}, WIFSIGNALED(status) ? "the library crashed when it was asked" : ""};
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        const std::size_t tab = std::min(line.find('\t'), line.size());
        const std::string rest = line.substr(std::min(tab + 1, line.size()));
        if (tab == 0)
            answer.obstacle = rest;
        else
            answer.counters.emplace_back(line.substr(0, tab), rest);
    }
    return answer;
}

void checkCounterNames(const Interface& interface, const Settings& settings)
{
    const std::vector<std::string>& names = settings.*interface.counters;
    if (std::ranges::any_of(
            names, [](const std::string& name) { return name.empty() || name.find_first_of("\t\n") != name.npos; }))
        throw Error(fmt::format("{}: a counter's name is empty, or is not one line.", interface.option));
    const CounterAnswer unknown = queryCounters(interface, settings.libraries, names);
    if (!unknown.counters.empty()) {
        throw Error(fmt::format("{}: there is no counter '{}'. See `warpline record --list-counters`.",
                                interface.option, unknown.counters.front().first));
    }
}

} // namespace warpline::launch
