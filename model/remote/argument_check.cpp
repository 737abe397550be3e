#include "model/remote/argument_check.h"

#include "model/index/lane.h"
#include "model/trace/bytes.h"

namespace warpline::remote {
namespace {

constexpr std::size_t mostPixels = 1 << 16;
constexpr std::size_t mostCellsAsked = 1 << 26;

void requireSound(bool holds, const char* what)
{
    if (!holds)
        throw MalformedBytes(std::string("it has an impossible ") + what);
}

void requireFewCells(std::size_t rows, std::size_t columns)
{
    requireSound(rows * columns <= mostCellsAsked, "size");
}

} // namespace

void ArgumentCheck::operator()(int pixels) const
{
    requireSound(static_cast<std::size_t>(pixels) <= mostPixels, "width");
}

void ArgumentCheck::operator()(Nanoseconds time) const
{
    const Nanoseconds farthest(2 * timeLimit);
    requireSound(time >= -farthest && time <= farthest, "time");
}

void ArgumentCheck::operator()(FunctionId id) const
{
    requireSound(id == FunctionId::None || indexOf(id) < trace.definitions().functions.size(), "function");
}

void ArgumentCheck::operator()(const std::vector<FunctionId>& ids) const
{
    for (const FunctionId id : ids)
        requireSound(indexOf(id) < trace.definitions().functions.size(), "function");
}

void ArgumentCheck::operator()(LocationId id) const
{
    requireSound(indexOf(id) < trace.definitions().locations.size(), "location");
}

void ArgumentCheck::operator()(ProcessId id) const
{
    requireSound(indexOf(id) < trace.definitions().processes.size(), "rank");
}

void ArgumentCheck::operator()(CounterId id) const
{
    requireSound(indexOf(id) < trace.definitions().counters.size(), "counter");
}

void ArgumentCheck::operator()(Group group) const
{
    requireSound(indexOf(group) < trace.definitions().groups.size(), "group");
}

void ArgumentCheck::operator()(CallId id) const
{
    (*this)(id.lane);
    const Lane lane(trace.index(), id.lane);
    requireSound(id.record < lane.size() && pushes(lane.codes[id.record]), "call");
}

void ArgumentCheck::operator()(MessageId id) const
{
    (*this)(id.sender);
    requireSound(id.row < trace.index()[id.sender].messages.rows.size, "message");
}

void ArgumentCheck::operator()(const Call& call) const
{
    fields(call);
    (*this)(std::vector{call.function});
}

void ArgumentCheck::operator()(const Operation& operation) const
{
    (*this)(operation.location);
    (*this)(operation.function);
    (*this)(operation.launch);
}

void ArgumentCheck::operator()(const Filter& filter) const
{
    (*this)(filter.ranks);
    requireSound(std::ranges::is_sorted(filter.ranks), "list of ranks");
}

void ArgumentCheck::operator()(const RankBins& bins) const
{
    const auto fits = [&](std::uint32_t bin) { return bin < bins.count || bin == RankBins::outside; };
    requireSound(bins.count <= trace.definitions().processes.size() && std::ranges::all_of(bins.bins, fits), "bin");
    matrixCells *= bins.count;
    requireFewCells(matrixCells, sizeof(std::uint32_t));
}

void ArgumentCheck::operator()(const Quantity& quantity) const
{
    using Kind = QuantityStep::Kind;
    (*this)(quantity.counters);
    for (const NamedCounter& counter : quantity.counters)
        requireSound(!counter.sources.empty(), "counter");
    requireSound(quantity.steps.size() <= longestExpression, "expression");
    int depth = 0;
    for (const QuantityStep& step : quantity.steps) {
        depth += step.kind <= Kind::Share ? 1 : step.kind <= Kind::Abs ? 0 : -1;
        const std::size_t places
            = step.kind == Kind::Counter ? quantity.counters.size() : trace.definitions().groups.size();
        requireSound(depth > 0 && step.kind <= Kind::Max && step.place < places, "expression");
    }
    requireSound(depth == 1, "expression");
}

void ArgumentCheck::operator()(const ProfileSegment& segment) const
{
    requireSound(indexOf(segment.part) < processPartCount, "part");
    fields(segment);
}

void ArgumentCheck::operator()(const SearchTarget& target) const
{
    requireSound(target.functions.size() == trace.definitions().functions.size(), "list of functions");
    (*this)(Filter{target.ranks});
}

void ArgumentCheck::operator()(const CounterRowsQuery& query) const
{
    fields(query);
    requireFewCells(query.rows.size(), query.width);
}

void ArgumentCheck::operator()(const StackQuery& query) const
{
    fields(query);
    requireSound(query.rows <= mostPixels && query.firstRow <= UINT32_MAX, "row");
    requireFewCells(query.rows, query.width);
}

void ArgumentCheck::operator()(const RowsQuery& query) const
{
    fields(query);
    requireFewCells(query.rows.size(), query.width);
}

void ArgumentCheck::operator()(const RowLoadsQuery& query) const
{
    fields(query);
    requireFewCells(query.rows.size() * query.groups.size(), query.slices.size());
}

void ArgumentCheck::operator()(const QuantityQuery& query) const
{
    fields(query);
    requireFewCells(query.rows.size(), query.slices.size());
}

void ArgumentCheck::operator()(const WaitBandsQuery& query) const
{
    fields(query);
    requireFewCells(query.bands.size(), query.edges.size());
    requireSound(std::ranges::adjacent_find(query.edges, std::greater_equal{}) == query.edges.end(), "time");
}

} // namespace warpline::remote
