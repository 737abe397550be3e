#include "model/import/chrome/warpline_file.h"

#include "model/import/chrome/json_input.h"
#include "model/import/chrome/json_limits.h"
#include "model/import/chrome/warpline_names.h"
#include "model/import/staging/stage_writer.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <re2/re2.h>

#include <sstream>

namespace warpline::chrome {
namespace {

std::optional<nlohmann::json> convertedHead(const std::filesystem::path& file)
{
    JsonInput input(file, [](std::uint64_t /*bytes*/) {});
    static const RE2 opening(R"((\s*\{\s*"warpline"\s*:\s*)\{\s*"version"\s*:\s*(\d{1,9}))");
    re2::StringPiece start(input.peek(256));
    std::string before;
    int version = 0;
    if (!RE2::Consume(&start, opening, &before, &version))
        return std::nullopt;
    if (version > extension::version) {
        throw Error(fmt::format("{}: a later Warpline wrote this file, in version {} of its extension; this one reads "
                                "version {}. Update Warpline",
                                file.string(), version, extension::version));
    }
    input.skip(before.size());
    for (std::size_t bytes = 1 << 16;; bytes *= 8) {
        const std::string_view text = input.peek(bytes);
        try {
            nlohmann::json head;
            std::istringstream(std::string(text)) >> head;
            return head;
        } catch (const nlohmann::json::parse_error& error) {
            if (error.byte <= text.size() || text.size() < bytes || bytes >= memberBytesLimit)
                throw;
        }
    }
}

/// The place of a word among `words`, or 0.
template <class Enum, std::size_t Size>
Enum wordAmong(const std::array<std::string_view, Size>& words, const nlohmann::json& word)
{
    return static_cast<Enum>((std::ranges::find(words, word.get<std::string>()) - words.begin()) % Size);
}

void stageConvertedPlaces(const nlohmann::json& head, ConvertedDefinitions& definitions, Stage& stage)
{
    StageWriter writer(stage.spool());
    for (const nlohmann::json& process : head.at("processes")) {
        const StagedProcessId id
            = stage.addProcess({process.at("pid").get<std::uint32_t>(), process.at("name"), process.at("node"), true});
        for (const nlohmann::json& place : process.at("locations")) {
            const TrackId track = stage.addTrack();
            const auto first = place.at("tid").get<std::uint32_t>();
            const Location location{.name = place.at("name"),
                                    .kind = wordAmong<LocationKind>(extension::locationKinds, place.at("kind")),
                                    .device = place.at("device"),
                                    .stream = place.at("stream")};
            stage.place(track, {id, location, first});
            definitions.locations[first] = {track, place.at("lanes").get<std::uint32_t>()};
            // These keep the ends of the trace, and a location that has no events.
            writer.point(track, head.at("start_ns"), 0);
            if (definitions.locations.size() == 1)
                writer.point(track, head.at("end_ns"), 0);
        }
    }
    writer.flush();
    stage.spool().needRanks(head.at("ranks"));
}

void stageConvertedNames(const nlohmann::json& head, ConvertedDefinitions& definitions, Stage& stage)
{
    stage.setCreator(head.at("creator").get<std::string>());
    for (const nlohmann::json& function : head.at("functions")) {
        stage.function(function.at("name").get<std::string>(),
                       wordAmong<Group>(extension::categories, function.at("cat")),
                       function.at("file").get<std::string>(), function.at("line"));
    }
    for (const nlohmann::json& communicator : head.at("communicators"))
        stage.communicator(communicator.at("name").get<std::string>(), communicator.at("self"));
    for (const nlohmann::json& entry : head.at("counters")) {
        const auto type = wordAmong<ValueType>(extension::valueTypes, entry.at("type"));
        const Counter counter{
            entry.at("name"),        entry.at("unit"),      entry.at("scope"), std::min(type, ValueType::Real), 1,
            entry.at("accumulated"), entry.at("looks_back")};
        definitions.counters[std::to_string(entry.at("number").get<std::uint32_t>())]
            = {stage.counter(counter), counter.type};
    }
    const auto timeOf = [](const nlohmann::json& time) {
        return Nanoseconds(std::clamp(time.get<std::int64_t>(), -stagedTimeLimit, stagedTimeLimit));
    };
    for (const nlohmann::json& marker : head.at("markers")) {
        stage.addMarker({{timeOf(marker.at("from_ns")), timeOf(marker.at("to_ns"))},
                         marker.at("category"),
                         marker.at("text"),
                         marker.at("scope")});
    }
    ProblemLog problems;
    for (const nlohmann::json& problem : head.at("problems")) {
        problems.add(
            problemNamed(problem.at("kind").get<std::string>()).value_or(ProblemKind::NotRecorded),
            [&] { return problem.at("example").get<std::string>(); }, problem.at("count"));
    }
    stage.addProblems(problems);
}

} // namespace

bool stageConvertedFile(const std::filesystem::path& file, Stage& stage)
{
    ConvertedDefinitions definitions;
    try {
        const std::optional<nlohmann::json> head = convertedHead(file);
        if (!head)
            return false;
        if (const auto ranks = head->at("ranks").get<std::uint64_t>(); ranks > rankLimit) {
            throw Error(fmt::format("{}: its member \"warpline\" gives {} ranks, and the limit is {}. If the file is "
                                    "damaged, convert the trace again",
                                    file.string(), ranks, rankLimit));
        }
        stageConvertedPlaces(*head, definitions, stage);
        stageConvertedNames(*head, definitions, stage);
    } catch (const nlohmann::json::exception& error) {
        throw Error(fmt::format("{}: its member \"warpline\" is cut or damaged ({:.200}). Convert the trace again",
                                file.string(), error.what()));
    }
    const EventSink sink{[&](std::span<const Event> events) { stageConvertedEvents(events, definitions, stage); },
                         [&](std::uint64_t bytes) { stage.progress(bytes); }};
    stage.addProblems(readEvents(file, sink).problems);
    return true;
}

} // namespace warpline::chrome
