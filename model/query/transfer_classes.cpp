#include "model/query/transfer_classes.h"

#include "model/query/forwarding.h"
#include "model/query/instance_sieve.h"
#include "model/query/operation_scanner.h"
#include "model/query/size_class.h"

#include <map>

namespace warpline {
namespace {

void addTransfers(TransferClassStatistics& sum, const TransferClassStatistics& more)
{
    sum = {more.key,
           sum.count + more.count,
           sum.total + more.total,
           sum.sized + more.sized,
           sum.bytes + more.bytes,
           sum.sizedTotal + more.sizedTotal};
}

std::optional<CallId> callForCopy(const Trace& trace, const Operation& copy)
{
    if (copy.call || copy.launch)
        return copy.call ? copy.call : copy.launch;
    const std::optional<Call> around = queryCallAt(trace, {copy.location}, copy.start);
    return around ? std::optional(around->id) : std::nullopt;
}

} // namespace

TransferClass transferClassOf(const Operation& copy, TransferSplit split)
{
    TransferClass key{split.byDirection ? copy.direction : Direction::Unknown};
    if (split.bySize && copy.bytes)
        key.size = sizeClassOf(*copy.bytes);
    return key;
}

std::vector<TransferClassStatistics> queryTransferClasses(const Trace& trace, const Scope& scope, TransferSplit split,
                                                          const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryTransferClasses, trace, scope, split, stop);
    using Classes = std::map<TransferClass, TransferClassStatistics>;
    tbb::enumerable_thread_specific<Classes> parts;
    scanOperations(trace, scope, OperationKind::Copy, stop, [&] {
        return [&, part = &parts.local()](const Operation& copy) {
            const TransferClass key = transferClassOf(copy, split);
            const bool sized = copy.bytes.has_value();
            addTransfers((*part)[key],
                         {key, 1, copy.duration, sized, copy.bytes.value_or(0), sized ? copy.duration : Nanoseconds{}});
        };
    });
    Classes all;
    for (const Classes& part : parts) {
        for (const auto& [key, sum] : part)
            addTransfers(all[key], sum);
    }
    std::vector<TransferClassStatistics> rows;
    rows.reserve(all.size());
    for (const auto& entry : all)
        rows.push_back(entry.second);
    return rows;
}

Listing listTransfers(const Trace& trace, const Scope& scope, TransferSplit split, const TransferClass& key,
                      const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(listTransfers, trace, scope, split, key, stop);
    InstanceSieve sieve;
    scanOperations(trace, scope, OperationKind::Copy, stop, [&] {
        return [&, part = &sieve.local()](const Operation& copy) {
            if (transferClassOf(copy, split) != key)
                return;
            if (const std::optional<CallId> call = callForCopy(trace, copy))
                part->add({copy.start, copy.duration, *call});
        };
    });
    return sieve.finish();
}

std::vector<Operation> queryCopiesInside(const Trace& trace, const Call& call)
{
    if (trace.isRemote())
        return askServer(queryCopiesInside, trace, call);
    constexpr std::uint64_t mostLookedAt = 2048;
    const OperationReader reader(trace.index(), call.id.lane.location);
    const auto rows = reader.startingIn({call.start, call.end});
    std::vector<Operation> copies;
    reader.rows.scan(rows.first, std::min(rows.second, rows.first + mostLookedAt),
                     [&](std::uint64_t number, const OperationRow& row) {
                         if (row.kind != indexOf(OperationKind::Copy) || row.call1 != 0)
                             return;
                         const Operation copy = reader.operation(number, row);
                         if (callForCopy(trace, copy) == call.id)
                             copies.push_back(copy);
                     });
    return copies;
}

} // namespace warpline
