// Events carry their place among the records of their thread, which settles every tie in time.
#include "model/import/chrome/vocabulary.h"
#include "model/import/chrome/warpline_file.h"
#include "model/import/chrome/warpline_names.h"
#include "model/import/staging/stage_writer.h"

#include <fmt/core.h>

#include <bit>
#include <charconv>
#include <cmath>

namespace warpline::chrome {
namespace {

/// The arguments of an event, by name.
struct NamedArguments {
    const Argument* find(std::string_view name) const
    {
        const auto found = std::ranges::find(all, name, &Argument::name);
        return found == all.end() ? nullptr : &*found;
    }

    std::optional<std::uint64_t> number(std::string_view name) const
    {
        const Argument* found = find(name);
        return found && found->type < ValueType::Real ? std::optional(found->bits) : std::nullopt;
    }

    std::uint64_t plusOne(std::string_view name) const { return number(name).value_or(UINT64_MAX) + 1; }
    ProcessId rank(std::string_view name) const
    {
        return ProcessId(std::min<std::uint64_t>(number(name).value_or(UINT32_MAX), UINT32_MAX));
    }

    std::string_view text(std::string_view name) const
    {
        const Argument* found = find(name);
        return found ? found->text : std::string_view();
    }

    Extent extent(std::string_view name) const
    {
        Extent axes{};
        std::string_view rest = text(name);
        for (std::uint64_t& axis : axes) {
            rest.remove_prefix(std::min(rest.find_first_of("0123456789"), rest.size()));
            rest.remove_prefix(std::from_chars(rest.data(), rest.data() + rest.size(), axis).ptr - rest.data());
        }
        return axes;
    }

    std::span<const Argument> all;
};

class ConvertedBatch {
public:
    ConvertedBatch(const ConvertedDefinitions& definitions, Stage& stage)
        : m_definitions(definitions)
        , m_stage(stage)
        , m_out(stage.spool())
    {
    }

    void add(const Event& event)
    {
        if (event.phase == 'M' || event.phase == 's' || event.phase == 'f' || event.category == "marker")
            return;
        const std::optional<Thread> thread = threadOf(event);
        bool known = thread && event.time;
        if (known && event.phase == 'X')
            known = complete(event, *thread);
        else if (known && event.phase == 'C')
            known = sample(event, thread->track);
        else if (known)
            known = event.category == extension::stepCategory && instant(event, thread->track);
        m_problems.add(
            ProblemKind::InvalidEvent,
            [&] { return fmt::format("{:.200}, which `warpline convert` did not write so", event.name); },
            known ? 0 : 1);
    }

    void finish()
    {
        m_out.flush();
        m_stage.addProblems(m_problems);
    }

private:
    struct Thread {
        TrackId track;
        bool extraLane;
    };

    std::optional<Thread> threadOf(const Event& event) const
    {
        const std::int64_t tid = integerIn(event.thread).value_or(-1);
        const auto after = m_definitions.locations.upper_bound(tid);
        if (after == m_definitions.locations.begin())
            return std::nullopt;
        const auto& [first, lanes] = *std::prev(after);
        return tid - first < lanes.count ? std::optional(Thread{lanes.track, tid > first}) : std::nullopt;
    }

    StringId string(std::string_view text)
    {
        const auto [entry, added] = m_strings.try_emplace(text);
        return added ? entry->second = m_stage.string(text) : entry->second;
    }

    CommunicatorId communicator(std::string_view name)
    {
        const auto [entry, added] = m_communicators.try_emplace(name);
        return added ? entry->second = m_stage.communicator(name) : entry->second;
    }

    FunctionId function(std::string_view name, std::string_view category)
    {
        auto group
            = Group((std::ranges::find(extension::categories, category) - extension::categories.begin()) % groupCount);
        if (category == extension::memsetCategory || category == extension::gpuAnnotationCategory)
            group = category == extension::memsetCategory ? Group::Copy : Group::Nvtx;
        const auto [entry, added] = m_functions[indexOf(group)].try_emplace(name);
        return added ? entry->second = m_stage.function(name, group) : entry->second;
    }

    static OperationRow workOf(FunctionId function, const NamedArguments& arguments, std::string_view kind)
    {
        const auto& kinds = extension::workNames;
        const Extent grid = arguments.extent("grid");
        const Extent block = arguments.extent("block");
        OperationRow row{.duration = std::min(arguments.number("wl.whole_ns").value_or(0), timeLimit / 2),
                         .kind
                         = std::min<std::uint64_t>(std::ranges::find(kinds, kind) - kinds.begin(), kinds.size() - 1),
                         .function = indexOf(function),
                         .bytes1 = arguments.plusOne("bytes"),
                         .gridX = grid[0],
                         .gridY = grid[1],
                         .gridZ = grid[2],
                         .blockX = block[0],
                         .blockY = block[1],
                         .blockZ = block[2],
                         .registers1 = arguments.plusOne("registers per thread"),
                         .sharedBytes1 = arguments.plusOne("shared memory")};
        const std::string_view direction = arguments.text("wl.direction");
        for (std::size_t i = 0; i < directionCount; ++i) {
            if (direction == directionName(Direction(i)))
                row.direction = i;
        }
        return row;
    }

    CollectivePart partOf(const NamedArguments& arguments, const std::string& prefix)
    {
        return {string(arguments.text(prefix + "operation")), communicator(arguments.text(prefix + "communicator")),
                arguments.rank(prefix + "root"), arguments.number(prefix + "sent").value_or(0),
                arguments.number(prefix + "received").value_or(0)};
    }

    void addFacts(std::span<const Argument> arguments)
    {
        for (const Argument& argument : arguments) {
            std::string_view name = argument.name;
            if (name.starts_with(extension::factPrefix))
                name.remove_prefix(name.find('.', extension::factPrefix.size()) + 1);
            else if (extension::isReserved(name))
                continue;
            m_out.fact(string(name), argument.type,
                       argument.type == ValueType::Text ? indexOf(string(argument.text)) : argument.bits);
        }
    }

    bool complete(const Event& event, const Thread& thread)
    {
        const NamedArguments arguments{event.arguments};
        const auto in = arguments.number("wl.in");
        const auto out = arguments.number("wl.out");
        if (!in || !out || *out <= *in || !event.duration || *event.duration < 0)
            return false;
        const std::int64_t start = std::clamp(*event.time, -stagedTimeLimit, stagedTimeLimit);
        const Span span{start, start + std::min(*event.duration, stagedTimeLimit)};
        const FunctionId id = function(event.name, event.category);
        const std::string_view work = arguments.text("wl.work");
        if (thread.extraLane) {
            m_out.work(thread.track, workOf(id, arguments, work), span, *in);
            if (arguments.find("wl.operation"))
                m_out.collective(partOf(arguments, "wl."));
        } else {
            m_out.end(thread.track, span.end, *out);
            if (arguments.find("wl.suspends"))
                m_out.taskSwitch();
            m_out.begin(thread.track, id, span.start, *in);
            if (!work.empty())
                m_out.asWork(workOf(id, arguments, work));
            else if (arguments.find("wl.resumes"))
                m_out.taskSwitch();
        }
        if (const auto link = arguments.number("correlation"))
            m_out.correlation(*link);
        addFacts(event.arguments);
        return true;
    }

    bool sample(const Event& event, TrackId track)
    {
        const auto counter = m_definitions.counters.find(event.id.substr(event.id.find('.') + 1));
        const Argument* value = argumentNamed(event, "value");
        if (counter == m_definitions.counters.end() || !value)
            return false;
        std::uint64_t bits = value->bits;
        if (counter->second.second != ValueType::Real) {
            if (value->type >= ValueType::Real)
                return false;
        } else if (value->type != ValueType::Real) {
            bits = std::bit_cast<std::uint64_t>(realOf(*value).value_or(NAN));
        }
        m_out.point(track, *event.time, event.order);
        m_out.sample(counter->second.first, bits);
        return true;
    }

    bool instant(const Event& event, TrackId track)
    {
        using extension::Instant;
        const NamedArguments arguments{event.arguments};
        const auto name = std::ranges::find(extension::instantNames, event.name);
        const auto order = arguments.number("wl.in");
        if (name == extension::instantNames.end() || !order)
            return false;
        const auto request = arguments.number("request");
        const std::uint64_t key = request.value_or(0);
        const std::uint64_t bytes = arguments.number("bytes").value_or(0);
        const auto envelope = [&](EndKind half) {
            return MessageEnd{request ? half : EndKind::Blocking,
                              arguments.rank("peer"),
                              communicator(arguments.text("communicator")),
                              static_cast<std::uint32_t>(arguments.number("tag").value_or(0)),
                              bytes,
                              key};
        };
        m_out.point(track, *event.time, *order);
        switch (const auto kind = static_cast<Instant>(name - extension::instantNames.begin())) {
        case Instant::Send:
            m_out.send(envelope(EndKind::Posted));
            break;
        case Instant::CompleteSend:
            m_out.send({.kind = EndKind::Completed, .request = key});
            break;
        case Instant::PostReceive:
            m_out.receive({.kind = EndKind::Posted, .request = key});
            break;
        case Instant::Receive:
            m_out.receive(envelope(EndKind::Completed));
            break;
        case Instant::BeginCollective:
            m_out.beginCollective(request);
            break;
        case Instant::EndCollective:
            m_out.endCollective(partOf(arguments, ""), request);
            break;
        case Instant::BeginIo:
            m_out.beginIo(key, string(arguments.text("file")), string(arguments.text("operation")));
            break;
        case Instant::EndIo:
            m_out.endIo(key, bytes);
            break;
        case Instant::BeginCopy:
            m_out.beginCopy(key, workOf(function(arguments.text("function"), "gpu_memcpy"), arguments, "copy"));
            break;
        case Instant::EndCopy:
            m_out.endCopy(key);
            break;
        default:
            m_out.oneSided(static_cast<OneSidedKind>(indexOf(kind) - indexOf(Instant::Put)), arguments.rank("peer"),
                           string(arguments.text("window")), bytes);
        }
        return true;
    }

    const ConvertedDefinitions& m_definitions;
    Stage& m_stage;
    StageWriter m_out;
    ProblemLog m_problems;
    std::unordered_map<std::string_view, StringId> m_strings;
    std::unordered_map<std::string_view, CommunicatorId> m_communicators;
    std::array<std::unordered_map<std::string_view, FunctionId>, groupCount> m_functions;
};

} // namespace

void stageConvertedEvents(std::span<const Event> events, const ConvertedDefinitions& definitions, Stage& stage)
{
    ConvertedBatch batch(definitions, stage);
    for (const Event& event : events)
        batch.add(event);
    batch.finish();
}

} // namespace warpline::chrome
