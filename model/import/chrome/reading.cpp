#include "model/import/chrome/reading.h"

#include "model/import/chrome/translator.h"
#include "model/import/chrome/vocabulary.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <tbb/enumerable_thread_specific.h>

#include <algorithm>

namespace warpline::chrome {
namespace {

/// Distinct texts are held in memory, so an argument whose text is always new must stop somewhere.
constexpr std::size_t textBytesOfOneArgument = std::size_t{64} << 20;
constexpr std::size_t textBytesOfAllArguments = std::size_t{160} << 20;
constexpr std::size_t bookkeepingOfText = 128;

/// A clock that shows more than this at the first event did not start with the trace.
constexpr std::int64_t clockStartedEarlier = 3'600'000'000'000;

struct ClaimedByDialect : std::exception {
    explicit ClaimedByDialect(const DialectEntry& claimant)
        : entry(&claimant)
    {
    }

    const DialectEntry* entry;
};

Span spanOfRows(const std::vector<Row>& rows)
{
    Row all;
    for (const Row& row : rows) {
        if (!row.atZero)
            all.merge(row);
    }
    return all.span;
}

/// When the file's time 0 was, on the Unix clock.
std::int64_t originOfFile(const Reading& reading)
{
    const auto bounded = [](const nlohmann::json& number, std::int64_t unit) {
        const std::int64_t value
            = integerIn(number.is_string() ? number.get<std::string>() : number.dump()).value_or(0);
        return value > 0 && value < stagedTimeLimit / unit ? value * unit : 0;
    };
    const std::int64_t base = bounded(reading.member("baseTimeNanoseconds"), 1);
    const std::int64_t origin = base != 0 ? base : bounded(reading.member("beginningOfTime"), 1000);
    // Some versions of PyTorch give a base although their times already count from 1970.
    return spanOfRows(reading.rows).start > origin / 2 ? 0 : origin;
}

} // namespace

void OrderedProblems::merge(const OrderedProblems& other)
{
    for (const auto& entry : other.m_entries) {
        const auto example = [&] { return entry.second.example; };
        add(entry.first, entry.second.order, example, entry.second.count);
    }
}

ProblemLog OrderedProblems::log(const std::filesystem::path& file) const
{
    ProblemLog all;
    for (const auto& entry : m_entries) {
        const auto example = [&] { return fmt::format("{}: {}", file.filename().string(), entry.second.example); };
        all.add(entry.first, example, entry.second.count);
    }
    return all;
}

std::string memberText(const nlohmann::json& object, const char* name)
{
    const auto found = object.find(name);
    if (found == object.end() || !found->is_primitive() || found->is_null())
        return {};
    return found->is_string() ? found->get<std::string>() : found->dump();
}

Reading::Reading(std::filesystem::path path, Stage& target, const Dialect& rules)
    : file(std::move(path))
    , stage(target)
    , dialect(rules)
    , held(target.scratchFolder() / fmt::format("held-{}", indexOf(target.addTrack())))
{
    stage.numberByName();
}

Reading::~Reading() = default;

nlohmann::json Reading::member(std::string_view name) const
{
    const auto found = m_facts.members.find(name);
    return found == m_facts.members.end() ? nlohmann::json() : nlohmann::json::parse(found->second, nullptr, false);
}

TrackId Reading::track(std::uint64_t row)
{
    const std::scoped_lock lock(m_mutex);
    const auto [entry, added] = m_tracks.try_emplace(row);
    if (added)
        entry->second = stage.addTrack();
    return entry->second;
}

std::optional<StringId> Reading::argumentText(std::uint64_t key, std::string_view text, StringId name)
{
    const std::scoped_lock lock(m_mutex);
    if (const auto found = m_texts.find(key); found != m_texts.end())
        return found->second;
    std::size_t& bytes = m_bytesOfArgument[name];
    if (bytes > textBytesOfOneArgument || m_textBytes > textBytesOfAllArguments)
        return std::nullopt;
    bytes += text.size() + bookkeepingOfText;
    m_textBytes += text.size() + bookkeepingOfText;
    return m_texts[key] = stage.string(text);
}

void Reading::addMetadata(const Event& event)
{
    const std::scoped_lock lock(m_mutex);
    metadata.add(event);
}

void Reading::addMarker(std::uint64_t order, Marker marker)
{
    const std::scoped_lock lock(m_mutex);
    m_markers.emplace(order, std::move(marker));
}

const DialectEntry* Reading::translate(std::span<const DialectEntry> dialects)
{
    tbb::enumerable_thread_specific<Translator> translators(std::ref(*this));
    const auto take = [&](std::span<const Event> events) {
        Translator& translator = translators.local();
        for (const Event& event : events) {
            for (const DialectEntry& entry : dialects) {
                if (entry.claims(event))
                    throw ClaimedByDialect(entry);
            }
            translator.translate(event);
        }
    };
    try {
        // Only the first pass shows progress in full. Another follows a survey, which has shown half.
        m_facts
            = readEvents(file, {take, [&](std::uint64_t bytes) { stage.progress(bytes / (dialects.empty() + 1)); }});
    } catch (const ClaimedByDialect& claim) {
        return claim.entry;
    }

    std::map<TrackId, Row> all;
    for (Translator& translator : translators)
        translator.finish(all);
    for (auto& entry : all)
        rows.push_back(std::move(entry.second));
    std::ranges::sort(rows, {}, [](const Row& row) { return std::pair(row.firstOrder, row.key.kind); });
    dropUntimedRows();
    return nullptr;
}

/// CUPTI gives time 0 to work whose time it lost.
void Reading::dropUntimedRows()
{
    const Span rest = spanOfRows(rows);
    if (rest.start > rest.end || rest.start < std::max(clockStartedEarlier, rest.end - rest.start))
        return;
    for (const Row& row : rows) {
        const auto example = [&] { return fmt::format("pid {}, tid {}: ts is 0", row.key.process, row.key.thread); };
        if (row.atZero && row.key.kind <= RowKind::Counters)
            problems.add(ProblemKind::UntimedEvent, row.firstOrder, example, row.events);
    }
    std::erase_if(rows, [](const Row& row) { return row.atZero; });
    std::erase_if(m_markers, [](const auto& entry) { return entry.second.range.from == Nanoseconds{0}; });
}

void Reading::commit()
{
    std::int64_t end = INT64_MIN;
    for (const Row& row : rows)
        end = std::max(end, row.span.end);
    joinHeldEvents(*this, end);

    const std::int64_t shift = originOfFile(*this);
    placeRows(*this, shift);
    const auto rank = integerIn(memberText(member("distributedInfo"), "rank"));
    for (auto& [order, marker] : m_markers) {
        // Among the files of a run it is this rank's, and moves with it when clocks are aligned.
        if (rank)
            marker.scope = fmt::format("Rank {}", *rank);
        marker.range = {marker.range.from + Nanoseconds{shift}, marker.range.to + Nanoseconds{shift}};
        stage.addMarker(std::move(marker));
    }
    if (memberText(member("viztracer_metadata"), "overflow") == "true")
        problems.add(ProblemKind::DroppedRecords, 0, [] { return "VizTracer's buffer overflowed"; });
    if (const std::string_view creator = dialect.creator(*this); !creator.empty())
        stage.setCreator(creator);
    stage.addProblems(m_facts.problems);
    if (rows.empty() && m_markers.empty())
        problems.add(ProblemKind::NotRecorded, 0, [] { return "the file holds no events"; });
    stage.addProblems(problems.log(file));
}

void stageDialect(const std::filesystem::path& file, Stage& stage, Dialect& dialect)
{
    std::mutex mutex;
    RowMetadata metadata;
    const auto survey = [&](std::span<const Event> events) {
        const std::scoped_lock lock(mutex);
        for (const Event& event : events) {
            if (event.phase == 'M')
                metadata.add(event);
            else if (event.time)
                dialect.survey(event);
        }
    };
    readEvents(file, {survey, [&](std::uint64_t bytes) { stage.progress(bytes / 2); }});
    dialect.prepare(metadata);

    Reading reading(file, stage, dialect);
    reading.translate();
    reading.commit();
}

} // namespace warpline::chrome
