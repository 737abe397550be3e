#include "app/gui/compare/value_findings.h"

#include <algorithm>
#include <map>

namespace warpline {

namespace {

constexpr std::int64_t checkSlices = 2000;

/// Once so many checks are kept, the ranks share their slices.
constexpr std::size_t mostChecksByRank = 20'000;

std::array<std::optional<Call>, 2> callsOfCheck(const RunsWithValues& runs, const CheckCalls& calls,
                                                const CheckIds& ids)
{
    std::array<std::optional<Call>, 2> found;
    for (const std::size_t side : {0, 1}) {
        if (const auto call = ids[side] ? calls[side].find(*ids[side]) : calls[side].end(); call != calls[side].end())
            found[side] = queryCall(runs[side].trace, call->second);
    }
    return found;
}

} // namespace

ErrorKind errorKindOf(values::Verdict verdict)
{
    switch (verdict) {
    case values::Verdict::Equal:
    case values::Verdict::WithinTolerance:
        return ErrorKind::Agrees;
    case values::Verdict::Value:
        return ErrorKind::Diverges;
    case values::Verdict::NotANumber:
    case values::Verdict::Infinity:
        return ErrorKind::NotFinite;
    default:
        return ErrorKind::Unpaired;
    }
}

ValueFindings findValueDifferences(const RunsWithValues& runs, std::shared_ptr<const CheckCalls> calls,
                                   const values::Tolerance& tolerance, const std::function<void(double)>& progress,
                                   const std::stop_token& stop)
{
    if (!calls) {
        calls = std::make_shared<const CheckCalls>(
            CheckCalls{values::queryCheckCalls(runs[0].trace, stop), values::queryCheckCalls(runs[1].trace, stop)});
    }
    ValueFindings findings{.calls = calls};
    const Nanoseconds slice
        = std::max(runs[0].trace.definitions().duration, runs[1].trace.definitions().duration) / checkSlices
        + Nanoseconds{1};
    std::map<std::tuple<std::int64_t, ErrorKind, std::string, std::uint32_t>, PlacedCheck> worst;
    const auto keep = [&](const values::CheckResult& result) {
        const PlacedCheck check{result, callsOfCheck(runs, *calls, result.ids)};
        if (!check.calls[check.side()]) {
            ++findings.unplaced;
            return;
        }
        const ErrorKind kind = errorKindOf(result.verdict);
        const std::uint32_t rank = kind != ErrorKind::Agrees && worst.size() < mostChecksByRank ? result.key.rank : 0;
        PlacedCheck& kept = worst.try_emplace({check.time() / slice, kind, result.key.name, rank}, check).first->second;
        if (result.largestError > kept.result.largestError)
            kept = check;
    };
    findings.comparison = values::compareValues(runs[0].path, runs[1].path,
                                                {.tolerance = tolerance,
                                                 .mostDifferences = ValueFindings::mostDifferences,
                                                 .onCheck = keep,
                                                 .progress = progress,
                                                 .stop = stop});
    for (auto& entry : worst)
        findings.checks.push_back(std::move(entry.second));
    if (findings.comparison.diverges())
        findings.first = findCheckContext(runs, *calls, findings.comparison.differences.front().ids, stop);
    return findings;
}

CheckContext findCheckContext(const RunsWithValues& runs, const CheckCalls& calls, const CheckIds& ids,
                              const std::stop_token& stop)
{
    CheckContext context{.calls = callsOfCheck(runs, calls, ids)};
    for (const std::size_t side : {0, 1}) {
        if (!context.calls[side])
            continue;
        context.forerunners[side] = values::queryForerunner(runs[side].trace, context.calls[side]->id, stop);
        if (std::string place = values::placeOfCheck(runs[side].trace, context.calls[side]->id); !place.empty())
            context.place = std::move(place);
    }
    return context;
}

} // namespace warpline
