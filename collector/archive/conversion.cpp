#include "collector/archive/conversion.h"

#include "collector/archive/losses.h"
#include "collector/archive/regions.h"
#include "model/export/chunk_memory.h"
#include "model/import/otf2/recorded_problems.h"
#include "model/trace/errors.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>
#include <unistd.h>

namespace warpline::archive {
namespace {

namespace fs = std::filesystem;
using Conversions = std::vector<std::unique_ptr<ProcessConversion>>;

/// Raise it when a reader of the present extension would misread an archive. See docs/otf2-extension.md.
constexpr const char* extensionVersion = "1";

/// Where the archive is written until it is whole.
struct UnfinishedArchive {
    ~UnfinishedArchive()
    {
        std::error_code ignored;
        fs::remove_all(path, ignored);
    }

    fs::path path;
};

void defineLocations(Recording& recording, const Conversions& conversions, Otf2Writer& writer)
{
    for (RecordedProcess& process : recording.processes)
        process.group = writer.addProcess(process.name, process.host);
    std::vector<OTF2_LocationRef> threads;
    for (const auto& conversion : conversions)
        std::ranges::copy(conversion->defineThreads(writer), std::back_inserter(threads));
    if (threads.size() > conversions.size())
        writer.setRanks(OTF2_PARADIGM_PTHREAD, threads);
}

RecordingSummary writeArchive(Recording& recording, const fs::path& folder, const std::stop_token& stop)
{
    const std::size_t count = recording.processes.size();
    Conversions conversions(count);
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
        conversions[i] = std::make_unique<ProcessConversion>(recording.processes[i], i);
    });

    otf2::captureLibraryErrors();
    Otf2Writer writer(folder, "Warpline " WARPLINE_VERSION);
    writer.check(limitChunkMemory(writer.archive()));
    CodeNames code;
    defineRegions(recording, code, writer);
    defineLocations(recording, conversions, writer);
    const MpiConversion mpi(recording, writer); // First, so that MPI_COMM_WORLD is communicator 0.
    for (std::size_t i = 0, firstThread = 0; i < count; ++i)
        firstThread += conversions[i]->defineRest(writer, firstThread);
    const NcclCommunicators nccl(recording, writer);
    std::vector<ProcessOutcome> outcomes(count);
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
        outcomes[i] = conversions[i]->write(writer, {mpi, nccl, code}, stop);
    });

    RecordingSummary summary{.messages = mpi.messages()};
    Interval span{UINT64_MAX, 0};
    for (std::size_t i = 0; i < count; ++i) {
        const RecordedProcess& process = recording.processes[i];
        summary.processes += !process.folder.empty();
        summary.ranks += !process.folder.empty() && process.rank;
        for (const auto figure : {&RecordingSummary::threads, &RecordingSummary::streams, &RecordingSummary::kernels,
                                  &RecordingSummary::copies})
            summary.*figure += outcomes[i].summary.*figure;
        span.widen(outcomes[i].span);
    }
    span.from = std::min(span.from, span.to);
    summary.durationNs = span.to - span.from;

    writer.check(OTF2_Archive_SetProperty(writer.archive(), "WARPLINE::EXTENSION_VERSION", extensionVersion, true));
    for (const Problem& loss : describeLosses(recording, outcomes)) {
        const std::string name = otf2::problemProperty + std::to_string(summary.notes.size());
        const std::string value = fmt::format("{} {} {}", problemName(loss.kind), loss.count, loss.example);
        writer.check(OTF2_Archive_SetProperty(writer.archive(), name.c_str(), value.c_str(), true));
        summary.notes.push_back(loss.example);
    }
    writer.finish(span.from, span.to);
    summary.events = writer.eventCount();
    return summary;
}

} // namespace

RecordingSummary convertJournals(const fs::path& journals, const fs::path& folder, const std::stop_token& stop)
try {
    Recording recording = readRecording(journals, stop);
    if (recording.processes.empty() && !recording.damagedFiles.empty()) {
        throw Error(
            fmt::format("{}: the journal is cut or damaged, and no process can be read. Copy the recording again",
                        (journals / recording.damagedFiles.front()).string()));
    }
    if (recording.processes.empty())
        return {};
    const UnfinishedArchive unfinished{folder / fmt::format("{}{}", unfinishedPrefix, getpid())};
    fs::remove_all(unfinished.path);
    RecordingSummary summary = writeArchive(recording, unfinished.path, stop);
    for (const char* name : {"traces", "traces.def", "traces.otf2"})
        fs::rename(unfinished.path / name, folder / name);
    return summary;
} catch (const fs::filesystem_error& error) {
    throw Error(fmt::format("Cannot write a trace to {}: {}", folder.string(), error.code().message()));
}

} // namespace warpline::archive
