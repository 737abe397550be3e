// What the counter charts plot: a recorded counter, the share of time in a group, or an expression over those.
#pragma once

#include "model/query/counter_series.h"

#include <string_view>

namespace warpline {

struct QuantityStep {
    enum class Kind : std::uint8_t { Number, Counter, Share, Negate, Abs, Add, Subtract, Multiply, Divide, Min, Max };

    Kind kind = Kind::Number;
    double number = 0;
    std::size_t place = 0; ///< Of a counter in Quantity::counters, or of a share's group in Definitions::groups.
    CounterMode mode = CounterMode::Value;
};

struct Quantity {
    std::string name;
    std::string unit; ///< Empty for an expression, unless that only names one thing.
    std::vector<QuantityStep> steps; ///< In postfix order.
    std::vector<NamedCounter> counters;
};

/// Without a mode, a counter has its usual one.
Quantity counterQuantity(const NamedCounter& counter, std::optional<CounterMode> mode);

/// "Time in MPI", in per cent.
Quantity shareQuantity(const Definitions& definitions, Group group);

inline constexpr std::size_t longestExpression = 1000;
inline constexpr int deepestExpression = 32;

class ExpressionError : public Error {
public:
    ExpressionError(std::size_t place, const std::string& cause);

    std::size_t column; ///< In characters, from 1.
};

/// Reads numbers, + - * /, parentheses, min(a, b, ...), max(a, b, ...), abs(a), and counters by name, plain or in
/// double quotes. A name stands for what counterQuantity() makes of it; rate(name) and value(name) say which.
/// share(group) is shareQuantity(). Throws ExpressionError.
Quantity parseQuantity(std::string_view text, const Definitions& definitions, const std::vector<NamedCounter>& counters,
                       std::optional<CounterMode> mode = {});

/// `name` as an expression spells it.
std::string spelledInExpression(std::string_view name);

} // namespace warpline
