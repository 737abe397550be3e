// AMD's rocprof. Its pids are sections (HIP API, HSA API, COPY, GPU0); the real ids and times are arguments.
#include "model/import/chrome/translator.h"

#include <algorithm>

namespace warpline::chrome {
namespace {

bool isRocprofEvent(const Event& event)
{
    if (event.phase != 'M')
        return !event.arguments.empty() && event.arguments.back().name == "DurationNs";
    const std::string_view name = textArgument(event, "name");
    return event.name == "process_name" && (name == "CPU HIP API" || name == "CPU HSA API");
}

class RocprofDialect : public Dialect {
public:
    std::string_view creator(const Reading& /*reading*/) const override { return "rocprof"; }

    void survey(const Event& event) override
    {
        if (const auto id = integerIn(event.id); id && event.category == "DataFlow")
            m_flowEnds.push_back({rowOf(event), *event.time, *id});
        if (event.phase != 'X')
            return;
        if (!m_sections.contains(event.process))
            m_sections.try_emplace(std::string(event.process));
        if (const auto process = integerArgument(event, "pid"); process > 0)
            m_processes.try_emplace(*process, std::to_string(*process));
    }

    void prepare(const RowMetadata& metadata) override
    {
        std::ranges::sort(m_flowEnds);
        for (auto& [process, name] : m_sections)
            name = metadata.processName(process);
    }

    bool translate(const Event& event, Translator& out) const override
    {
        if (event.phase != 'X')
            return event.category == "DataFlow";
        const std::string_view section = m_sections.at(std::string(event.process));
        const auto process = m_processes.find(integerArgument(event, "pid").value_or(0));
        RowKey row{.process = event.process, .thread = event.thread};
        if (process != m_processes.end())
            row.owner = process->second;

        const bool isCopy = section.starts_with("COPY");
        Translated& translated = isCopy || section.starts_with("GPU") ? startWork(event, section, row, out)
                                                                      : startCall(event, section, row, out);
        // ts and dur are each cut to microseconds, which would make calls overlap.
        const auto begin = integerArgument(event, "BeginNs");
        const auto end = integerArgument(event, "EndNs");
        const auto isNear
            = [](std::int64_t exact, std::int64_t cut) { return exact > cut - 2000 && exact < cut + 2000; };
        if (begin && end && begin <= end && isNear(*begin, translated.span.start) && isNear(*end, translated.span.end))
            translated.span = {*begin, *end};

        static constexpr std::array<std::string_view, 9> repeated{
            "BeginNs", "EndNs", "DurationNs", "Name", "KernelName", "pid", "tid", "dev-id", "stream-id"};
        for (const Argument& argument : event.arguments) {
            if (std::ranges::find(repeated, argument.name) != repeated.end())
                continue;
            const auto number = integerOf(argument);
            if (argument.type == ValueType::Text && number >= 0)
                out.fact(argument.name, *number);
            else
                out.keep(argument);
        }
        out.write();
        return true;
    }

    void amendRow(const Row& row, RowPlace& place) const override
    {
        if (row.key.owner.empty())
            place.owner = m_processes.empty() ? std::string() : m_processes.begin()->second;
        if (row.key.kind == RowKind::Thread)
            place.order = {0, row.key.thread != place.owner, integerIn(row.key.thread).value_or(0)};
    }

private:
    struct FlowEnd {
        std::uint64_t row;
        std::int64_t time;
        std::int64_t id;

        auto operator<=>(const FlowEnd&) const = default;
    };

    static std::uint64_t rowOf(const Event& event) { return hashOfText(event.thread, hashOfText(event.process)); }

    /// The id of the row's last flow end from the event's start up to `to`.
    std::optional<std::int64_t> flowUpTo(const Event& event, std::int64_t to) const
    {
        const std::uint64_t row = rowOf(event);
        auto end = std::ranges::upper_bound(m_flowEnds, FlowEnd{row, to, INT64_MAX});
        if (end == m_flowEnds.begin() || (--end)->row != row || end->time < *event.time)
            return std::nullopt;
        return end->id;
    }

    Translated& startCall(const Event& event, std::string_view section, const RowKey& row, Translator& out) const
    {
        // Marked ranges need not nest.
        if (section.starts_with("Markers"))
            return out.start(EventKind::Range, row, Group::Nvtx);
        Translated& call = out.start(EventKind::Call, row);
        const auto isNamed = [&](std::string_view word) { return mentions(event.name, word); };
        const std::array launching{"Launch", "Memcpy", "Memset", "dispatch", "async_copy"};
        const auto exactEnd = integerArgument(event, "EndNs");
        if (std::ranges::any_of(launching, isNamed))
            out.correlate(flowUpTo(event, exactEnd.value_or(call.span.end)));
        return call;
    }

    Translated& startWork(const Event& event, std::string_view section, RowKey row, Translator& out) const
    {
        const auto either = [&](std::string_view a, std::string_view b) {
            const auto first = integerArgument(event, a);
            return first ? first : integerArgument(event, b);
        };
        row.kind = RowKind::Stream;
        row.device = integerAfter(section, "GPU").value_or(either("dev-id", "gpu-id").value_or(0));
        row.stream = either("stream-id", "queue-id").value_or(-1);
        if (event.name == "Marker" || event.name.starts_with("<barrier"))
            return out.start(EventKind::Range, row, Group::Synchronisation);

        OperationKind kind = operationNamed(event.name);
        if (kind == OperationKind::Kernel && section.starts_with("COPY"))
            kind = OperationKind::Copy;
        Translated& work = out.startWork(kind, row);
        out.correlate(flowUpTo(event, *event.time));
        // Both count threads.
        const std::int64_t grid = integerArgument(event, "grd").value_or(0);
        if (const std::int64_t block = integerArgument(event, "wgr").value_or(0); grid > 0 && block > 0) {
            std::tie(work.row.gridX, work.row.gridY, work.row.gridZ) = std::tuple((grid - 1) / block + 1, 1, 1);
            std::tie(work.row.blockX, work.row.blockY, work.row.blockZ) = std::tuple(block, 1, 1);
        }
        work.row.registers1 = sizePlusOne(either("arch_vgpr", "vgpr"));
        work.row.sharedBytes1 = sizePlusOne(integerArgument(event, "lds"));
        return work;
    }

    std::vector<FlowEnd> m_flowEnds;
    std::map<std::string, std::string, std::less<>> m_sections; ///< Their names, by pid.
    std::map<std::int64_t, std::string> m_processes;
};

} // namespace

const DialectEntry rocprofDialect{isRocprofEvent, stageAs<RocprofDialect>};

} // namespace warpline::chrome
