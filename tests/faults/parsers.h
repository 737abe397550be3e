// Each parser of ours behind one interface, for libFuzzer and for the seeded mutation test.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace warpline::test {

struct ParserTrial {
    std::vector<std::string> seeds; ///< Sound inputs.

    /// Parses an input and uses the result. It may throw Error, and do nothing else amiss.
    std::function<void(const std::string&)> run;
};

struct Parser {
    const char* name;
    int quickRounds; ///< So many inputs take it a second or two under the sanitizers.
    ParserTrial (*prepare)(const std::filesystem::path& emptyFolder);
};

std::span<const Parser> allParsers();

} // namespace warpline::test
