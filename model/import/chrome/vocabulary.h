// What the names and argument values of Chrome events say, whichever tool wrote them.
#pragma once

#include "model/import/chrome/json_events.h"
#include "model/trace/operations.h"

namespace warpline::chrome {

/// Stands in for a text as the key of a table. Give one hash as the `seed` of the next to join texts.
std::uint64_t hashOfText(std::string_view text, std::uint64_t seed = 0);

inline bool mentions(std::string_view text, std::string_view part)
{
    return text.find(part) != std::string_view::npos;
}

/// Only if the whole text is one.
std::optional<std::int64_t> integerIn(std::string_view text);

/// The number that follows the first `word` in any case, and any of " :#_-=" after it.
std::optional<std::int64_t> integerAfter(std::string_view text, std::string_view word);

/// These also take numbers that were written as strings.
std::optional<std::int64_t> integerOf(const Argument& argument);
std::optional<double> realOf(const Argument& argument);

const Argument* argumentNamed(const Event& event, std::string_view name);
std::optional<std::int64_t> integerArgument(const Event& event, std::string_view name);
std::string_view textArgument(const Event& event, std::string_view name);
std::string argumentInWords(const Argument& argument);

/// A size as an OperationRow keeps it: plus one, and 0 if unknown.
inline std::uint64_t sizePlusOne(std::optional<std::int64_t> size)
{
    return size && *size >= 0 ? static_cast<std::uint64_t>(*size) + 1 : 0;
}

/// From "[8, 4, 1]" or "8,4,1".
Extent extentIn(std::string_view text);

/// Tells MPI, CUDA, HIP and other interfaces by a function's name or C signature.
Group groupOfCall(std::string_view name);

/// From "Memcpy HtoD", "MemcpyH2D", "CopyHostToDevice" and the like.
Direction directionIn(std::string_view name);

/// For tools that tell copies and memsets from kernels only by the names that they give them.
OperationKind operationNamed(std::string_view name);

/// One of the words of fact_names.h, or nothing.
std::string_view memoryKindIn(std::string_view text);

struct SourcePlace {
    std::string_view file;
    std::uint32_t line = 0;
};

/// From PyTorch's "model.py(12): forward" and VizTracer's "forward (model.py:12)".
SourcePlace sourcePlaceIn(std::string_view name);

} // namespace warpline::chrome
