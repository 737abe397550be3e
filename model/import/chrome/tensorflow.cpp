// TensorFlow's timeline, and the trace.json.gz of TensorBoard, XLA and JAX. A pid is a device, and only its name says
// so: "/job:worker/task:0/device:GPU:0/stream:14 Compute" in the first, "/device:GPU:0" in the second.
#include "model/import/chrome/translator.h"

#include "model/trace/fact_names.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace warpline::chrome {
namespace {

/// Where the device begins in a process's name, after the host or task.
std::size_t startOfDevice(std::string_view name)
{
    std::size_t start = std::string_view::npos;
    for (const std::string_view word : {"/device:", "/host:", "/cpu:", "/gpu:"})
        start = std::min(start, name.find(word));
    return start;
}

bool isTensorFlowEvent(const Event& event)
{
    return event.phase == 'M' && event.name == "process_name"
        && startOfDevice(textArgument(event, "name")) != std::string_view::npos;
}

/// From "regs:32 grid:8,4,1 block:128,1,1".
std::string_view detailNamed(std::string_view details, std::string_view name)
{
    const std::size_t at = details.find(name);
    if (at == std::string_view::npos)
        return {};
    details.remove_prefix(at + name.size());
    return details.substr(0, details.find_first_of(" \n"));
}

void describeXlaWork(const Event& event, OperationRow& row, Translator& out)
{
    const std::string_view kernel = textArgument(event, "kernel_details");
    std::tie(row.gridX, row.gridY, row.gridZ) = std::tuple_cat(extentIn(detailNamed(kernel, "grid:")));
    std::tie(row.blockX, row.blockY, row.blockZ) = std::tuple_cat(extentIn(detailNamed(kernel, "block:")));
    row.registers1 = sizePlusOne(integerAfter(kernel, "regs:"));
    row.sharedBytes1 = sizePlusOne(integerAfter(kernel, "static_shared:"));
    if (row.sharedBytes1 != 0)
        row.sharedBytes1 += integerAfter(kernel, "dynamic_shared:").value_or(0);

    const std::string_view copy
        = textArgument(event, row.kind == indexOf(OperationKind::Memset) ? "memset_details" : "memcpy_details");
    row.bytes1 = std::max(sizePlusOne(integerAfter(copy, "size:")), sizePlusOne(integerAfter(copy, "num_bytes:")));
    if (copy.empty())
        return;
    out.fact(facts::sourceMemory, memoryKindIn(detailNamed(copy, "kind_src:")));
    out.fact(facts::targetMemory, memoryKindIn(detailNamed(copy, mentions(copy, "kind:") ? "kind:" : "kind_dst:")));
}

class TensorFlowDialect : public Dialect {
public:
    std::string_view creator(const Reading& /*reading*/) const override { return "TensorFlow or XLA"; }

    void survey(const Event& event) override
    {
        if (const auto [entry, added] = m_lines.try_emplace(keyOf(event.process, event.thread)); added)
            entry->second = {std::string(event.process), std::string(event.thread)};
    }

    void prepare(const RowMetadata& metadata) override
    {
        std::set<std::string> hosts;
        for (auto& [key, line] : m_lines) {
            describe(line, metadata.processName(line.process), metadata.threadName(line.process, line.thread));
            hosts.insert(line.host);
        }
        // A timeline names the task on some rows only.
        hosts.erase("");
        std::map<std::pair<std::string, std::int64_t>, Role> plainest;
        for (auto& [key, line] : m_lines) {
            if (line.host.empty() && hosts.size() == 1)
                line.host = *hosts.begin();
            if (line.role == Role::Stream || line.role == Role::AllStreams) {
                Role& role = plainest.try_emplace({line.host, line.device}, line.role).first->second;
                role = std::min(role, line.role);
            }
        }
        // "stream:all" and "memcpy" repeat what the single streams have.
        for (auto& [key, line] : m_lines) {
            const auto best = plainest.find({line.host, line.device});
            if ((line.role == Role::AllStreams || line.role == Role::Copies) && best != plainest.end()
                && best->second < line.role)
                line.role = Role::PassedOver;
        }
    }

    bool translate(const Event& event, Translator& out) const override
    {
        const Line& line = m_lines.at(keyOf(event.process, event.thread));
        if (line.role == Role::PassedOver || event.phase != 'X')
            return line.role == Role::PassedOver;

        const RowKey stream{RowKind::Stream, event.process, event.thread, line.device, line.stream, line.title};
        if (line.role == Role::Annotations) {
            out.plain(EventKind::Range, stream, Group::Nvtx);
            return true;
        }
        if (line.role == Role::Host) {
            out.start(EventKind::Call, {RowKind::Thread, event.process, event.thread});
        } else {
            const OperationKind kind = argumentNamed(event, "kernel_details") ? OperationKind::Kernel
                : argumentNamed(event, "memset_details")                      ? OperationKind::Memset
                : argumentNamed(event, "memcpy_details")                      ? OperationKind::Copy
                                                                              : operationNamed(event.name);
            describeXlaWork(event, out.startWork(kind, stream).row, out);
        }
        for (const Argument& argument : event.arguments) {
            if (argument.name == "correlation_id")
                out.correlate(integerOf(argument));
            else
                out.keep(argument);
        }
        out.write();
        return true;
    }

    void amendRow(const Row& row, RowPlace& place) const override
    {
        const auto found = row.key.kind == RowKind::Counters
            ? std::ranges::find(m_lines, row.key.process, [](const auto& entry) { return entry.second.process; })
            : m_lines.find(keyOf(row.key.process, row.key.thread));
        const Line& line = found->second;
        place.owner = line.host;
        if (row.key.kind == RowKind::Thread && !line.title.empty()) {
            place.location.name = fmt::format("{} · {}", line.title, place.location.name);
            place.order[0] = 1 + integerIn(line.process).value_or(0);
        }
    }

    void amendProcess(std::string_view owner, StagedProcess& process) const override
    {
        process.name = owner.empty() ? "Host" : owner;
    }

private:
    enum class Role : std::uint8_t { Stream, AllStreams, Copies, Annotations, Host, PassedOver };

    struct Line {
        std::string process;
        std::string thread;
        Role role = Role::Host;
        std::string host;
        std::string title;
        std::int64_t device = -1;
        std::int64_t stream = -1;
    };

    static std::uint64_t keyOf(std::string_view process, std::string_view thread)
    {
        return hashOfText(thread, hashOfText(process));
    }

    static void describe(Line& line, std::string_view processName, std::string_view threadName)
    {
        const std::size_t start = startOfDevice(processName);
        if (start == std::string_view::npos)
            return;
        const std::string_view host = processName.substr(0, start);
        line.host = host.substr(0, host.find_last_not_of(" :") + 1);
        const std::string_view device = processName.substr(start + 1);
        const bool isTimeline = device.ends_with(" Compute");
        const auto gpu = integerAfter(device, "GPU:");
        const auto stream = isTimeline ? integerAfter(device, "/stream:") : integerAfter(threadName, "Stream #");
        line.device = gpu.value_or(-1);
        if (device.ends_with(" Tensors")) {
            line.role = Role::PassedOver;
        } else if (gpu && stream) {
            line.role = Role::Stream;
            line.stream = *stream;
        } else if (gpu && mentions(device, "/stream:all")) {
            line.role = Role::AllStreams;
            line.title = "all streams";
        } else if (gpu && mentions(device, "/memcpy")) {
            line.role = Role::Copies;
            line.title = "copies";
        } else if (gpu && !isTimeline) {
            line.role = Role::Annotations;
            line.title = threadName.empty() ? line.thread : threadName;
        } else if (gpu) {
            line.title = fmt::format("Operators for GPU {}", *gpu);
        } else if (isTimeline || !device.starts_with("host:")) {
            const std::size_t first = device.starts_with("device:") ? 7 : 0;
            line.title = device.substr(first, device.find(' ') - first);
        }
    }

    std::map<std::uint64_t, Line> m_lines;
};

} // namespace

const DialectEntry tensorFlowDialect{isTensorFlowEvent, stageAs<TensorFlowDialect>};

} // namespace warpline::chrome
