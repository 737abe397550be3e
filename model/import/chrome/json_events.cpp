#include "model/import/chrome/json_events.h"

#include "model/import/chrome/json_parser.h"
#include "model/import/chrome/json_scan.h"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>

namespace warpline::chrome {
namespace {

bool startsAsJson(std::string_view text)
{
    text.remove_prefix(text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0);
    text.remove_prefix(pastSpace(text));
    const std::string_view second = text.substr(std::min(pastSpace(text, 1), text.size()), 1);
    if (text.starts_with('{'))
        return second.empty() || second == "\"" || second == "}";
    if (!text.starts_with('['))
        return false;
    if (second == "{" || second == ",")
        return true;
    // Logs and settings start with a square bracket too.
    const RepairedValue value = repairValue(text);
    return value.status != RepairedValue::Malformed && value.repairs.empty()
        && pastSpace(text, value.length) == (value.status == RepairedValue::TooDeep ? value.length : text.size());
}

struct BatchSlot {
    Batch batch;
    BatchParser parser;
    ProblemLog problems;
};

} // namespace

bool looksLikeJson(std::string_view head)
{
    if (!startsAsGzip(head))
        return startsAsJson(head);
    Inflater inflater;
    std::string text(4096, '\0');
    std::size_t length = 0;
    while (!head.empty() && length < text.size() && inflater.damage().empty())
        length += inflater.unpack(head, std::span(text).subspan(length));
    text.resize(length);
    return pastSpace(text) == length || startsAsJson(text);
}

JsonContent contentOf(const std::filesystem::path& path)
{
    std::optional<Framer> framer;
    try {
        framer.emplace(path, nullptr, 1 << 14).findEvents();
        if (framer->namesItsEvents())
            return JsonContent::Events;
        // Any list of objects looks the same from outside. The first batch may be a lone `{}`.
        Batch batch;
        bool hasMembers = false;
        for (int tries = 0; tries < 2 && framer->next(batch); ++tries) {
            if (batch.text.find("\"ph\"") != std::string::npos)
                return JsonContent::Events;
            hasMembers |= batch.text.find('"') != std::string::npos;
        }
        return hasMembers ? JsonContent::Other : framer->metDamage() ? JsonContent::Damaged : JsonContent::Nothing;
    } catch (const std::exception&) {
        return !framer || framer->metDamage() ? JsonContent::Damaged : JsonContent::Other;
    }
}

FileFacts readEvents(const std::filesystem::path& path, const EventSink& sink, std::size_t batchBytes)
{
    Framer framer(path, sink.progress, batchBytes);
    framer.findEvents();

    // Batches leave the pipeline in order, so the slots can be used in turn.
    std::vector<BatchSlot> slots(std::min(2 * tbb::this_task_arena::max_concurrency(), 24));
    std::size_t turn = 0;
    ProblemLog problems;
    const auto frame = [&](tbb::flow_control& control) {
        BatchSlot* const slot = &slots[turn++ % slots.size()];
        if (!framer.next(slot->batch))
            control.stop();
        return slot;
    };
    const auto parse = [&](BatchSlot* slot) {
        slot->problems = {};
        const std::span<const Event> events = slot->parser.parse(slot->batch, path, slot->problems);
        if (!events.empty())
            sink.events(events);
        return slot;
    };
    const auto count = [&](BatchSlot* slot) { problems.merge(slot->problems); };
    // A context of its own, since a pipeline that a caller's cancelled group stops would seem to have read everything.
    tbb::task_group_context context(tbb::task_group_context::isolated);
    tbb::parallel_pipeline(slots.size(),
                           tbb::make_filter<void, BatchSlot*>(tbb::filter_mode::serial_in_order, frame)
                               & tbb::make_filter<BatchSlot*, BatchSlot*>(tbb::filter_mode::parallel, parse)
                               & tbb::make_filter<BatchSlot*, void>(tbb::filter_mode::serial_in_order, count),
                           context);

    FileFacts facts = framer.takeFacts();
    problems.merge(facts.problems);
    facts.problems = std::move(problems);
    return facts;
}

} // namespace warpline::chrome
