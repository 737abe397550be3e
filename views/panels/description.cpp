#include "views/panels/description.h"

#include "model/report/units.h"
#include "views/core/text.h"
#include "views/panels/source_file.h"

namespace warpline {

namespace {

QString instantText(Nanoseconds time)
{
    return QString::fromStdString(formatInstant(time));
}

QString bytesText(double bytes)
{
    return QString::fromStdString(formatBytes(bytes));
}

QString rankText(const Definitions& definitions, ProcessId rank)
{
    return rank == ProcessId::None ? QString("an unknown rank") : displayText(definitions[rank].name);
}

QString gapText(Nanoseconds from, Nanoseconds to)
{
    return to < from ? durationText(from - to) + " before" : durationText(to - from) + " later";
}

QString callPath(const Definitions& definitions, const std::vector<Call>& parents)
{
    constexpr std::size_t shown = 4;
    QStringList names;
    for (std::size_t i = 0; i < std::min(parents.size(), shown); ++i)
        names.prepend(displayText(definitions[parents[i].function].shortName, 60));
    if (parents.size() > shown)
        names.prepend("…");
    return names.join(" › ");
}

void describeOperation(std::vector<DescriptionLine>& lines, const Operation& operation)
{
    if (operation.direction != Direction::Unknown)
        lines.push_back({"Direction", displayText(directionName(operation.direction))});
    if (operation.bytes) {
        const auto bytes = static_cast<double>(*operation.bytes);
        const double seconds = std::chrono::duration<double>(operation.duration).count();
        lines.push_back(
            {"Size", bytesText(bytes) + (seconds > 0 ? " at " + bytesText(bytes / seconds) + "/s" : QString())});
    }
    if (operation.grid != Extent{})
        lines.push_back({"Grid", displayText(formatExtent(operation.grid))});
    if (operation.block != Extent{})
        lines.push_back({"Block", displayText(formatExtent(operation.block))});
    if (operation.registers)
        lines.push_back({"Registers", QString::number(*operation.registers)});
    if (operation.sharedBytes)
        lines.push_back({"Shared", bytesText(static_cast<double>(*operation.sharedBytes))});
}

void describeLinks(std::vector<DescriptionLine>& lines, const Definitions& definitions, const CallDetails& details)
{
    const Call& call = details.call;
    const auto name = [&](FunctionId id) { return id == FunctionId::None ? "Copy" : functionLabel(definitions[id]); };
    if (const auto& launch = details.launch)
        lines.push_back(
            {"Launched by", name(launch->function) + ", " + gapText(call.start, launch->start), launch->id});
    else if (details.operation && details.operation->kind == OperationKind::Kernel)
        lines.push_back({"Launched by", "not recorded"});
    if (!details.launchParents.empty())
        lines.push_back(
            {"Launched in", callPath(definitions, details.launchParents), details.launchParents.front().id});
    for (const Operation& operation : details.launched) {
        lines.push_back({"Launches", name(operation.function) + ", " + gapText(call.start, operation.start),
                         operation.call ? LinkTarget(*operation.call) : LinkTarget()});
    }
    for (const Message& message : details.messages) {
        const QString size = bytesText(static_cast<double>(message.bytes));
        if (message.receiveCall == call.id)
            lines.push_back({"Receives", size + " from " + rankText(definitions, message.sender), message.id});
        else
            lines.push_back({"Sends", size + " to " + rankText(definitions, message.receiver), message.id});
    }
    if (details.launched.size() == detailLimit || details.messages.size() == detailLimit)
        lines.push_back({"", QString("Only the first %1 are listed").arg(detailLimit)});
    if (!details.parents.empty())
        lines.push_back({"Inside", callPath(definitions, details.parents), details.parents.front().id});
}

} // namespace

Description describe(const Definitions& definitions, const CallDetails& details)
{
    const Call& call = details.call;
    const Function& function = definitions[call.function];
    Description result{functionLabel(function), displayText(definitions[function.shownGroup()].name)};
    std::vector<DescriptionLine>& lines = result.lines;
    lines.push_back({"Where", displayText(definitions.fullName(call.id.lane.location))});
    lines.push_back({call.resumed ? "Resumed" : "Start", instantText(call.start)});
    lines.push_back({"Duration", durationText(call.duration())});
    describeLinks(lines, definitions, details);
    result.leading = lines.size();
    if (details.operation)
        describeOperation(lines, *details.operation);
    for (const Fact& fact : details.facts)
        lines.push_back({displayText(fact.name, 60), displayText(fact.value)});
    if (namesSourceFile(function)) {
        const QString line = function.line > 0 ? ":" + QString::number(function.line) : QString();
        lines.push_back({"Source", displayText(function.file) + line});
    }
    if (function.name != function.shortName)
        lines.push_back({"Full name", displayText(function.name, 400)});
    return result;
}

Description describe(const Trace& trace, const Message& message)
{
    const Definitions& definitions = trace.definitions();
    Description result{rankText(definitions, message.sender) + " → " + rankText(definitions, message.receiver),
                       "Message"};
    std::vector<DescriptionLine>& lines = result.lines;
    const auto addEnd = [&](const QString& label, const std::optional<CallId>& id) {
        if (id) {
            const QString where = displayText(definitions.fullName(id->lane.location));
            lines.push_back({label, functionLabel(definitions[queryCall(trace, *id).function]) + " on " + where, *id});
        }
    };
    addEnd("Sent by", message.sendCall);
    addEnd("Received by", message.receiveCall);
    lines.push_back({"Size", bytesText(static_cast<double>(message.bytes))});
    lines.push_back({"Sent", instantText(message.sendTime)});
    lines.push_back(
        {"Received", message.matched() ? gapText(message.sendTime, message.receiveTime) : "no receive matches"});
    lines.push_back({"Tag", QString::number(message.tag)});
    if (message.communicator != CommunicatorId::None)
        lines.push_back({"Communicator", displayText(definitions[message.communicator].name)});
    if (message.sendDoneCall != message.sendCall)
        addEnd("Send done in", message.sendDoneCall);
    if (message.receivePostCall != message.receiveCall)
        addEnd("Receive posted by", message.receivePostCall);
    return result;
}

QStringList summarize(const Definitions& definitions, const Call& call)
{
    const Function& function = definitions[call.function];
    return {functionLabel(function), durationText(call.duration()) + " from " + instantText(call.start),
            displayText(definitions[function.shownGroup()].name) + " on "
                + displayText(definitions.fullName(call.id.lane.location))};
}

QStringList summarize(const Definitions& definitions, const Message& message)
{
    return {rankText(definitions, message.sender) + " → " + rankText(definitions, message.receiver),
            bytesText(static_cast<double>(message.bytes)) + ", tag " + QString::number(message.tag),
            "Received " + gapText(message.sendTime, message.receiveTime)};
}

QStringList summarize(const Marker& marker)
{
    const QString when = marker.range.length().count() > 0 ? rangeText(marker.range) : instantText(marker.range.from);
    return {displayText(marker.text, 400), displayText(marker.category), displayText(marker.scope), when};
}

} // namespace warpline
