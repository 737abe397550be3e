// Asks for the expression of a derived counter, and checks it as the user types.
#pragma once

#include "model/query/counter_series.h"

#include <functional>

class QWidget;

namespace warpline {

/// Returns at once. `done` gets a sound expression, or an empty one to remove it.
void openExpressionDialog(QWidget* parent, const Trace& trace, const std::string& expression,
                          const std::function<void(const std::string&)>& done);

} // namespace warpline
