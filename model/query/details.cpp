#include "model/query/details.h"

#include "model/index/lane.h"
#include "model/query/forwarding.h"
#include "model/query/message_reader.h"
#include "model/query/operation_reader.h"
#include "model/report/units.h"
#include "model/trace/fact_names.h"

#include <fmt/core.h>

namespace warpline {
namespace {

std::vector<Call> parentsOf(const Trace& trace, CallId id)
{
    const Lane lane(trace.index(), id.lane);
    std::vector<Call> parents;
    for (auto open = lane.opening(id.record); open && parents.size() < detailLimit; open = lane.opening(*open))
        parents.push_back(queryCall(trace, {id.lane, *open}));
    return parents;
}

/// Finds the rows that belong to one call.
class CallRows {
public:
    CallRows(const Index& index, const Call& call, const std::stop_token& stop)
        : m_index(index)
        , m_call(call)
        , m_stop(stop)
    {
    }

    /// Calls visit(index, row) for up to detailLimit rows of a table that ascends by `time`.
    template <class Row, class Visit>
    void visit(Table<Row> table, std::uint64_t Row::*time, std::uint64_t Row::*call1, Visit&& visit) const
    {
        if constexpr (!requires { &Row::lane; }) {
            if (m_call.id.lane.number != 0)
                return;
        }
        const TableReader<Row> rows = m_index.read(table);
        const auto [first, last] = rowsIn(rows.column(time), {m_call.start, m_call.end + Nanoseconds{1}});
        const ColumnReader& calls = rows.column(call1);
        for (std::uint64_t i = first, found = 0; i < last && found < detailLimit; ++i) {
            if (i % pageSize == 0)
                throwIfStopped(m_stop);
            if (calls[i] != m_call.id.record + 1)
                continue;
            if constexpr (requires { &Row::lane; }) {
                if (rows[i].lane != m_call.id.lane.number)
                    continue;
            }
            ++found;
            visit(i, rows[i]);
        }
    }

private:
    const Index& m_index;
    const Call& m_call;
    const std::stop_token& m_stop;
};

void addArrivals(const Index& index, const ArrivalRow& arrival, CallDetails& details)
{
    const auto senders = index.locationsOf(static_cast<ProcessId>(arrival.sender));
    for (std::size_t i = senders.first; i < senders.second; ++i) {
        const auto sender = static_cast<LocationId>(i);
        const MessageStore& store = index[sender].messages;
        CrossingRows spans(index, store, {Nanoseconds(arrival.time), Nanoseconds(arrival.time + 1)});
        spans.outside.push_back(spans.inside);
        for (const auto& [first, last] : spans.outside) {
            index.read(store.rows).scan(first, last, [&](std::uint64_t number, const MessageRow& row) {
                if (row.receiveTime != arrival.time || details.messages.size() >= detailLimit)
                    return;
                const Message message = storedMessage(index.definitions(), {sender, number}, row);
                if (message.receiveCall == details.call.id
                    && std::ranges::count(details.messages, message.id, &Message::id) == 0)
                    details.messages.push_back(message);
            });
        }
    }
}

std::string valueInWords(const Definitions& definitions, const FactRow& fact)
{
    switch (static_cast<ValueType>(fact.type)) {
    case ValueType::Signed:
        return std::to_string(static_cast<std::int64_t>(fact.value));
    case ValueType::Real:
        return fmt::format("{}", std::bit_cast<double>(fact.value));
    case ValueType::Text:
        return definitions.strings[fact.value];
    default:
        return std::to_string(fact.value);
    }
}

void addFacts(const Definitions& definitions, const LocationLayout& layout, const CallRows& rows,
              std::vector<Fact>& facts)
{
    const auto& text = definitions.strings;
    const auto bytes = [](std::uint64_t count) { return formatBytes(static_cast<double>(count)); };
    const auto rank = [&](const char* before, std::uint64_t rank1) {
        return rank1 ? before + definitions.processes[rank1 - 1].name : "";
    };
    for (const auto table : {layout.collectives, layout.adoptedCollectives}) {
        rows.visit(table, &CollectiveRow::end, &CollectiveRow::call1, [&](auto, const CollectiveRow& row) {
            // Many traces do not have the sizes.
            const std::string sizes = row.sent + row.received == 0
                ? ""
                : fmt::format("; {} sent, {} received", bytes(row.sent), bytes(row.received));
            facts.push_back(
                {"Collective",
                 fmt::format("{} on {}{}{}", text[row.operation], definitions.communicators[row.communicator].name,
                             rank(", root ", row.root1), sizes)});
        });
    }
    rows.visit(layout.oneSided, &OneSidedRow::time, &OneSidedRow::call1, [&](auto, const OneSidedRow& row) {
        constexpr std::array kinds{"Put", "Get", "Atomic"};
        const char* way = row.kind == indexOf(OneSidedKind::Get) ? " from " : " to ";
        facts.push_back(
            {kinds[row.kind], fmt::format("{}{}, {}", bytes(row.bytes), rank(way, row.peer1), text[row.window])});
    });
    rows.visit(layout.io, &IoRow::end, &IoRow::call1, [&](auto, const IoRow& row) {
        facts.push_back({"File " + text[row.operation], fmt::format("{}, {}", bytes(row.bytes), text[row.file])});
    });
    rows.visit(layout.facts, &FactRow::time, &FactRow::call1, [&](auto, const FactRow& row) {
        facts.push_back({text[row.name], valueInWords(definitions, row)});
    });
    facts.resize(std::min(facts.size(), detailLimit));
}

} // namespace

CallDetails queryCallDetails(const Trace& trace, CallId id, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryCallDetails, trace, id, stop);
    const Index& index = trace.index();
    const LocationId location = id.lane.location;
    const LocationLayout& layout = index[location];
    CallDetails details{queryCall(trace, id), parentsOf(trace, id)};
    const CallRows rows(index, details.call, stop);

    rows.visit(layout.operations, &OperationRow::start, &OperationRow::call1, [&](auto number, const auto& row) {
        if (row.kind != indexOf(OperationKind::Other))
            details.operation = OperationReader(index, location).operation(number, row);
    });
    if (details.operation && details.operation->launch) {
        details.launch = queryCall(trace, *details.operation->launch);
        details.launchParents = parentsOf(trace, *details.operation->launch);
        CallRows(index, *details.launch, stop)
            .visit(index[details.launch->id.lane.location].facts, &FactRow::time, &FactRow::call1,
                   [&](auto, const FactRow& row) {
                       if (index.definitions().strings[row.name] == facts::calledFrom)
                           details.facts.push_back({"Launched from", valueInWords(index.definitions(), row)});
                   });
    }
    const auto launched = index.read(id.lane.number == 0 ? layout.launched : Table<LaunchedRow>{});
    for (std::uint64_t i = launched.column(&LaunchedRow::call1).lowerBound(id.record + 1);
         i < launched.size() && launched[i].call1 == id.record + 1 && details.launched.size() < detailLimit; ++i) {
        const OperationReader stream(index, static_cast<LocationId>(launched[i].stream));
        details.launched.push_back(stream.operation(launched[i].operation, stream.rows[launched[i].operation]));
    }

    rows.visit(layout.messages.rows, &MessageRow::sendTime, &MessageRow::sendCall1, [&](auto number, const auto& row) {
        details.messages.push_back(storedMessage(index.definitions(), {location, number}, row));
    });
    rows.visit(layout.arrivals, &ArrivalRow::time, &ArrivalRow::call1,
               [&](auto, const ArrivalRow& arrival) { addArrivals(index, arrival, details); });
    addFacts(index.definitions(), layout, rows, details.facts);
    return details;
}

std::vector<LaunchPath> queryLaunchPaths(const Trace& trace, const std::vector<std::optional<CallId>>& launches)
{
    if (trace.isRemote())
        return askServer(queryLaunchPaths, trace, launches);
    std::vector<LaunchPath> paths;
    for (const std::optional<CallId>& launch : launches) {
        LaunchPath& own = paths.emplace_back();
        if (!launch)
            continue;
        const CallDetails details = queryCallDetails(trace, *launch);
        if (const auto source = std::ranges::find(details.facts, facts::calledFrom, &Fact::name);
            source != details.facts.end())
            own.source = source->value;
        own.path = trace.definitions()[details.call.function].name;
        for (const Call& parent : details.parents)
            own.path.insert(0, trace.definitions()[parent.function].name + ';');
        if (details.parents.size() == detailLimit)
            own.path.insert(0, "…;");
    }
    return paths;
}

} // namespace warpline
