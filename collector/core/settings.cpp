#include "collector/core/settings.h"

#include "collector/core/recorder.h"
#include "collector/journal/environment.h"

#include <cxxabi.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <unistd.h>

#include <memory>

namespace warpline::collector {
namespace {

const char* settingText(const char* name)
{
    const char* value = secure_getenv(name);
    return value ? value : "";
}

std::uint64_t settingNumber(const char* name)
{
    return std::strtoull(settingText(name), nullptr, 10);
}

std::uint64_t settingInstant(const char* name, std::uint64_t unset)
{
    const std::uint64_t instant = settingNumber(name);
    const std::uint64_t bootTime = realTimeNow() - now();
    return instant == 0 ? unset : std::max(instant, bootTime) - bootTime;
}

} // namespace

bool Settings::wants(std::string_view interface) const
{
    return without.find("," + std::string(interface) + ",") == std::string::npos;
}

bool Settings::excludes(std::string_view name) const
{
    if (filter.empty())
        return false;
    const std::string mangled(name);
    const std::unique_ptr<char, decltype(&std::free)> demangled(
        name.starts_with("_Z") ? abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr) : nullptr, std::free);
    const std::string readable = demangled ? demangled.get() : mangled;
    // "solve" is what a user calls "solve(double*, int)".
    const std::string bare = demangled ? readable.substr(0, readable.rfind('(')) : readable;
    for (std::size_t i = filter.size(); i-- > 0;) {
        const std::string* rule = &filter[i];
        const char sign = rule->front();
        const auto matches = [&](const std::string& text) { return fnmatch(rule->c_str() + 1, text.c_str(), 0) == 0; };
        if (sign == '<' || sign == '>' ? matches(mangled) : matches(readable) || matches(bare))
            return sign == '-' || sign == '<';
    }
    return false;
}

Settings readSettings()
{
    Settings settings{.journals = settingText(environment::journals),
                      .without = std::string(",") + settingText(environment::without) + ",",
                      .throttleCalls = settingNumber(environment::throttleCalls),
                      .throttleNs = settingNumber(environment::throttleNs),
                      .maxBytes = settingNumber(environment::maxBytes),
                      .from = settingInstant(environment::from, 0),
                      .to = settingInstant(environment::to, UINT64_MAX),
                      .profilerRange = settingNumber(environment::profilerRange) == 1};
    const std::string rules = contentOfFile(settingText(environment::filter));
    for (std::size_t start = 0, end = 0; start < rules.size(); start = end + 1) {
        end = std::min(rules.find('\n', start), rules.size());
        if (end > start)
            settings.filter.push_back(rules.substr(start, end - start));
    }
    return settings;
}

std::uint64_t realTimeNow()
{
    timespec time{};
    clock_gettime(CLOCK_REALTIME, &time);
    return time.tv_sec * std::uint64_t{1'000'000'000} + time.tv_nsec;
}

std::string contentOfFile(const char* path)
{
    std::string content;
    const int file = *path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return content;
    std::array<char, 1024> buffer{};
    for (ssize_t count = 0; (count = read(file, buffer.data(), buffer.size())) > 0;)
        content.append(buffer.data(), count);
    close(file);
    return content;
}

} // namespace warpline::collector
