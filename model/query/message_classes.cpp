#include "model/query/message_classes.h"

#include "model/query/forwarding.h"
#include "model/query/instance_sieve.h"
#include "model/query/message_reader.h"
#include "model/query/row_scanner.h"
#include "model/query/size_class.h"

#include <algorithm>
#include <unordered_map>

namespace warpline {
namespace {

std::uint64_t classOfMessageRow(const MessageRow& row, MessageSplit split)
{
    if (split == MessageSplit::Size)
        return sizeClassOf(row.bytes);
    return split == MessageSplit::Tag ? row.tag : row.communicator;
}

std::optional<Nanoseconds> timeOfMessageRow(const MessageRow& row)
{
    if (row.receiverLocation1 == 0 || row.receiveTime < row.sendTime)
        return std::nullopt;
    return Nanoseconds(row.receiveTime - row.sendTime);
}

void addMessageClass(MessageClassStatistics& sum, const MessageClassStatistics& more)
{
    sum = {more.key,
           sum.count + more.count,
           sum.bytes + more.bytes,
           sum.timed + more.timed,
           sum.timedBytes + more.timedBytes,
           sum.total + more.total,
           std::min(sum.min, more.min),
           std::max(sum.max, more.max)};
}

/// Calls visit(parts.local(), id, row) for each message in the scope.
template <class Parts, class Visit>
void scanKeptMessages(const Trace& trace, const Scope& scope, const std::stop_token& stop, Parts& parts, Visit visit)
{
    const MessageFilter filter(trace, scope.filter);
    const auto tableOf = [](const LocationLayout& layout) { return layout.messages.rows; };
    scanLocationRows(trace, scope, tableOf, &MessageRow::sendTime, stop, [&](LocationId sender) {
        return [&, sender, part = &parts.local()](std::uint64_t number, const MessageRow& row) {
            if (filter.keeps(sender, row))
                visit(*part, MessageId{sender, number}, row);
        };
    });
}

} // namespace

std::vector<MessageClassStatistics> queryMessageClasses(const Trace& trace, const Scope& scope, MessageSplit split,
                                                        const std::stop_token& stop)
{
    using Classes = std::unordered_map<std::uint64_t, MessageClassStatistics>;
    tbb::enumerable_thread_specific<Classes> parts;
    const auto add = [&](Classes& part, MessageId, const MessageRow& row) {
        const std::uint64_t key = classOfMessageRow(row, split);
        if (const std::optional<Nanoseconds> time = timeOfMessageRow(row))
            addMessageClass(part[key], {key, 1, row.bytes, 1, row.bytes, *time, *time, *time});
        else
            addMessageClass(part[key], {key, 1, row.bytes});
    };
    if (trace.peers()) {
        for (const MessageClassStatistics& row : joined(askShards(queryMessageClasses, trace, scope, split, stop)))
            addMessageClass(parts.local()[row.key], row);
    } else {
        scanKeptMessages(trace, scope, stop, parts, add);
    }
    Classes all;
    for (const Classes& part : parts) {
        for (const auto& [key, sum] : part)
            addMessageClass(all[key], sum);
    }
    std::vector<MessageClassStatistics> rows;
    rows.reserve(all.size());
    for (const auto& entry : all)
        rows.push_back(entry.second);
    std::ranges::sort(rows, {}, &MessageClassStatistics::key);
    return rows;
}

std::uint64_t messageClassOf(const Message& message, MessageSplit split)
{
    return classOfMessageRow(
        {.communicator = indexOf(message.communicator), .tag = message.tag, .bytes = message.bytes}, split);
}

Listing listMessageClass(const Trace& trace, const Scope& scope, MessageSplit split, std::uint64_t key,
                         const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(listMessageClass, trace, scope, split, key, stop);
    InstanceSieve sieve;
    scanKeptMessages(trace, scope, stop, sieve, [&](InstanceSieve::Part& part, MessageId id, const MessageRow& row) {
        if (classOfMessageRow(row, split) == key)
            part.add({Nanoseconds(row.sendTime), timeOfMessageRow(row).value_or(Nanoseconds{-1}), id});
    });
    return sieve.finish();
}

} // namespace warpline
