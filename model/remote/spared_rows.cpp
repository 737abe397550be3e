#include "model/remote/spared_rows.h"

#include "model/query/blended_rows.h"
#include "model/query/forwarding.h"
#include "model/remote/protocol.h"
#include "model/remote/result_forms.h"

namespace warpline {
namespace {

void stretchPicture(RowPicture& picture, std::int64_t from, std::int64_t to)
{
    const auto stretched = [&](std::int32_t x) { return static_cast<std::int32_t>(x * to / from); };
    for (Run& run : picture.runs) {
        const std::int32_t end = stretched(run.x + run.width);
        run.x = stretched(run.x);
        run.width = end - run.x;
    }
    for (Mark& mark : picture.marks)
        mark.x = stretched(mark.x);
}

} // namespace

SparedRows querySparedRows(const Trace& trace, const RowsQuery& query, std::size_t mostBytes,
                           const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(querySparedRows, trace, query, mostBytes, stop);
    RowsQuery coarser = query;
    for (SparedRows rows;;) {
        rows.pictures = queryBlendedRows(trace, coarser, stop);
        for (std::size_t row = 0; row < rows.pictures.size() && rows.step > 1; ++row)
            stretchPicture(rows.pictures[row], coarser.width, query.width);
        const std::size_t bytes = remote::packFrame(toBytes(rows.pictures)).size();
        if (bytes <= mostBytes || coarser.width <= 1)
            return rows;
        const std::size_t excess = bytes / std::max<std::size_t>(mostBytes, 1);
        rows.step = static_cast<int>(std::min<std::size_t>(rows.step * (excess + 1), query.width));
        coarser.width = query.width / rows.step;
    }
}

} // namespace warpline
