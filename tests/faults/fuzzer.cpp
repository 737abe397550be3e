// warpline_fuzzer --parser=NAME CORPUS [libFuzzer's options]: see `./dev fuzz`.
#include "model/trace/errors.h"
#include "tests/faults/parsers.h"
#include "tests/support/scratch.h"

#include <fmt/core.h>
#include <tbb/global_control.h>

namespace {

warpline::test::ParserTrial fuzzedTrial;

} // namespace

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments)
{
    using namespace warpline::test;
    const auto isAsked = [&](const Parser& parser) {
        return *count > 2 && (*arguments)[1] == fmt::format("--parser={}", parser.name);
    };
    const auto parser = std::ranges::find_if(allParsers(), isAsked);
    if (parser == allParsers().end()) {
        fmt::print(stderr, "Name one of these parsers:\n");
        for (const Parser& each : allParsers())
            fmt::print(stderr, "  {}\n", each.name);
        std::exit(2);
    }
    static const tbb::global_control repeatable(tbb::global_control::max_allowed_parallelism, 1);
    static const ScratchCache cache;
    static const ScratchFolder folder;
    fuzzedTrial = parser->prepare(folder.path());
    const std::filesystem::path corpus = (*arguments)[2];
    for (std::size_t i = 0; i < fuzzedTrial.seeds.size() && is_directory(corpus); ++i)
        setContent(corpus / fmt::format("seed-{}", i), fuzzedTrial.seeds[i]);
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size)
try {
    fuzzedTrial.run({bytes, size});
    return 0;
} catch (const warpline::Error&) {
    return 0;
}
