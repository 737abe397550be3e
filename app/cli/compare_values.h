// `warpline compare --values` and `--openacc`: where two runs start to compute different numbers.
#pragma once

#include "app/cli/command.h"
#include "model/values/comparison.h"

namespace warpline {

struct ValueOptions {
    bool values = false;
    std::string openAccType;
    values::ComparisonOptions comparison;
    std::string firstSetting; ///< The first option given that means nothing without the two above.
};

CLI::Validator isValueType();

/// Follows the options that these exclude.
void addValueOptions(CLI::App& parser, ValueOptions& options);

/// Each returns the exit status.
int runValueComparison(const std::array<std::string, 2>& runs, const ValueOptions& options, const OutputOptions& output,
                       const ScopeOptions& scope);
int runOpenAccComparison(const std::vector<std::string>& command, const ValueOptions& options,
                         const OutputOptions& output, const ScopeOptions& scope);

} // namespace warpline
