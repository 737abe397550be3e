#include "model/query/call_stack.h"

#include "model/query/call_scanner.h"
#include "model/query/forwarding.h"
#include "model/query/pixel_scanner.h"

namespace warpline {
namespace {

struct StackedCall {
    std::uint64_t record = 0;
    std::uint32_t function = 0; ///< The lane's number.
    std::uint64_t start = 0;
};

/// Calls visit(depth, call, end) for the calls from depth `top` up to `bottom` that overlap the range, each depth in
/// order of time. Returns the greatest height of the stack that it saw.
template <class Visit>
std::uint64_t visitDepths(const Index& index, const Lane& lane, TimeRange range, std::uint64_t top,
                          std::uint64_t bottom, const QueryProgress& progress, Visit&& visit)
{
    const auto rows = rowsIn(lane.times, range);
    const std::uint64_t from = storedTime(range.from);
    std::uint64_t height = lane.depthBefore(rows.first);
    std::uint64_t highest = height;
    std::vector<StackedCall> open(bottom - top);
    for (std::uint64_t depth = height, record = rows.first; depth-- > top && top < bottom;) {
        record = *lane.opening(record);
        if (depth < bottom)
            open[depth - top] = {record, topOf(lane.codes[record]), lane.times[record]};
    }
    const auto end = [&](std::uint64_t depth, std::uint64_t time) {
        if (const StackedCall& call = open[depth - top]; time > from || call.start >= from)
            visit(depth, call, time);
    };

    const ColumnReader heights = index.read(lane.layout.blockDepths);
    const MinTreeReader lowest = index.read(lane.layout.lowestDepths);
    for (std::uint64_t record = rows.first; record < rows.second;) {
        const std::uint64_t begin = record;
        if (record % blockSize == 0 && height >= bottom) {
            const std::uint64_t last = (rows.second - 1) / blockSize;
            const std::uint64_t next = std::min(lowest.firstBelow(bottom, record / blockSize).value_or(last), last);
            for (std::uint64_t block = record / blockSize; block <= next; ++block)
                highest = std::max(highest, heights[block]);
            height = heights[next];
            record = next * blockSize;
        }
        const std::uint64_t blocks = height >= bottom ? 1 : 16;
        lane.scan(record, std::min(rows.second, (record / blockSize + blocks) * blockSize),
                  [&](std::uint64_t time, std::uint64_t code) {
                      const std::uint64_t depth = pushes(code) ? height++ : --height;
                      highest = std::max(highest, height);
                      if (depth >= top && depth < bottom) {
                          if (pushes(code))
                              open[depth - top] = {record, topOf(code), time};
                          else
                              end(depth, time);
                      }
                      ++record;
                  });
        progress.advance(record - begin);
    }
    for (std::uint64_t depth = top; depth < std::min(height, bottom); ++depth)
        end(depth, lane.times[lane.closing(open[depth - top].record)]);
    return highest;
}

class StackRowPainter {
public:
    StackRowPainter(const StackQuery& query, std::span<const LaneFunction> functions)
        : m_scanner(query.scope.range, query.width, functions)
        , m_width(query.width)
    {
    }

    void add(const StackedCall& call, std::uint64_t end, FunctionId function)
    {
        m_scanner.begin(call.start, call.function, busySteps, true);
        m_scanner.begin(end, 0, busySteps, true);
        // Once the row is dense, only a call of no length could vanish.
        if (++m_calls > m_width && end > call.start)
            return;
        const std::uint64_t left = m_scanner.positionOf(call.start);
        const auto x = static_cast<std::int32_t>(std::min<std::uint64_t>(left / PixelScanner::pixel, m_width - 1));
        if (m_scanner.positionOf(end) - left < PixelScanner::pixel && (m_marks.empty() || m_marks.back().x != x))
            m_marks.push_back({x, function});
    }

    RowPicture finish()
    {
        RowPicture picture{m_scanner.finish(), {}};
        auto run = picture.runs.begin();
        for (const Mark& mark : m_marks) {
            while (run != picture.runs.end() && run->x + run->width <= mark.x)
                ++run;
            const bool covered = run != picture.runs.end() && run->x <= mark.x;
            if (!covered || (m_calls <= m_width / 2 && run->function != mark.function))
                picture.marks.push_back(mark);
        }
        return picture;
    }

private:
    PixelScanner m_scanner;
    std::uint64_t m_width;
    std::uint64_t m_calls = 0;
    std::vector<Mark> m_marks;
};

} // namespace

CallStack queryCallStack(const Trace& trace, const StackQuery& query, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryCallStack, trace, query, stop);
    CallStack stack;
    const Scope& scope = query.scope;
    if (query.width <= 0 || scope.range.to <= scope.range.from)
        return stack;
    const Definitions& definitions = trace.definitions();
    const std::vector<bool> drawn = drawnFunctions(definitions, scope.filter);
    const std::vector<LaneId> lanes = lanesOf(definitions, {query.location});
    const QueryProgress progress(stop, recordsIn(trace.index(), lanes, scope.range));
    for (const LaneId id : lanes) {
        const Lane lane(trace.index(), id);
        const std::uint64_t start = stack.laneStarts.back();
        const std::uint64_t top = std::max(query.firstRow, start) - start;
        const std::uint64_t bottom = std::max(query.firstRow + query.rows, start) - start;
        std::vector<std::optional<StackRowPainter>> painters(bottom - top);
        std::vector<std::uint8_t> met(lane.functions.size());
        const auto add = [&](std::uint64_t depth, const StackedCall& call, std::uint64_t end) {
            const FunctionId function = lane.functions[call.function].id;
            if (!drawn[indexOf(function)] || !scope.filter.duration.contains(Nanoseconds(end - call.start)))
                return;
            std::optional<StackRowPainter>& painter = painters[depth - top];
            if (!painter)
                painter.emplace(query, lane.functions);
            painter->add(call, end, function);
            met[call.function] = 1;
        };
        const std::uint64_t height = visitDepths(trace.index(), lane, scope.range, top, bottom, progress, add);
        for (std::uint64_t depth = top; depth < std::min(height, bottom); ++depth) {
            std::optional<StackRowPainter>& painter = painters[depth - top];
            stack.rows.push_back({id, static_cast<std::uint32_t>(depth), painter ? painter->finish() : RowPicture{}});
        }
        for (std::size_t number = 0; number < met.size(); ++number) {
            if (met[number])
                stack.groups.insert(definitions[lane.functions[number].id].shownGroup());
        }
        stack.laneStarts.push_back(start + height);
    }
    return stack;
}

void visitStackCalls(const Trace& trace, LocationId location, const Scope& scope,
                     const std::function<void(const Call&)>& visit, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(visitStackCalls, trace, location, scope, visit, stop);
    const std::vector<bool> drawn = drawnFunctions(trace.definitions(), scope.filter);
    const std::vector<LaneId> lanes = lanesOf(trace.definitions(), {location});
    const QueryProgress progress(stop, recordsIn(trace.index(), lanes, scope.range));
    const auto leave = [&](const Call& call) {
        if (drawn[indexOf(call.function)] && scope.filter.duration.contains(call.duration()))
            visit(call);
    };
    for (const LaneId lane : lanes)
        scanCalls(
            trace.index(), lane, scope.range, progress, [](const Call&) {}, leave);
}

std::optional<Call> queryCallAtDepth(const Trace& trace, LaneId id, std::uint32_t depth, const Scope& scope,
                                     FunctionId preferred)
{
    if (trace.isRemote())
        return askServer(queryCallAtDepth, trace, id, depth, scope, preferred);
    constexpr std::uint64_t mostRecords = 1 << 18;
    const Lane lane(trace.index(), id);
    TimeRange range = scope.range;
    if (range.to <= range.from)
        return std::nullopt;
    if (const auto rows = rowsIn(lane.times, range); rows.second - rows.first > mostRecords)
        range.to = Nanoseconds(lane.times[rows.first + mostRecords] + 1);
    const std::vector<bool> drawn = drawnFunctions(trace.definitions(), scope.filter);
    std::optional<std::uint64_t> best;
    std::pair<bool, Nanoseconds> bestScore;
    const auto weigh = [&](std::uint64_t, const StackedCall& call, std::uint64_t end) {
        const FunctionId function = lane.functions[call.function].id;
        const std::pair score(function == preferred,
                              std::min(Nanoseconds(end), range.to) - std::max(Nanoseconds(call.start), range.from));
        if (drawn[indexOf(function)] && scope.filter.duration.contains(Nanoseconds(end - call.start))
            && (!best || score > bestScore)) {
            best = call.record;
            bestScore = score;
        }
    };
    visitDepths(trace.index(), lane, range, depth, depth + 1, {{}, 0}, weigh);
    return best ? std::optional(queryCall(trace, {id, *best})) : std::nullopt;
}

} // namespace warpline
