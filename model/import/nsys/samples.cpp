// CPU samples. Those that follow each other with the same callers make calls, on a row beside their thread.
#include "model/import/nsys/table_reader.h"
#include "model/trace/names.h"

#include <fmt/core.h>

#include <algorithm>

namespace warpline::nsys {
namespace {

enum SampleColumn { SampleThread = 1, SampleId, SampleCycles, FrameSymbol, FrameModule, FrameUnresolved, FrameSpecial };

constexpr std::string_view sampleColumns = "start globalTid id cpuCycles";
constexpr std::string_view chainTable = "SAMPLING_CALLCHAINS";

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
    for (Rows row = reader.rows(sampleColumns, "ORDER BY 1"); gaps.size() < 10'000 && row.next();) {
        const std::uint64_t time = row.amount(0);
        const std::uint64_t before = countsTime(row) ? std::exchange(latest[reader.owner(row, SampleThread)], time) : 0;
        if (before != 0 && before < time)
            gaps.push_back(std::min<std::uint64_t>(time - before, 1'000'000'000));
    }
    std::ranges::sort(gaps);
    return gaps.empty() ? 1'000'000 : gaps[gaps.size() / 4];
}

/// The samples in the order of time, which is not that of their ids.
class SampleCursor {
public:
    explicit SampleCursor(TableReader& reader)
        : m_reader(reader)
        , m_row(reader.database.query(
              chainTable,
              fmt::format(
                  "SELECT s.*, symbol, module, unresolved, specialEntry FROM ({}) s JOIN ({}) c ON c.id = s.id "
                  "ORDER BY 1, 3, stackDepth DESC",
                  reader.database.selection(reader.table(), sampleColumns),
                  reader.database.selection(chainTable, "id stackDepth symbol module unresolved specialEntry"))))
        , m_more(m_row.next())
    {
    }

    bool next()
    {
        if (!m_more)
            return false;
        time = countsTime(m_row) ? m_reader.time(m_row) : std::nullopt;
        thread = m_reader.owner(m_row, SampleThread);
        chain.clear();
        for (const auto id = m_row.number(SampleId); m_more && m_row.number(SampleId) == id; m_more = m_row.next()) {
            if (m_row.amount(FrameSpecial) != 0)
                continue;
            // An address says nothing, so neighbouring frames without a name become one, named after their library.
            const bool unresolved = m_row.amount(FrameUnresolved) != 0;
            const FunctionId frame = function(m_row.number(unresolved ? FrameModule : FrameSymbol), unresolved);
            if (!unresolved || chain.empty() || chain.back() != frame)
                chain.push_back(frame);
        }
        return true;
    }

    std::optional<std::int64_t> time;
    GlobalId thread = 0;
    std::vector<FunctionId> chain; ///< Outermost first.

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
    if (!reader.database.has(chainTable))
        return;
    const std::int64_t period = samplingPeriod(reader);
    std::unordered_map<GlobalId, SampledThread> threads;
    for (SampleCursor sample(reader); sample.next();) {
        const auto& time = sample.time;
        const std::vector<FunctionId>& chain = sample.chain;
        if (!time || chain.empty())
            continue;
        SampledThread& thread = threads[sample.thread];
        thread.track = reader.track({TrackKind::Samples, sample.thread}, Interest::System);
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
