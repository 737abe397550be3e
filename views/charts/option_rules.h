// What the options that are free text must name. Each rule returns what to write instead, or nothing if `value` is
// good.
#pragma once

#include "model/query/trace.h"

namespace warpline {

/// Nothing if `value` is one of `offered`, and else a sentence that lists them.
std::string oneOfRule(const std::string& value, std::vector<std::string> offered);

/// "Choose one of: a, b."
std::string offerOf(std::vector<std::string> values);

std::string counterRule(const Trace& trace, const std::string& value);

/// A counter or a share of time; several, joined by ";".
std::string quantityRule(const Trace& trace, const std::string& value);
std::string quantitiesRule(const Trace& trace, const std::string& value);

std::string locationRule(const Trace& trace, const std::string& value);
std::string rankSpanRule(const Trace& trace, const std::string& value);

} // namespace warpline
