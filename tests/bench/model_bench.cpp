#include "tests/bench/model_bench.h"

#include "model/query/functions.h"

#include <benchmark/benchmark.h>
#include <malloc.h>
#include <otf2/otf2.h>
#include <simdjson.h>

#include <fstream>
#include <random>

namespace warpline::bench {
namespace {

std::vector<OTF2_LocationRef> selectAllLocations(OTF2_Reader* reader)
{
    std::vector<OTF2_LocationRef> locations;
    const std::unique_ptr<OTF2_GlobalDefReaderCallbacks, decltype(&OTF2_GlobalDefReaderCallbacks_Delete)> callbacks(
        OTF2_GlobalDefReaderCallbacks_New(), OTF2_GlobalDefReaderCallbacks_Delete);
    OTF2_GlobalDefReaderCallbacks_SetLocationCallback(callbacks.get(), [](void* list, OTF2_LocationRef self, auto...) {
        static_cast<std::vector<OTF2_LocationRef>*>(list)->push_back(self);
        return OTF2_CALLBACK_SUCCESS;
    });
    OTF2_GlobalDefReader* definitions = OTF2_Reader_GetGlobalDefReader(reader);
    OTF2_Reader_RegisterGlobalDefCallbacks(reader, definitions, callbacks.get(), &locations);
    std::uint64_t read = 0;
    OTF2_Reader_ReadAllGlobalDefinitions(reader, definitions, &read);
    for (const OTF2_LocationRef location : locations)
        OTF2_Reader_SelectLocation(reader, location);
    return locations;
}

/// The baseline: reads every event on one thread and keeps nothing. Returns how many there are.
std::uint64_t readWithLibotf2(const std::filesystem::path& anchor)
{
    const std::unique_ptr<OTF2_Reader, decltype(&OTF2_Reader_Close)> owner(OTF2_Reader_Open(anchor.c_str()),
                                                                           OTF2_Reader_Close);
    OTF2_Reader* reader = owner.get();
    OTF2_Reader_SetSerialCollectiveCallbacks(reader);
    const auto locations = selectAllLocations(reader);
    OTF2_Reader_OpenDefFiles(reader);
    OTF2_Reader_OpenEvtFiles(reader);

    const std::unique_ptr<OTF2_EvtReaderCallbacks, decltype(&OTF2_EvtReaderCallbacks_Delete)> callbacks(
        OTF2_EvtReaderCallbacks_New(), OTF2_EvtReaderCallbacks_Delete);
    OTF2_EvtReaderCallbacks_SetEnterCallback(callbacks.get(), [](auto...) { return OTF2_CALLBACK_SUCCESS; });
    OTF2_EvtReaderCallbacks_SetLeaveCallback(callbacks.get(), [](auto...) { return OTF2_CALLBACK_SUCCESS; });
    std::uint64_t events = 0;
    for (const OTF2_LocationRef location : locations) {
        std::uint64_t read = 0;
        if (OTF2_DefReader* local = OTF2_Reader_GetDefReader(reader, location)) {
            OTF2_Reader_ReadAllLocalDefinitions(reader, local, &read);
            OTF2_Reader_CloseDefReader(reader, local);
        }
        if (OTF2_EvtReader* stream = OTF2_Reader_GetEvtReader(reader, location)) {
            OTF2_Reader_RegisterEvtCallbacks(reader, stream, callbacks.get(), nullptr);
            OTF2_Reader_ReadAllLocalEvents(reader, stream, &read);
            OTF2_Reader_CloseEvtReader(reader, stream);
            events += read;
        }
    }
    return events;
}

void measureLibotf2(benchmark::State& state, const std::filesystem::path& anchor)
{
    for ([[maybe_unused]] auto iteration : state)
        state.counters["events"] = static_cast<double>(readWithLibotf2(anchor));
}

/// The baseline for JSON: one thread builds simdjson's tree of a file that is already in memory. A parser that is
/// `reused` has its pages from an earlier parse.
void measureSimdjson(benchmark::State& state, const std::filesystem::path& file, bool reused)
{
    const simdjson::padded_string text = simdjson::padded_string::load(file.string());
    simdjson::dom::parser kept;
    if (reused)
        benchmark::DoNotOptimize(kept.parse(text).error());
    for ([[maybe_unused]] auto iteration : state) {
        simdjson::dom::parser fresh;
        if (const simdjson::error_code error = (reused ? kept : fresh).parse(text).error())
            state.SkipWithError(simdjson::error_message(error));
    }
    state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(text.size()));
}

void resetPeakMemory()
{
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << 5;
}

/// Of the whole process, mapped pages included.
double peakMebibytes()
{
    std::ifstream status("/proc/self/status");
    std::string word;
    while (status >> word && word != "VmHWM:") { }
    double kibibytes = 0;
    status >> kibibytes;
    return kibibytes / 1024;
}

void measureFirstOpen(benchmark::State& state, const std::filesystem::path& anchor, const std::filesystem::path& cache,
                      const TracePart& part)
{
    double events = 0;
    resetPeakMemory();
    for ([[maybe_unused]] auto iteration : state) {
        state.PauseTiming();
        std::filesystem::remove_all(cache);
        state.ResumeTiming();
        events = static_cast<double>(Trace::open(anchor, {.part = part}).definitions().events);
    }
    double bytes = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(cache))
        bytes += entry.is_regular_file() ? static_cast<double>(entry.file_size()) : 0;
    state.counters["events"] = events;
    state.counters["peak_MiB"] = peakMebibytes();
    state.counters["index_bytes_per_event"] = bytes / events;
}

void measureReopen(benchmark::State& state, const std::filesystem::path& anchor)
{
    Trace::open(anchor);
    for ([[maybe_unused]] auto iteration : state)
        benchmark::DoNotOptimize(Trace::open(anchor));
}

void measureSummary(benchmark::State& state, const Trace& trace)
{
    using Clock = std::chrono::steady_clock;
    const std::uint64_t length = trace.definitions().wholeRange().length().count();
    std::mt19937_64 random(1);
    std::chrono::duration<double, std::milli> worst{};
    for ([[maybe_unused]] auto iteration : state) {
        const std::uint64_t width = std::max<std::uint64_t>(length >> random() % 24, 1);
        const Nanoseconds from(random() % (length - width + 1));
        const Clock::time_point start = Clock::now();
        benchmark::DoNotOptimize(queryFunctions(trace, {{from, from + Nanoseconds(width)}}));
        worst = std::max<decltype(worst)>(worst, Clock::now() - start);
    }
    state.counters["worst_ms"] = worst.count();
}

/// Wall time, because the work is spread over all cores.
template <class... Arguments>
void registerTimed(const std::string& name, const Arguments&... arguments)
{
    benchmark::RegisterBenchmark(name.c_str(), arguments...)->UseRealTime()->Unit(benchmark::kMillisecond);
}

} // namespace

void registerOpenBenchmarks(const std::string& label, const std::filesystem::path& anchor,
                            const std::filesystem::path& cache)
{
    if (anchor.extension() == ".otf2")
        registerTimed(label + "/libotf2_read", &measureLibotf2, anchor);
    if (anchor.extension() == ".json") {
        registerTimed(label + "/simdjson_parse", &measureSimdjson, anchor, false);
        registerTimed(label + "/simdjson_parse_again", &measureSimdjson, anchor, true);
    }
    registerTimed(label + "/first_open", &measureFirstOpen, anchor, cache, TracePart{});
    registerTimed(label + "/reopen", &measureReopen, anchor);
}

void registerRangeBenchmark(const std::string& label, const std::filesystem::path& path, const Trace& trace,
                            const std::filesystem::path& cache)
{
    const Nanoseconds duration = trace.definitions().duration;
    const TracePart part{.from = duration / 2, .to = duration / 2 + duration / 100};
    registerTimed(label + "/first_open_of_a_hundredth", &measureFirstOpen, path, cache, part);
}

void registerSummaryBenchmark(const std::string& label, const Trace& trace)
{
    registerTimed(label + "/function_summary", &measureSummary, trace);
}

} // namespace warpline::bench
