// PyTorch's profiler, Kineto. Its categories say all that is needed, so its files take one pass, like plain ones.
#include "model/import/chrome/kineto_gpu.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace warpline::chrome {
namespace {

/// Where each process's part of a merged file begins.
using KinetoSections = std::map<std::uint64_t, std::string>;

/// Empty unless several processes launch work, and their events follow one another in the file.
KinetoSections sectionsOfRanks(const std::vector<Row>& rows)
{
    std::map<std::string, Row> hosts;
    for (const Row& row : rows) {
        if (row.key.kind == RowKind::Thread && !row.key.ofHost)
            hosts[row.key.process].merge(row);
    }
    KinetoSections sections;
    for (const auto& [process, all] : hosts) {
        if (all.correlated)
            sections[all.firstOrder] = process;
    }
    const auto overlap = [&](const auto& a, const auto& b) { return hosts[a.second].lastOrder > b.first; };
    if (sections.size() < 2 || std::ranges::adjacent_find(sections, overlap) != sections.end())
        return {};
    // A file that has all hosts first and all GPUs after them says nothing by its order.
    const std::uint64_t second = std::next(sections.begin())->first;
    const auto isEarlyGpu = [&](const Row& row) { return row.key.kind == RowKind::Stream && row.firstOrder < second; };
    return std::ranges::any_of(rows, isEarlyGpu) ? sections : KinetoSections();
}

void translateMemoryEvent(const Event& event, Translator& out)
{
    const std::int64_t device
        = integerArgument(event, "Device Type") == 0 ? -1 : integerArgument(event, "Device Id").value_or(-1);
    const auto counter = [&](std::string_view what) {
        return out.counter(hashOfText(what, device), [&] {
            const std::string place = device < 0 ? "CPU" : fmt::format("GPU {}", device);
            return Counter{.name = fmt::format("{} memory {}", place, what), .unit = "B", .type = ValueType::Signed};
        });
    };
    const auto allocated = integerArgument(event, "Total Allocated");
    out.start(EventKind::Point, {RowKind::Counters, event.process});
    if (!allocated) {
        // In 2021 there were only the changes.
        return out.hold(HeldRole::Changes, indexOf(counter("allocated since the start")),
                        integerArgument(event, "Bytes").value_or(0));
    }
    out.write();
    out.writer().sample(counter("allocated"), *allocated);
    // The CPU's allocator reserves nothing.
    if (const auto reserved = integerArgument(event, "Total Reserved"); reserved && device >= 0)
        out.writer().sample(counter("reserved"), *reserved);
}

class KinetoDialect : public Dialect {
public:
    explicit KinetoDialect(KinetoSections sections = {})
        : m_sections(std::move(sections))
    {
    }

    std::string_view creator(const Reading& reading) const override
    {
        const auto has = [&](std::string_view name) { return !reading.member(name).is_null(); };
        return has("schemaVersion")     ? "PyTorch"
            : has("viztracer_metadata") ? "VizTracer"
            : has("beginningOfTime")    ? "Clang"
                                        : "";
    }

    bool translate(const Event& event, Translator& out) const override
    {
        const std::string_view category = event.category;
        switch (event.phase) {
        case 'X':
            return translateInterval(event, out);
        case 's':
        case 'f':
            // These only repeat the correlation ids.
            return category == "ac2g" || category == "async_gpu" || category == "async_cpu_to_gpu"
                || (category == "async" && event.name == "launch");
        case 'i':
            if (event.name == "[memory]")
                translateMemoryEvent(event, out);
            else if (event.name == "[OutOfMemory]")
                out.marker("Out of memory");
            else if (event.process == "Traces")
                out.marker("Profiler");
            else // This one comes well after the last event, and would leave the view's end empty.
                return event.name == "Record Window End";
            return true;
        default:
            return false;
        }
    }

private:
    std::string_view ownerOf(const Event& event) const
    {
        if (m_sections.empty())
            return {};
        const auto next = m_sections.upper_bound(event.order);
        return (next == m_sections.begin() ? next : std::prev(next))->second;
    }

    bool translateInterval(const Event& event, Translator& out) const
    {
        const std::string_view category = event.category;
        const RowKey thread{RowKind::Thread, event.process, event.thread};
        const auto ofHost = [&](std::string_view title) {
            return RowKey{RowKind::Thread, event.process, event.thread, -1, -1, title, ownerOf(event), true};
        };
        if (category == "cpu_op" || category == "Operator")
            translateKinetoOperator(event, out);
        else if (category == "python_function") // Threads that began before the profiler have no ids.
            out.plain(EventKind::Call, event.process == "0" ? ofHost({}) : thread, Group::Application);
        else if (category.ends_with("_runtime") || category == "Runtime" || category.ends_with("_driver"))
            translateKinetoCall(event, out);
        else if (category == "user_annotation")
            out.plain(EventKind::Call, thread, Group::Nvtx);
        else if (category == "overhead" && event.process == "-1")
            out.plain(EventKind::Call, ofHost("Profiler overhead"), Group::Overhead);
        else if (category == "overhead")
            out.plain(EventKind::Call, thread, Group::Overhead);
        else if (category == "Trace" && (mentions(event.process, "Spans") || argumentNamed(event, "Op count")))
            return true; // The profiler's own span would only shade the whole timeline.
        else
            return translateKinetoGpu(event, ownerOf(event), out);
        return true;
    }

    KinetoSections m_sections;
};

} // namespace

void stageKinetoOr(std::span<const DialectEntry> others, const std::filesystem::path& file, Stage& stage)
{
    const KinetoDialect dialect;
    Reading reading(file, stage, dialect);
    if (const DialectEntry* claimant = reading.translate(others))
        return claimant->stage(file, stage);
    KinetoSections sections = sectionsOfRanks(reading.rows);
    if (sections.empty())
        return reading.commit();

    // Each rank may call its GPU 0, so only the place in the file says whose an event is.
    const KinetoDialect merged(std::move(sections));
    Reading again(file, stage, merged);
    again.translate();
    again.commit();
}

} // namespace warpline::chrome
