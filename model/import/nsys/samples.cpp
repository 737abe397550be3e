// CPU samples. Those that follow each other with the same callers make calls, on a row beside their thread.
#include "model/import/nsys/table_reader.h"
#include "model/trace/names.h"

#include <algorithm>

namespace warpline::nsys {
namespace {

enum SampleColumn { SampleThread = 1, SampleId, SampleCycles };

Rows sampleRows(TableReader& reader)
{
    return reader.rows("start globalTid id cpuCycles", "ORDER BY 3");
}

/// The others are backtraces taken when a thread went to sleep.
bool countsTime(const Rows& row)
{
    return row.number(SampleCycles) != 0;
}

/// Sleep lengthens many gaps between a thread's samples, so take one of the shorter.
std::int64_t samplingPeriod(TableReader& reader)
{
    std::unordered_map<GlobalId, std::uint64_t> latest;
    std::vector<std::int64_t> gaps;
    for (Rows row = sampleRows(reader); gaps.size() < 10'000 && row.next();) {
        const std::uint64_t time = row.amount(0);
        const std::uint64_t before = countsTime(row) ? std::exchange(latest[reader.owner(row, SampleThread)], time) : 0;
        if (before != 0 && before < time)
            gaps.push_back(std::min<std::uint64_t>(time - before, 1'000'000'000));
    }
    std::ranges::sort(gaps);
    return gaps.empty() ? 1'000'000 : gaps[gaps.size() / 4];
}

/// Walks SAMPLING_CALLCHAINS along with the samples.
class CallChains {
public:
    explicit CallChains(TableReader& reader)
        : m_reader(reader)
        , m_row(reader.database.select("SAMPLING_CALLCHAINS", "id stackDepth symbol module unresolved specialEntry",
                                       "ORDER BY 1, 2"))
        , m_more(m_row.next())
    {
    }

    /// Outermost first. Ids must rise from call to call.
    const std::vector<FunctionId>& of(std::uint64_t id)
    {
        m_chain.clear();
        for (; m_more && m_row.amount(0) <= id; m_more = m_row.next()) {
            if (m_row.amount(0) != id || m_row.amount(5) != 0)
                continue;
            // An address says nothing, so neighbouring frames without a name become one, named after their library.
            const bool unresolved = m_row.amount(4) != 0;
            const FunctionId frame = function(m_row.number(unresolved ? 3 : 2), unresolved);
            if (!unresolved || m_chain.empty() || m_chain.back() != frame)
                m_chain.push_back(frame);
        }
        std::ranges::reverse(m_chain);
        return m_chain;
    }

private:
    /// The suffix keeps estimates out of the figures of a measured function of the same name.
    FunctionId function(std::optional<std::int64_t> nameId, bool isModule)
    {
        const auto [entry, added] = m_functions.try_emplace(nameId.value_or(-1));
        if (added) {
            const std::string name(m_reader.text(nameId));
            const std::string shown = isModule ? name.substr(name.rfind('/') + 1) : demangled(name);
            entry->second = m_reader.stage.function(shown + " [sampled]", Group::Application);
        }
        return entry->second;
    }

    TableReader& m_reader;
    Rows m_row;
    bool m_more;
    std::vector<FunctionId> m_chain;
    std::unordered_map<std::int64_t, FunctionId> m_functions;
};

struct SampledThread {
    struct Frame {
        FunctionId function;
        std::int64_t start;
        std::uint64_t order;
    };

    void unwind(TableReader& reader, std::size_t depth, std::int64_t time)
    {
        for (; stack.size() > depth; stack.pop_back())
            reader.writer.call(track, stack.back().function, {stack.back().start, time}, stack.back().order);
    }

    TrackId track = TrackId::None;
    std::int64_t latest = INT64_MIN;
    std::vector<Frame> stack;
};

} // namespace

void readSamples(TableReader& reader)
{
    const std::int64_t period = samplingPeriod(reader);
    CallChains chains(reader);
    std::unordered_map<GlobalId, SampledThread> threads;
    for (Rows row = sampleRows(reader); row.next();) {
        const auto time = countsTime(row) ? reader.time(row) : std::nullopt;
        if (!time)
            continue;
        const std::vector<FunctionId>& chain = chains.of(row.amount(SampleId));
        const GlobalId id = reader.owner(row, SampleThread);
        SampledThread& thread = threads[id];
        if (chain.empty())
            continue;
        if (*time < thread.latest) {
            reader.problem(ProblemKind::InvalidEvent, "a sample is earlier than the one before it");
            continue;
        }
        thread.track = reader.track({TrackKind::Samples, id}, Interest::System);
        if (*time > thread.latest + 2 * period)
            thread.unwind(reader, 0, thread.latest + period);
        thread.latest = *time;

        // By default only some samples have a backtrace. One without stays with the callers of the same function.
        if (chain.size() == 1 && !thread.stack.empty() && thread.stack.back().function == chain.front())
            continue;
        std::size_t shared = 0;
        while (shared < std::min(chain.size(), thread.stack.size()) && thread.stack[shared].function == chain[shared])
            ++shared;
        thread.unwind(reader, shared, *time);
        for (const FunctionId function : std::span(chain).subspan(shared))
            thread.stack.push_back({function, *time, reader.order(Layer::Api)});
    }
    for (auto& entry : threads)
        entry.second.unwind(reader, 0, entry.second.latest + period);
}

} // namespace warpline::nsys
