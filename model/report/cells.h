// The model's values as the cells of a report. What the trace does not say becomes an empty cell.
#pragma once

#include "model/report/report.h"

#include <cmath>
#include <optional>

namespace warpline {

inline Cell toCell(std::uint64_t number)
{
    return number;
}

inline Cell toCell(Nanoseconds time)
{
    return std::int64_t{time.count()};
}

inline Cell toCell(ProcessId rank)
{
    return rank == ProcessId::None ? Cell() : toCell(indexOf(rank));
}

/// A counter's value, which is rounded if it is a count.
inline Cell counterCell(std::optional<double> value, bool whole)
{
    return !value ? Cell() : whole ? Cell(std::int64_t{std::llround(*value)}) : Cell(*value);
}

template <class Value>
Cell toCell(const std::optional<Value>& value)
{
    return value ? toCell(*value) : Cell();
}

inline Cell toCell(const Definitions& definitions, StringId text)
{
    return text == StringId::None ? Cell() : Cell(definitions[text]);
}

inline Cell toCell(const Definitions& definitions, CommunicatorId communicator)
{
    return communicator == CommunicatorId::None ? Cell() : Cell(definitions[communicator].name);
}

} // namespace warpline
