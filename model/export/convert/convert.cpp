#include "model/export/convert/convert.h"

#include "model/export/convert/archive_place.h"
#include "model/export/convert/writers.h"
#include "model/export/output_file.h"
#include "model/query/trace_files.h"
#include "model/report/units.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace warpline {
namespace {

enum class TraceFormat : std::uint8_t { Otf2, Json, GzipJson };

/// Chrome JSON for a name that ends in .json or .json.gz, in either case.
TraceFormat traceFormatOf(const std::filesystem::path& output)
{
    std::string name = output.filename().string();
    std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
    if (name.ends_with(".json.gz"))
        return TraceFormat::GzipJson;
    return name.ends_with(".json") ? TraceFormat::Json : TraceFormat::Otf2;
}

} // namespace

namespace convert {
namespace {

/// A hidden folder that goes with all that is left in it.
struct Workshop {
    explicit Workshop(const std::filesystem::path& parent)
    {
        std::string name = parent / ".warpline-XXXXXX";
        if (!mkdtemp(name.data()))
            throw std::system_error(errno, std::generic_category());
        path = name;
    }
    ~Workshop()
    {
        std::error_code ignored;
        std::filesystem::remove_all(path, ignored);
    }
    Workshop(const Workshop&) = delete;
    Workshop& operator=(const Workshop&) = delete;

    std::filesystem::path path;
};

void nameLossesOfCut(const Replay& replay, Losses& losses)
{
    const Cut& cut = replay.cut();
    const Usage& usage = replay.usage();
    const auto count = [&](std::uint64_t number, std::string_view what) {
        if (number > 0)
            losses.push_back(fmt::format("{}: {}.", what, formatCount(number)));
    };
    if (cut.from > 0)
        losses.push_back(fmt::format("Time zero is the source's {}.", formatInstant(Nanoseconds(cut.from))));
    count(usage.earlyWork, "Kernels and copies that began before the cut, and are kept only as clipped boxes");
    count(usage.lostLaunches, "Kernels and copies whose launch call is cut off, so that it is unknown");
    count(usage.earlyReceives, "Backward messages whose receive has moved up to the start of the cut");
    if (!cut.filter.keepsAll())
        losses.emplace_back("Calls that the filter leaves out now count in their callers' exclusive time, and are "
                            "missing from call paths.");
    if (std::ranges::any_of(cut.definitions.functions, [](const Function& f) { return f.userGroup || f.color; }))
        losses.emplace_back("Your own groups and colours are not written. A saved view keeps them.");

    std::vector<std::string_view> repaired;
    const std::vector<Problem> carried = recordingProblems(cut.definitions);
    for (const Problem& problem : cut.definitions.problems) {
        if (problem.kind == ProblemKind::UnmatchedReceive)
            count(problem.count, "Receives of the source that have no send, and are not written");
        else if (problem.kind != ProblemKind::UnmatchedSend && problem.kind != ProblemKind::BackwardMessage
                 && std::ranges::count(carried, problem.kind, &Problem::kind) == 0)
            repaired.push_back(problemName(problem.kind));
    }
    if (!repaired.empty())
        losses.push_back(fmt::format("The trace is written as repaired, and no longer lists these problems: {}.",
                                     fmt::join(repaired, ", ")));
}

[[noreturn]] void failToWrite(const std::filesystem::path& output, const std::system_error& error)
{
    throw Error(
        fmt::format("Cannot write {}: {}. Choose another place for it.", output.string(), error.code().message()));
}

} // namespace
} // namespace convert

void checkTraceOutput(const std::filesystem::path& source, const std::filesystem::path& output)
try {
    if (traceFormatOf(output) != TraceFormat::Otf2)
        return refuseToOverwriteTrace(source, output);
    const convert::ArchivePlace place(output);
    refuseToOverwriteTrace(source, place.anchor);
    place.check();
} catch (const std::system_error& error) {
    convert::failToWrite(output, error);
}

std::vector<std::string> convertTrace(const Trace& trace, const Scope& scope, const std::filesystem::path& output,
                                      const std::stop_token& stop)
try {
    const convert::Cut cut(trace, scope);
    const TraceFormat format = traceFormatOf(output);
    convert::Losses losses;
    if (format == TraceFormat::Otf2) {
        const convert::ArchivePlace place(output);
        place.check();
        convert::refuseManyAbsentRanks(trace.definitions());
        const convert::Workshop workshop(place.workshop());
        convert::Replay replay(cut, workshop.path / "agenda", stop);
        convert::nameLossesOfCut(replay, losses);
        convert::writeOtf2(replay, workshop.path / "archive", losses, stop);
        throwIfStopped(stop);
        place.moveIn(workshop.path / "archive");
    } else {
        const convert::Workshop workshop(std::filesystem::absolute(output).parent_path());
        convert::Replay replay(cut, workshop.path / "agenda", stop);
        convert::nameLossesOfCut(replay, losses);
        writeFile(output,
                  [&](std::ostream& out) { convert::writeChromeJson(replay, out, format == TraceFormat::GzipJson); });
    }
    return losses;
} catch (const std::system_error& error) {
    convert::failToWrite(output, error);
}

} // namespace warpline
