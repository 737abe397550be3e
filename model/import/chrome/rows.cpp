#include "model/import/chrome/rows.h"

#include "model/import/chrome/vocabulary.h"

#include <algorithm>

namespace warpline::chrome {

void Row::merge(const Row& other)
{
    correlated |= other.correlated;
    events += other.events;
    firstOrder = std::min(firstOrder, other.firstOrder);
    lastOrder = std::max(lastOrder, other.lastOrder);
    span = {std::min(span.start, other.span.start), std::max(span.end, other.span.end)};
}

void RowMetadata::add(const Event& event)
{
    const std::string_view field = event.name.ends_with("_sort_index") ? "sort_index"
        : event.name.ends_with("_labels")                              ? "labels"
                                                                       : "name";
    const Argument* argument = argumentNamed(event, field);
    if (!argument)
        return;
    std::string text = argumentInWords(*argument);
    text.erase(text.find_last_not_of(' ') + 1);
    const std::string_view thread = event.name.starts_with("thread_") ? event.thread : std::string_view();
    auto& value = m_values[{std::string(event.name), std::string(event.process), std::string(thread)}];
    if (!text.empty() && event.order >= value.first)
        value = {event.order, std::move(text)};
}

std::string_view RowMetadata::find(std::string_view what, std::string_view process, std::string_view thread) const
{
    const auto found = m_values.find({std::string(what), std::string(process), std::string(thread)});
    return found == m_values.end() ? std::string_view() : found->second.second;
}

std::string_view RowMetadata::threadName(std::string_view process, std::string_view thread) const
{
    return find("thread_name", process, thread);
}

std::optional<std::int64_t> RowMetadata::processIndex(std::string_view process) const
{
    return integerIn(find("process_sort_index", process));
}

std::optional<std::int64_t> RowMetadata::threadIndex(std::string_view process, std::string_view thread) const
{
    return integerIn(find("thread_sort_index", process, thread));
}

} // namespace warpline::chrome
