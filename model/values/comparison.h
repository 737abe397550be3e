// Compares the values that two runs saved. Checks pair by rank, name and occurrence. It streams the files, so its
// memory does not depend on the size of an array.
#pragma once

#include "model/trace/ids.h"
#include "model/values/format.h"

#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace warpline::values {

/// Two elements agree if any tolerance that is set allows it. With none set they must be equal.
struct Tolerance {
    std::optional<double> absolute;
    std::optional<double> relative; ///< To the base value's magnitude.
    std::optional<std::uint64_t> ulps; ///< Not for integers.
};

enum class Verdict : std::uint8_t {
    Equal,
    WithinTolerance,
    Value, ///< From here on it is a divergence.
    NotANumber,
    Infinity,
    Length,
    Type,
    OnlyInBase,
    OnlyInNew,
    Unreadable,
};

struct CheckKey {
    std::uint32_t rank = 0;
    std::string name;
    std::uint64_t occurrence = 0; ///< From 1.

    auto operator<=>(const CheckKey&) const = default;
};

struct Difference {
    CheckKey key;
    Verdict verdict = Verdict::Equal;
    std::optional<std::uint64_t> element; ///< From 0.
    std::string base; ///< The value with all its digits, or the length or type.
    std::string other;
    std::array<std::optional<std::uint64_t>, 2> ids; ///< Of the check in the base and the new run.
    std::string path; ///< Of the new run's check if it has one, demangled.
};

/// One pair of checks.
struct CheckResult {
    CheckKey key;
    Verdict verdict = Verdict::Equal; ///< That of its first difference.
    std::array<std::optional<std::uint64_t>, 2> ids;
    std::uint64_t elements = 0;
    std::uint64_t differing = 0; ///< Out of tolerance.
    double largestError = 0; ///< Absolute, among the finite ones, also within the tolerance.
    double largestRelativeError = 0;
};

struct NameSummary {
    std::string name;
    std::uint64_t checks = 0;
    std::uint64_t divergingChecks = 0;
    std::uint64_t missingChecks = 0;
    std::uint64_t elements = 0;
    std::uint64_t differing = 0;
    std::uint64_t notANumber = 0; ///< In either run. Two NaN agree.
    std::uint64_t infinite = 0;
    double largestError = 0;
    double largestRelativeError = 0;
    std::uint64_t largestUlps = 0;
    std::optional<Difference> first;
};

struct ValueComparison {
    std::vector<Difference> differences; ///< The first divergence first, up to the cap.
    std::vector<NameSummary> names;
    std::vector<std::string> damage; ///< A sentence for each file that is cut or damaged. With any, nothing passes.

    bool diverges() const { return !differences.empty(); }
};

struct ComparisonOptions {
    Tolerance tolerance;
    std::size_t mostDifferences = 20; ///< At least 1.
    std::function<void(const CheckResult&)> onCheck; ///< One call at a time, and each rank's in order.
    std::function<void(double)> progress;
    std::stop_token stop;
    std::function<bool(std::uint32_t)> keepsRank; ///< Empty keeps all.
    std::function<bool(std::string_view)> keepsName; ///< The same. Called from several threads.
};

/// `run` is a recording's folder, or a file in it.
bool hasValues(const std::filesystem::path& run);

/// Throws Error if a run has no values, or if the two have no check in common.
ValueComparison compareValues(const std::filesystem::path& base, const std::filesystem::path& other,
                              const ComparisonOptions& options);

struct ErrorBin {
    std::uint64_t firstElement = 0;
    double largestError = 0;
    std::uint64_t differing = 0;
    bool notFinite = false; ///< An element differs by being NaN or infinite.
};

/// The error of one check over its elements, in at most `bins` bins. Throws Error.
std::vector<ErrorBin> errorOverElements(const std::filesystem::path& base, const std::filesystem::path& other,
                                        const CheckKey& key, const Tolerance& tolerance, std::size_t bins,
                                        const std::stop_token& stop = {});

/// "value", "nan", "only-in-base", as the reports have them.
std::string_view verdictName(Verdict verdict);

} // namespace warpline::values
