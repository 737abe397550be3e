#include "model/import/nsys/table_reader.h"

#include "model/trace/fact_names.h"

#include <fmt/core.h>

namespace warpline::nsys {
namespace {

/// Three years. No session is that long, so a later time counts from 1970.
constexpr std::int64_t longestSession = 100'000'000'000'000'000;

bool isValidTime(std::optional<std::int64_t> time)
{
    return time && *time > -longestSession && *time < stagedTimeLimit;
}

} // namespace

TableReader::TableReader(ExportFile& exportFile, Stage& target, TablePart part)
    : file(exportFile)
    , stage(target)
    , database(file.path, stage.stop())
    , writer(stage.spool())
    , m_part(std::move(part))
    , m_order(m_part.rows ? m_part.rows->first & 0xffff'ffff'ffff : 0)
{
}

Rows TableReader::rows(std::string_view columns, std::string_view clauses)
{
    const std::string range
        = m_part.rows ? fmt::format("WHERE _rowid_ BETWEEN {} AND {} ", m_part.rows->first, m_part.rows->last) : "";
    return database.select(m_part.table, columns, range + std::string(clauses));
}

std::optional<std::int64_t> TableReader::time(const Rows& row)
{
    const auto start = row.number(0);
    if (!isValidTime(start)) {
        problem(ProblemKind::UntimedEvent);
        return std::nullopt;
    }
    m_absoluteTimes |= *start > longestSession;
    return start;
}

std::optional<Span> TableReader::span(const Rows& row)
{
    const auto start = time(row);
    if (!start)
        return std::nullopt;
    // CUPTI writes two zeros for work that it could not time.
    const auto end = row.number(1);
    if (!isValidTime(end) || *end < *start || *end - *start > longestSession || (*start == 0 && *end == 0)) {
        problem(ProblemKind::UntimedEvent);
        return std::nullopt;
    }
    return Span{*start, *end};
}

TrackId TableReader::track(const TrackKey& key, Interest interest)
{
    Track& known = m_tracks[key];
    if (known.id == TrackId::None || known.interest < interest) {
        const std::scoped_lock lock(file.mutex);
        Track& shared = file.tracks[key];
        if (shared.id == TrackId::None)
            shared.id = stage.addTrack();
        shared.interest = std::max(shared.interest, interest);
        known = shared;
    }
    return known.id;
}

std::string_view TableReader::text(std::optional<std::int64_t> id)
{
    const auto found = id ? file.strings.find(*id) : file.strings.end();
    if (found != file.strings.end())
        return found->second;
    problem(ProblemKind::UndefinedReference, "a name is not in StringIds");
    return "(unnamed)";
}

FunctionId TableReader::function(std::optional<std::int64_t> nameId, Group group)
{
    const auto [entry, added] = m_functions.try_emplace(std::uint64_t(nameId.value_or(-1)) << 8 | indexOf(group));
    if (added)
        entry->second = stage.function(text(nameId), group);
    return entry->second;
}

StringId TableReader::word(std::string_view text)
{
    const auto [entry, added] = m_words.try_emplace(text);
    if (added)
        entry->second = stage.string(text);
    return entry->second;
}

void TableReader::fact(std::string_view name, ValueType type, std::uint64_t bits)
{
    writer.fact(word(name), type, bits);
}

void TableReader::numberFact(std::string_view name, std::optional<std::int64_t> value)
{
    if (value)
        fact(name, ValueType::Unsigned, *value);
}

void TableReader::wordFact(std::string_view name, std::string_view text)
{
    if (!text.empty())
        fact(name, ValueType::Text, indexOf(word(text)));
}

void TableReader::correlate(std::optional<std::int64_t> id)
{
    if (id.value_or(0) == 0)
        return;
    writer.correlation(*id);
    numberFact(facts::correlation, id);
}

void TableReader::problem(ProblemKind kind, std::string_view detail)
{
    database.problems.add(kind,
                          [&] { return fmt::format("{}: {:.300}", file.name(), detail.empty() ? table() : detail); });
}

void TableReader::finish()
{
    writer.flush();
    stage.addProblems(database.problems);
    const std::scoped_lock lock(file.mutex);
    file.absoluteTimes |= m_absoluteTimes;
}

} // namespace warpline::nsys
