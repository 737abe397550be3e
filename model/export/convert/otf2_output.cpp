// Each lane is a file, written from start to end by one thread, so few are open at a time.
#include "model/export/chunk_memory.h"
#include "model/export/convert/otf2_lane.h"
#include "model/import/otf2/archive.h"
#include "model/import/otf2/recorded_problems.h"
#include "model/report/units.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>

namespace warpline::convert {
namespace {

void writeOtf2Properties(const Definitions& definitions, Otf2Writer& writer)
{
    const auto set = [&](const std::string& name, const std::string& value) {
        writer.check(OTF2_Archive_SetProperty(writer.archive(), name.c_str(), value.c_str(), true));
    };
    set("WARPLINE::EXTENSION_VERSION", "1");
    int number = 0;
    for (const Problem& problem : recordingProblems(definitions)) {
        set(fmt::format("{}{}", otf2::problemProperty, number++),
            fmt::format("{} {} {}", problemName(problem.kind), problem.count, problem.example));
    }
}

void writeOtf2Markers(const Cut& cut, Otf2Writer& writer, Losses& losses)
{
    const std::vector<Marker> markers = markersIn(cut);
    if (markers.empty())
        return;
    OTF2_MarkerWriter* out = OTF2_Archive_GetMarkerWriter(writer.archive());
    std::map<std::string, OTF2_MarkerRef> kinds;
    for (const Marker& marker : markers) {
        if (const auto [kind, added] = kinds.try_emplace(marker.category, kinds.size()); added)
            writer.check(
                OTF2_MarkerWriter_WriteDefMarker(out, kind->second, "", kind->first.c_str(), OTF2_SEVERITY_NONE));
    }
    for (const Marker& marker : markers) {
        const std::string text = marker.scope.empty() ? marker.text : fmt::format("{} ({})", marker.text, marker.scope);
        writer.check(OTF2_MarkerWriter_WriteMarker(out, marker.range.from.count(), marker.range.length().count(),
                                                   kinds[marker.category], OTF2_MARKER_SCOPE_GLOBAL, 0, text.c_str()));
    }
    writer.check(OTF2_Archive_CloseMarkerWriter(writer.archive(), out));
    if (std::ranges::any_of(markers, [](const Marker& marker) { return !marker.scope.empty(); }))
        losses.emplace_back("The place of a marker is written as part of its text.");
}

/// libotf2 reports a failed write on closing a file, but does not return it.
void throwIfWriteFailed(const std::filesystem::path& folder)
{
    if (const std::string cause = otf2::lastLibraryError(); !cause.empty())
        throw Error(fmt::format("Cannot write a trace to {}: {}. Choose a folder with enough space.",
                                folder.parent_path().parent_path().string(), cause));
}

} // namespace

void refuseManyAbsentRanks(const Definitions& definitions)
{
    const std::size_t present = definitions.presentProcesses();
    const std::size_t absent = definitions.processes.size() - present;
    if (definitions.part.ranks.empty() && absent > std::max(present, mostAbsentRanks)) {
        throw Error(fmt::format("The trace lacks {} of the {} ranks that it names, and OTF2 needs two files for each. "
                                "Convert it to .json, or open the files of all ranks together.",
                                formatCount(absent), formatCount(definitions.processes.size())));
    }
}

void writeOtf2(Replay& replay, const std::filesystem::path& folder, Losses& losses, const std::stop_token& stop)
{
    const Cut& cut = replay.cut();
    if (cut.locations.empty())
        throw Error("There is nothing to convert: OTF2 needs a thread or a stream, and these ranks have none.");
    otf2::captureLibraryErrors();
    Otf2Writer writer(folder, cut.definitions.creator);
    writer.check(limitChunkMemory(writer.archive()));
    writeOtf2Properties(cut.definitions, writer);
    const Otf2Plan plan(replay, writer, losses);
    FactAttributes facts(cut.definitions, writer);

    std::vector<std::uint64_t> ends(plan.lanes.size());
    tbb::parallel_for(std::size_t{0}, plan.lanes.size(), [&](std::size_t i) {
        otf2::captureLibraryErrors();
        Otf2Lane lane(cut.definitions, plan, plan.lanes[i], writer, facts);
        if (i == 0)
            lane.measurement(cut.from, OTF2_MEASUREMENT_ON);
        replay.play(plan.lanes[i].id, lane);
        if (i == 0)
            lane.measurement(cut.end, OTF2_MEASUREMENT_OFF);
        ends[i] = lane.now();
        writer.closeLocation(plan.lanes[i].location);
        throwIfWriteFailed(folder);
    });
    for (const OTF2_LocationRef placeholder : plan.placeholders) {
        throwIfStopped(stop);
        writer.closeLocation(placeholder);
    }
    writeOtf2Markers(cut, writer, losses);
    writer.finish(cut.from, std::ranges::max(ends));
    throwIfWriteFailed(folder);

    if (facts.dropped > 0) {
        losses.push_back(
            fmt::format("Attributes past the 1,000th of a call, or with a name that Warpline reserves: {}.",
                        formatCount(facts.dropped)));
    }
    const auto hasZero = [](const std::string& text) { return text.find('\0') != std::string::npos; };
    if (std::ranges::any_of(cut.definitions.functions, hasZero, &Function::rawName)
        || std::ranges::any_of(cut.definitions.strings, hasZero))
        losses.emplace_back("A text with a zero character in it ends there.");
}

} // namespace warpline::convert
