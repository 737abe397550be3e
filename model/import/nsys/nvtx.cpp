// NVTX ranges and marks.
#include "model/import/nsys/table_reader.h"

#include <fmt/core.h>

#include <bit>

namespace warpline::nsys {
namespace {

enum NvtxColumn { NvtxType = 2, NvtxThread, NvtxDomain, NvtxText, NvtxTextId, NvtxCategory, NvtxPayload };

enum class NvtxStyle : std::uint8_t { None, Mark, PushPop, StartEnd };

/// For each file. All markers are in memory while the trace is open.
constexpr std::size_t nvtxMarkLimit = 100'000;

/// The second number of each pair is for events that came from an NVTXT file.
NvtxStyle nvtxStyleOf(const Rows& row)
{
    switch (row.number(NvtxType).value_or(row.number(1) ? 59 : 34)) {
    case 34:
    case 65:
        return NvtxStyle::Mark;
    case 59:
    case 70:
        return NvtxStyle::PushPop;
    case 60:
    case 71:
        return NvtxStyle::StartEnd;
    default:
        return NvtxStyle::None;
    }
}

std::string_view nvtxNameOf(TableReader& reader, const Rows& row)
{
    const std::string_view name
        = row.number(NvtxTextId) ? reader.text(row.number(NvtxTextId)) : row.text(NvtxText).value_or("");
    return name.empty() ? "(unnamed)" : name;
}

void addNvtxPayload(TableReader& reader, const Rows& row)
{
    for (const int width : {0, 3}) {
        reader.numberFact("Payload", row.number(NvtxPayload + width));
        if (const auto value = row.number(NvtxPayload + width + 1))
            reader.fact("Payload", ValueType::Signed, *value);
        if (const auto value = row.real(NvtxPayload + width + 2))
            reader.fact("Payload", ValueType::Real, std::bit_cast<std::uint64_t>(*value));
    }
    const auto jsonId = row.number(NvtxPayload + 6);
    if (const auto json = jsonId ? reader.text(jsonId) : row.text(NvtxPayload + 7))
        reader.fact("Payload", ValueType::Text, indexOf(reader.stage.string(*json)));
}

void addNvtxMark(TableReader& reader, const Rows& row, std::string_view domain)
{
    const auto time = reader.time(row);
    if (!time)
        return;
    const Marker mark{{Nanoseconds(*time), Nanoseconds(*time)},
                      domain.empty() ? "NVTX" : fmt::format("NVTX {}", domain),
                      std::string(nvtxNameOf(reader, row))};
    const std::scoped_lock lock(reader.file.mutex);
    if (reader.file.marks.size() < nvtxMarkLimit)
        reader.file.marks.emplace_back(reader.owner(row, NvtxThread), mark);
    else
        reader.problem(ProblemKind::DroppedRecords, "only 100,000 NVTX marks of a file are shown");
}

} // namespace

void readNvtx(TableReader& reader)
{
    for (Rows row = reader.rows("start end eventType globalTid domainId text textId category uint64Value int64Value "
                                "doubleValue uint32Value int32Value floatValue jsonTextId jsonText");
         row.next();) {
        const NvtxStyle style = nvtxStyleOf(row);
        if (style == NvtxStyle::None)
            continue;
        const GlobalId thread = reader.owner(row, NvtxThread);
        const auto named = reader.file.domains.find({processOf(thread), row.number(NvtxDomain).value_or(0)});
        const std::string_view domain = named == reader.file.domains.end() ? std::string_view() : named->second;
        if (style == NvtxStyle::Mark) {
            addNvtxMark(reader, row, domain);
            continue;
        }

        const bool ends = row.number(1).has_value();
        std::optional<Span> span;
        if (ends)
            span = reader.span(row);
        else if (const auto start = reader.time(row))
            span = Span{*start, *start};
        if (!span)
            continue;

        // Older versions trace MPI through a domain of their own, whose name is lost if the capture starts late.
        const std::string_view name = nvtxNameOf(reader, row);
        const bool mpi
            = name.starts_with("MPI_") && (domain == "MPI" || (domain.empty() && row.amount(NvtxDomain) != 0));
        const Group group = mpi ? Group::Mpi : Group::Nvtx;
        const FunctionId function = row.number(NvtxTextId) ? reader.function(row.number(NvtxTextId), group)
                                                           : reader.stage.function(name, group);
        const TrackId track = reader.threadTrack(thread, mpi ? Interest::Work : Interest::Calls);
        const std::uint64_t order = reader.order(mpi ? Layer::Mpi : Layer::Annotation);
        if (!ends)
            reader.writer.begin(track, function, span->start, order);
        else if (style == NvtxStyle::StartEnd)
            reader.writer.range(track, function, *span, order);
        else
            reader.writer.call(track, function, *span, order);
        // Each domain has a stack of its own.
        reader.writer.mayOverlap();

        reader.wordFact("Domain", domain);
        reader.wordFact("Style", style == NvtxStyle::StartEnd ? "StartEnd" : "");
        if (row.amount(NvtxCategory) != 0)
            reader.numberFact("Category", row.number(NvtxCategory));
        addNvtxPayload(reader, row);
    }
}

} // namespace warpline::nsys
