#include "model/import/chrome/json_damage.h"

#include "model/import/chrome/json_limits.h"
#include "model/import/chrome/json_scan.h"
#include "model/trace/errors.h"

#include <fmt/core.h>

#include <algorithm>

namespace warpline::chrome {

std::size_t lengthOfDamage(std::string_view text)
{
    for (std::size_t at = text.find('{', 1); at != std::string_view::npos; at = text.find('{', at + 1)) {
        const RepairedValue value = repairValue(text.substr(at));
        if (value.status == RepairedValue::Whole ? value.hasPhase : value.status != RepairedValue::Malformed)
            return at;
        if (value.status == RepairedValue::Whole)
            at += value.length - 1;
    }
    return text.size();
}

std::optional<std::size_t> findEndOfEvents(std::string_view text, bool withinObject)
{
    int triesLeft = 32; // Each reads all the rest.
    for (std::size_t at = text.find(']'); at != std::string_view::npos && triesLeft > 0; at = text.find(']', at + 1)) {
        const std::size_t following = pastSpace(text, at + 1);
        const bool keyFollows
            = text.substr(following, 1) == "," && text.substr(pastSpace(text, following + 1), 1) == "\"";
        if (following < text.size() && !(withinObject && (keyFollows || text[following] == '}')))
            continue;
        --triesLeft;
        const std::string whole = (withinObject ? "{\"\":[" : "[") + std::string(text.substr(at));
        const RepairedValue value = repairValue(whole);
        if (value.status == RepairedValue::Whole && pastSpace(whole, value.length) == whole.size())
            return at;
    }
    return std::nullopt;
}

void RepairLog::add(const Repair& repair, std::uint64_t count) const
{
    const auto example
        = [&] { return place.after(text.substr(0, repair.offset)).describe(file.filename(), repair.what); };
    problems.add(repair.kind, example, count);
}

void RepairLog::addRepairs(const RepairedValue& value, std::size_t start) const
{
    for (const Repair& repair : value.repairs)
        add({repair.kind, start + repair.offset, repair.what});
}

void RepairLog::addDamage(std::size_t start, std::size_t length) const
{
    const std::string_view damage = text.substr(start, length);
    std::uint64_t events = 0;
    for (std::size_t at = damage.find("\"ph\""); at != std::string_view::npos; at = damage.find("\"ph\"", at + 1))
        ++events;
    const RepairedValue value = repairValue(text.substr(start));
    const bool located = damage.starts_with('{') && value.status == RepairedValue::Malformed;
    add(located ? Repair{ProblemKind::InvalidEvent, start + value.length, value.fault}
                : Repair{ProblemKind::InvalidEvent, start, "this is no event"},
        std::max<std::uint64_t>(events, 1));
}

void RepairLog::addSeparator(std::size_t offset, std::size_t commas, std::size_t expected) const
{
    if (commas != expected)
        add({ProblemKind::RepairedSyntax, offset,
             commas < expected ? "a comma between events is missing" : "a comma too many stands before this"});
}

void RepairLog::refuseNesting(std::size_t offset) const
{
    throw Error(place.after(text.substr(0, offset))
                    .describe(file,
                              fmt::format("the nesting is deeper than the limit of {} levels. No tracer writes that: "
                                          "check that this is the right file.",
                                          nestingLimit)));
}

std::string repairedBatch(const RepairLog& log)
{
    const std::string_view text = log.text;
    std::string json = "[";
    bool afterEvent = false;
    std::size_t commas = 0;
    for (std::size_t at = 0; (at = pastSpace(text, at)) < text.size();) {
        if (text[at] == ',') {
            ++commas;
            ++at;
            continue;
        }
        const RepairedValue event = repairValue(text.substr(at));
        if (event.status == RepairedValue::TooDeep)
            log.refuseNesting(at + event.length);
        if (event.status == RepairedValue::Whole && text[at] == '{') {
            if (afterEvent)
                log.addSeparator(at, commas, 1);
            log.addRepairs(event, at);
            json.append(json.size() > 1 ? "," : "").append(event.json);
            at += event.length;
            afterEvent = true;
        } else {
            const std::size_t length = lengthOfDamage(text.substr(at));
            log.addDamage(at, length);
            at += length;
            afterEvent = false;
        }
        commas = 0;
    }
    return json += ']';
}

} // namespace warpline::chrome
