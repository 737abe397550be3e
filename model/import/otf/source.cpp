#include "model/import/otf/source.h"

#include "model/import/otf/translator.h"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace warpline::otf {
namespace {

Paths filesOfTrace(const std::filesystem::path& master)
{
    const TraceFiles files(master);
    Paths paths{master};
    for (const auto& entry : files.streams()) {
        for (const FileKind kind : {FileKind::Definitions, FileKind::Events, FileKind::Markers}) {
            if (const auto path = files.find(entry.first, kind))
                paths.push_back(*path);
        }
    }
    return paths;
}

/// Ticks may fill all 64 bits, so times count from one in the trace. Of three streams, one may start with damage.
std::uint64_t findOrigin(const TraceFiles& files)
{
    std::vector<std::uint64_t> starts;
    for (auto entry = files.streams().begin(); entry != files.streams().end() && starts.size() < 3; ++entry) {
        const auto path = files.find(entry->first, FileKind::Events);
        if (!path)
            continue;
        ProblemLog countedLater;
        RecordReader reader(countedLater);
        std::optional<std::uint64_t> first;
        const auto note = [&](std::uint64_t time, auto...) { first = first.value_or(time); };
        reader.on<OTF_Handler_BeginProcess>(OTF_BEGINPROCESS_RECORD, note);
        reader.on<OTF_Handler_Enter>(OTF_ENTER_RECORD, note);
        reader.on<OTF_Handler_Counter>(OTF_COUNTER_RECORD, note);
        reader.on<OTF_Handler_SendMsg>(OTF_SEND_RECORD, note);
        reader.on<OTF_Handler_RecvMsg>(OTF_RECEIVE_RECORD, note);
        int batches = 0;
        reader.read(*path, FileKind::Events, [&](std::uint64_t /*bytes*/) { return batches++ == 0; });
        if (first && *first != UINT64_MAX)
            starts.push_back(*first);
    }
    std::ranges::sort(starts);
    return starts.empty() ? 0 : starts[(starts.size() - 1) / 2];
}

void readMarkers(const TraceFiles& files, const Catalogue& catalogue, Stage& stage, ProblemLog& problems)
{
    Scoped<std::string> categories;
    Token stream = 0;
    RecordReader reader(problems);
    reader.on<OTF_Handler_DefMarker>(OTF_DEFMARKER_RECORD, [&](Token, Token token, const char* name, auto...) {
        categories.define(stream, token, std::string(textOf(name)));
    });
    reader.on<OTF_Handler_Marker>(OTF_MARKER_RECORD,
                                  [&](std::uint64_t ticks, Token process, Token token, const char* text, auto) {
                                      const auto time = catalogue.nanoseconds(ticks);
                                      if (!time)
                                          return problems.add(ProblemKind::UntimedEvent, [] { return "a marker"; });
                                      const Place* place = catalogue.placeOf(process);
                                      stage.addMarker({{Nanoseconds(*time), Nanoseconds(*time)},
                                                       categories.valueOf(stream, token),
                                                       std::string(textOf(text)),
                                                       place ? place->fullName : ""});
                                  });
    for (const auto& entry : files.streams()) {
        stream = entry.first;
        if (const auto path = files.find(stream, FileKind::Markers)) {
            reader.read(*path, FileKind::Markers, [&](std::uint64_t bytes) {
                stage.progress(bytes);
                return true;
            });
        }
    }
}

/// Each thread has one file open at a time.
void readEvents(const TraceFiles& files, const Catalogue& catalogue, Stage& stage, ProblemLog& problems)
{
    struct Part {
        Token stream = 0;
        ProblemLog problems;
        CopyMessages copies;
    };
    std::vector<Part> parts;
    for (const auto& [stream, processes] : files.streams()) {
        if (!processes.empty())
            parts.push_back({stream});
    }
    tbb::parallel_for(std::size_t{0}, parts.size(), [&](std::size_t i) {
        Part& part = parts[i];
        if (const auto path = files.find(part.stream, FileKind::Events))
            return Translator(catalogue, stage, part.stream, part.problems, part.copies).read(*path);
        part.problems.add(ProblemKind::MissingEventFile,
                          [&] { return files.nameOf(part.stream, FileKind::Events).filename().string() + "[.z]"; });
    });
    CopyMessages copies;
    for (Part& part : parts) {
        problems.merge(part.problems);
        const CopyMessages own = std::move(part.copies);
        copies.sent.insert(copies.sent.end(), own.sent.begin(), own.sent.end());
        copies.received.insert(copies.received.end(), own.received.begin(), own.received.end());
    }
    writeCopyMessages(std::move(copies), catalogue, stage, problems);
}

void stageFiles(const std::filesystem::path& master, Stage& stage)
{
    const TraceFiles files(master);
    ProblemLog problems;
    const Defined defined = readDefinitions(files, stage, problems);
    stage.setCreator(defined.creator);

    Catalogue catalogue;
    catalogue.origin = findOrigin(files);
    if (defined.ticksPerSecond != 0)
        catalogue.ticksPerSecond = defined.ticksPerSecond;
    else
        problems.add(ProblemKind::MissingClock, [&] { return master.filename().string(); });
    cataloguePlaces(catalogue, defined, stage);
    catalogueNames(catalogue, defined, stage);
    readEvents(files, catalogue, stage, problems);
    readMarkers(files, catalogue, stage, problems);
    stage.addProblems(problems);
}

} // namespace

const Importer importer{.description = "VampirTrace's OTF (NAME.otf)",
                        .recognises = isMasterFile,
                        .filesOf = filesOfTrace,
                        .stage = [](const Paths& masters, Stage& stage) { stageFiles(masters.front(), stage); },
                        .format = "otf"};

} // namespace warpline::otf
