#include "views/panels/instance_model.h"

#include "model/export/table_writer.h"
#include "model/query/picks.h"
#include "model/report/cells.h"
#include "model/report/units.h"
#include "views/core/text.h"

#include <algorithm>
#include <numeric>

namespace warpline {

namespace {

/// Each function's place in the order of short names.
std::vector<std::int64_t> alphabeticalPlaces(const Definitions& definitions)
{
    std::vector<std::size_t> order(definitions.functions.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) { return std::string_view(definitions.functions[i].shortName); });
    std::vector<std::int64_t> places(order.size());
    for (std::size_t i = 0; i < order.size(); ++i)
        places[order[i]] = static_cast<std::int64_t>(i);
    return places;
}

std::int64_t instanceKey(std::uint64_t value)
{
    return static_cast<std::int64_t>(std::min<std::uint64_t>(value, INT64_MAX));
}

InstanceRow messageInstanceRow(const Message& message, bool messagesOnly)
{
    const std::int64_t sent = message.sendTime.count();
    const std::int64_t time = message.matched() ? message.receiveTime.count() - sent : INT64_MIN;
    if (!messagesOnly)
        return {message, {-1, instanceKey(indexOf(message.id.sender)), sent, time}};
    return {message,
            {instanceKey(indexOf(message.sender)), instanceKey(indexOf(message.receiver)), message.tag,
             instanceKey(message.bytes), sent, time}};
}

QStringList instanceTexts(const Definitions& definitions, const Call& call)
{
    return {functionLabel(definitions[call.function]), displayText(definitions.fullName(call.id.lane.location)),
            displayText(formatInstant(call.start)), durationText(call.duration())};
}

QStringList instanceTexts(const Definitions& definitions, const Message& message, bool messagesOnly)
{
    const auto rank
        = [&](ProcessId id) { return displayText(id == ProcessId::None ? "unknown" : definitions[id].name); };
    const Nanoseconds time = message.receiveTime - message.sendTime;
    const QString took = message.matched() ? (time.count() < 0 ? "−" : "") + durationText(abs(time)) : "unmatched";
    const QString sent = displayText(formatInstant(message.sendTime));
    if (!messagesOnly)
        return {"Message to " + rank(message.receiver), displayText(definitions.fullName(message.id.sender)), sent,
                took};
    return {rank(message.sender),
            rank(message.receiver),
            QString::number(message.tag),
            displayText(formatBytes(static_cast<double>(message.bytes))),
            sent,
            took};
}

/// What the row's cells round or shorten.
QStringList instanceDetails(const Definitions& definitions, const std::variant<Call, Message>& what)
{
    const auto exact = [](Nanoseconds time) { return displayText(formatCount(abs(time).count())) + " ns"; };
    if (const auto* call = std::get_if<Call>(&what)) {
        return {displayText(definitions[call->function].name, 400),
                displayText(definitions.fullName(call->id.lane.location)), exact(call->duration())};
    }
    const auto& message = std::get<Message>(what);
    QStringList lines{countText(message.bytes, "byte")};
    if (message.communicator != CommunicatorId::None)
        lines << displayText(definitions[message.communicator].name);
    if (const Nanoseconds time = message.receiveTime - message.sendTime; message.matched())
        lines << "Received " + exact(time) + (time.count() < 0 ? " before" : " later");
    return lines;
}

void writeInstanceRow(const RowSink& sink, const Definitions& definitions, const InstanceRow& row, bool messagesOnly)
{
    if (const auto* call = std::get_if<Call>(&row.what)) {
        const Function& function = definitions[call->function];
        const Location& location = definitions[call->id.lane.location];
        sink({function.name, function.rawName, toCell(location.process), location.name, toCell(call->start),
              toCell(call->duration())});
        return;
    }
    const auto& message = std::get<Message>(row.what);
    if (messagesOnly) {
        sink({toCell(message.sender), toCell(message.receiver), toCell(message.tag),
              toCell(definitions, message.communicator), message.bytes, toCell(message.sendTime),
              message.matched() ? toCell(message.receiveTime) : Cell()});
    } else {
        sink({"Message", Cell(), toCell(message.sender), definitions[message.id.sender].name, toCell(message.sendTime),
              message.matched() ? toCell(message.receiveTime - message.sendTime) : Cell()});
    }
}

} // namespace

InstanceTable readInstanceTable(const Trace& trace, const Instances& instances, const std::stop_token& stop)
{
    const auto isMessage = [](const Instance& instance) { return std::holds_alternative<MessageId>(instance); };
    InstanceTable table{.total = instances.total, .messagesOnly = std::ranges::all_of(instances.first, isMessage)};
    const std::vector<std::int64_t> places = alphabeticalPlaces(trace.definitions());
    table.rows.reserve(instances.first.size());
    for (const std::variant<Call, Message>& what : queryInstances(trace, instances.first, stop)) {
        if (const auto* message = std::get_if<Message>(&what)) {
            table.rows.push_back(messageInstanceRow(*message, table.messagesOnly));
            continue;
        }
        const auto& call = std::get<Call>(what);
        table.rows.push_back({call,
                              {places[indexOf(call.function)], instanceKey(indexOf(call.id.lane.location)),
                               call.start.count(), call.duration().count()}});
    }
    return table;
}

InstanceModel::InstanceModel(const ViewState& state)
    : m_state(state)
{
}

void InstanceModel::setTable(InstanceTable table)
{
    beginResetModel();
    m_order.resize(table.rows.size());
    std::iota(m_order.begin(), m_order.end(), 0);
    m_table = std::make_shared<const InstanceTable>(std::move(table));
    endResetModel();
}

int InstanceModel::rowOf(const Selection& selection) const
{
    const auto found = std::ranges::find_if(m_table->rows, [&](const InstanceRow& row) {
        if (const auto* call = std::get_if<Call>(&row.what))
            return selection.call && selection.call->id == call->id;
        return selection.message && selection.message->id == std::get<Message>(row.what).id;
    });
    if (found == m_table->rows.end())
        return -1;
    return static_cast<int>(std::ranges::find(m_order, found - m_table->rows.begin()) - m_order.begin());
}

std::function<void(std::ostream&)> InstanceModel::csvWriter() const
{
    return [trace = m_state.trace(), shown = m_table, order = m_order](std::ostream& out) {
        using Names = std::vector<std::string_view>;
        const Names names = shown->messagesOnly
            ? Names{"sender", "receiver", "tag", "communicator", "bytes", "send_ns", "receive_ns"}
            : Names{"name", "raw_name", "rank", "location", "start_ns", "duration_ns"};
        writeTable(out, TableFormat::Csv, names, [&](const RowSink& sink) {
            for (const std::uint32_t row : order)
                writeInstanceRow(sink, trace.definitions(), shown->rows[row], shown->messagesOnly);
        });
    };
}

const std::vector<ListColumn>& InstanceModel::columns() const
{
    static const std::vector<ListColumn> ofCalls{{"Name", 6, 1}, {"Where", 5, 1}, {"Start", 8}, {"Duration", 5}};
    static const std::vector<ListColumn> ofMessages{{"Sender", 4, 1}, {"Receiver", 5, 1}, {"Tag", 4},
                                                    {"Bytes", 5},     {"Sent", 8},        {"Time", 6}};
    return m_table->messagesOnly ? ofMessages : ofCalls;
}

int InstanceModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_order.size());
}

QVariant InstanceModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const Definitions& definitions = m_state.definitions();
    const std::variant<Call, Message>& what = at(index.row());
    const auto* call = std::get_if<Call>(&what);
    if (role == Qt::DisplayRole) {
        const QStringList texts = call ? instanceTexts(definitions, *call)
                                       : instanceTexts(definitions, std::get<Message>(what), m_table->messagesOnly);
        return texts[index.column()];
    }
    if (role == Qt::ToolTipRole)
        return plainToolTip(instanceDetails(definitions, what));
    if (role == Qt::DecorationRole && call && index.column() == 0)
        return QColor(m_state.scene().color(call->function));
    return {};
}

void InstanceModel::sort(int column, Qt::SortOrder order)
{
    if (column < 0 || column >= columnCount())
        return;
    // Ties stay in order of time. The complement turns the order round and, unlike negation, cannot overflow.
    std::vector<std::pair<std::int64_t, std::uint32_t>> keyed;
    keyed.reserve(m_order.size());
    for (const InstanceRow& row : m_table->rows)
        keyed.emplace_back(order == Qt::AscendingOrder ? row.keys[column] : ~row.keys[column], keyed.size());
    std::ranges::sort(keyed);
    beginResetModel();
    std::ranges::transform(keyed, m_order.begin(), [](const auto& entry) { return entry.second; });
    endResetModel();
}

} // namespace warpline
