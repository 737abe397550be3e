#include "collector/launch/settings.h"

#include "model/query/scope.h"
#include "model/trace/errors.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <cmath>

namespace warpline::launch {

std::uint64_t parseSize(const std::string& text)
{
    static const RE2 form(R"((?i) *(\d*\.?\d+) *(?:([kmgt])(i?)b?|b) *)");
    double count = 0;
    std::string prefix;
    std::string binary;
    if (RE2::FullMatch(text, form, &count, &prefix, &binary)) {
        const auto power = prefix.empty() ? 0 : std::string_view("kmgt").find(std::tolower(prefix[0])) + 1;
        const double bytes = std::round(count * std::pow(binary.empty() ? 1000 : 1024, power));
        if (bytes >= 1 && bytes < 1e18)
            return static_cast<std::uint64_t>(bytes);
    }
    throw Error(fmt::format("'{}' is no size. Write one above zero with a unit, like 500MB or 2GiB.", text));
}

Nanoseconds parseSpan(const std::string& text)
{
    // Two spans are added to the present, and that must fit.
    const Nanoseconds span = parseTime(text);
    if (span > std::chrono::years(10))
        throw Error(fmt::format("The time '{}' is too large.", text));
    return span;
}

Throttle parseThrottle(const std::string& text)
{
    static const RE2 form(R"( *(\d+) *,([^,]*))");
    std::uint64_t calls = 0;
    std::string time;
    if (!RE2::FullMatch(text, form, &calls, &time) || calls == 0)
        throw Error(fmt::format("'{}' is not a count of calls above zero and a time, like 100000,10us.", text));
    return {calls, parseSpan(time)};
}

} // namespace warpline::launch
