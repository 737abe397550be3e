// The rows of the MPI tables as calls, with the messages and collectives that each begins and ends.
#pragma once

#include "model/import/nsys/communicators.h"
#include "model/import/nsys/table_reader.h"

#include <functional>

namespace warpline::nsys {

inline constexpr std::uint32_t anyTag = UINT32_MAX;

/// `end.request` is unique in its process, and rises in the order of posting.
struct MpiStep {
    enum Kind : std::uint8_t { Send, Receive, Collective };

    Kind kind = Send;
    MessageEnd end; ///< A receive's peer is None if it takes any source. A collective uses only kind and request.
    CollectivePart part{};

    bool isWildcard() const { return kind == Receive && (end.peer == ProcessId::None || end.tag == anyTag); }
};

struct MpiCall {
    GlobalId thread = 0;
    std::optional<std::uint32_t> rank;
    std::optional<std::int64_t> nameId;
    Span span;
    std::vector<MpiStep> steps;
};

/// In the order of their starts. The same file always gives the same requests.
void visitMpiCalls(TableReader& reader, const Communicators& communicators,
                   const std::function<void(const MpiCall&)>& visit);

} // namespace warpline::nsys
