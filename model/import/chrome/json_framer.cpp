#include "model/import/chrome/json_framer.h"

#include "model/import/chrome/json_limits.h"
#include "model/import/chrome/json_scan.h"
#include "model/trace/errors.h"

#include <fmt/core.h>

#include <algorithm>

namespace warpline::chrome {
namespace {

constexpr std::size_t glanceBytes = 4096;

std::size_t pastSeparators(std::string_view text, std::size_t at)
{
    while (at < text.size() && (isJsonSpace(text[at]) || text[at] == ','))
        ++at;
    return at;
}

} // namespace

Framer::Framer(const std::filesystem::path& path, std::function<void(std::uint64_t)> progress, std::size_t batchBytes)
    : m_input(path, std::move(progress))
    , m_batchBytes(batchBytes)
{
}

bool Framer::next(Batch& batch)
{
    while (!m_finished) {
        const std::size_t commas = skipSeparators();
        if (atEndOfEvents()) {
            if (!m_input.peek(1).empty() && m_commasDue)
                logHere().addSeparator(0, commas, 0);
            if (!leaveEvents())
                finish();
            continue;
        }
        const std::size_t length = lengthOfBatch();
        if (length == 0)
            continue;
        logHere().addSeparator(0, commas, m_commasDue.value_or(commas));
        batch.place = m_input.place();
        batch.text.assign(1, '[').append(m_input.peek(length)).push_back(']');
        m_input.skip(length);
        m_commasDue = 1;
        m_gaveEvents = true;
        return true;
    }
    return false;
}

/// Zero if there was something else to skip first.
std::size_t Framer::lengthOfBatch()
{
    if (m_input.peek(1) != "{") {
        skipDamage();
        return 0;
    }
    const std::string_view text = m_input.peek(m_batchBytes);
    std::size_t length = 0;
    for (std::size_t at = 0; at < text.size() && text[at] == '{' && length <= text.size() / 2;
         at = pastSeparators(text, length)) {
        std::size_t run = lengthOfWholeEvents(text.substr(at));
        if (run == 0) {
            const RepairedValue event = repairValue(text.substr(at));
            if (event.status != RepairedValue::Whole)
                break;
            run = event.length;
        }
        length = at + run;
    }
    if (length > 0)
        return length;

    const RepairedValue event = peekValue(eventBytesLimit, "an event");
    if (event.status == RepairedValue::Whole)
        return event.length;
    if (event.status == RepairedValue::Cut) {
        noteCut("the file ends within this event");
        m_input.skip(event.length);
    } else {
        skipDamage();
    }
    return 0;
}

bool Framer::atEndOfEvents()
{
    const std::string_view text = m_input.peek(glanceBytes);
    if (text.empty())
        return true;
    if (text[0] != ']' && (text[0] != '}' || m_form != Form::Object))
        return false;
    const std::size_t following = pastSeparators(text, 1);
    if (following == text.size())
        return true;
    if (text[0] != ']')
        return false;
    const bool keyFollows = text[following] == '"' && text[pastSpace(text, 1)] == ',';
    if (m_form == Form::Object && (keyFollows || text[following] == '}'))
        return true;
    return text.find("\"ph\"") == std::string_view::npos; // Else it is a stray bracket among the events.
}

void Framer::skipDamage()
{
    m_commasDue.reset();
    for (std::size_t bytes = glanceBytes;; bytes *= 4) {
        const std::string_view text = m_input.peek(bytes);
        std::size_t length = lengthOfDamage(text);
        if (repairValue(text.substr(length)).status == RepairedValue::Cut) {
            if (text.size() < bytes)
                length = findEndOfEvents(text, m_form == Form::Object).value_or(length);
            else if (bytes < eventBytesLimit)
                continue;
        }
        length = std::max<std::size_t>(length, 1);
        logHere(bytes).addDamage(0, length);
        m_input.skip(length);
        return;
    }
}

/// Returns the number of commas.
std::size_t Framer::skipSeparators()
{
    std::size_t commas = 0;
    for (std::size_t length = glanceBytes; length == glanceBytes;) {
        const std::string_view text = m_input.peek(glanceBytes);
        length = pastSeparators(text, 0);
        commas += std::ranges::count(text.substr(0, length), ',');
        m_input.skip(length);
    }
    return commas;
}

void Framer::skipSpace()
{
    for (std::size_t length = glanceBytes; length == glanceBytes;) {
        length = pastSpace(m_input.peek(glanceBytes));
        m_input.skip(length);
    }
}

/// The value is cut only if the file is.
RepairedValue Framer::peekValue(std::uint64_t limit, std::string_view what)
{
    for (std::size_t bytes = glanceBytes;; bytes = std::min<std::size_t>(bytes * 4, limit)) {
        const std::string_view text = m_input.peek(bytes);
        RepairedValue value = repairValue(text);
        if (value.status == RepairedValue::TooDeep)
            logHere(bytes).refuseNesting(value.length);
        // Near the edge of the window, a verdict may rest on text that is not there yet.
        const bool decided = value.status != RepairedValue::Cut && pastSpace(text, value.length) < text.size();
        if (decided || text.size() < bytes || (bytes == limit && value.status != RepairedValue::Cut))
            return value;
        if (bytes == limit)
            throw Error(m_input.place().describe(
                m_input.path(),
                fmt::format("{} is larger than the limit of {} MiB. If the file is a trace, remove that part.", what,
                            limit >> 20)));
    }
}

RepairLog Framer::logHere(std::size_t bytes)
{
    return {m_facts.problems, m_input.path(), m_input.place(), m_input.peek(bytes)};
}

} // namespace warpline::chrome
