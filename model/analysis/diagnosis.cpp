#include "model/analysis/diagnosis.h"

#include "model/analysis/findings/caveats.h"
#include "model/analysis/phases.h"
#include "model/query/filter_text.h"
#include "model/report/units.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpline {
namespace {

constexpr std::array diagnosedPhases{Phase::StartUp, Phase::SteadyState, Phase::WindDown};

/// Start-up and wind-down do not grow with a longer run, so they have to matter to this one as a whole.
Nanoseconds leastCostOfFinding(const Diagnosis& diagnosis, Phase phase)
{
    const Nanoseconds whole = diagnosis.range.length();
    if (phase != Phase::SteadyState)
        return whole / 10;
    return std::max(diagnosis.steady.length() / 20, std::min<Nanoseconds>(whole / 100, std::chrono::milliseconds(1)));
}

const char* diagnosedNoun(const Definitions& definitions, const Diagnosis& diagnosis)
{
    return diagnosis.range == definitions.runRange() ? "run" : "window";
}

} // namespace

Diagnosis diagnoseWith(std::span<const Detector> detectors, const Trace& trace, const Scope& scope,
                       const std::stop_token& stop)
{
    const Definitions& definitions = trace.definitions();
    const auto clip = [](TimeRange range, TimeRange to) {
        const Nanoseconds from = std::clamp(range.from, to.from, to.to);
        return TimeRange{from, std::clamp(range.to, from, to.to)};
    };
    Diagnosis diagnosis{.range = clip(scope.range, definitions.wholeRange())};
    diagnosis.steady = clip(querySteadyState(trace, stop), diagnosis.range);
    diagnosis.caveats = diagnosisCaveats(trace, scope.filter);
    for (const Phase phase : diagnosedPhases) {
        const Scope part{phaseRange(diagnosis, phase), scope.filter};
        const Nanoseconds least = std::max(leastCostOfFinding(diagnosis, phase), Nanoseconds(1));
        if (part.range.length() < least)
            continue;
        const std::size_t earlier = diagnosis.findings.size();
        for (const Detector detect : detectors) {
            throwIfStopped(stop);
            for (Finding& finding : detect(trace, part, stop)) {
                // That the GPU has no work yet, or no more, is what makes these phases.
                if (finding.cost < least || (phase != Phase::SteadyState && finding.kind == "starved-gpu"))
                    continue;
                finding.phase = phase;
                diagnosis.findings.push_back(std::move(finding));
            }
        }
        addCaveats(trace, part.range, std::span(diagnosis.findings).subspan(earlier));
    }
    std::ranges::stable_sort(diagnosis.findings, std::greater{}, &Finding::cost);
    return diagnosis;
}

std::string_view phaseName(Phase phase)
{
    return std::array{"start-up", "steady state", "wind-down"}[indexOf(phase)];
}

TimeRange phaseRange(const Diagnosis& diagnosis, Phase phase)
{
    const std::array edges{diagnosis.range.from, diagnosis.steady.from, diagnosis.steady.to, diagnosis.range.to};
    return {edges[indexOf(phase)], edges[indexOf(phase) + 1]};
}

std::string findingCostText(const Definitions& definitions, const Diagnosis& diagnosis, const Finding& finding)
{
    const auto shareOf = [&](TimeRange range, std::string_view name) {
        const double percent = 100 * std::chrono::duration<double>(finding.cost) / range.length();
        return fmt::format("{:.{}f}% of the {}", percent, percent < 0.95 ? 2 : 0, name);
    };
    const TimeRange phase = phaseRange(diagnosis, finding.phase);
    std::string text = formatDuration(finding.cost) + ", " + shareOf(phase, phaseName(finding.phase));
    if (phase != diagnosis.range)
        text += " (" + shareOf(diagnosis.range, diagnosedNoun(definitions, diagnosis)) + ")";
    return text;
}

std::string phasesText(const Definitions& definitions, const Diagnosis& diagnosis)
{
    // The last instant of a trace has no length.
    const auto lengthOf = [&](TimeRange range) {
        return std::max(std::min(range.to, definitions.duration) - range.from, Nanoseconds{});
    };
    std::vector<std::string> parts;
    Phase last = Phase::SteadyState;
    for (const Phase phase : diagnosedPhases) {
        if (const Nanoseconds length = lengthOf(phaseRange(diagnosis, phase)); length > Nanoseconds{}) {
            parts.push_back(fmt::format("{} {}", phaseName(phase), formatDuration(length)));
            last = phase;
        }
    }
    const std::string whole = fmt::format("The {} takes {}", diagnosedNoun(definitions, diagnosis),
                                          formatDuration(lengthOf(diagnosis.range)));
    return parts.size() > 1 ? fmt::format("{}: {}.", whole, fmt::join(parts, ", "))
                            : fmt::format("{}, all of it {}.", whole, phaseName(last));
}

std::string checkedText(const Definitions& definitions)
{
    std::vector<std::string_view> checks;
    if (definitions.processes.size() > 1)
        checks.emplace_back("late or overloaded ranks");
    if (definitions.messages > 0)
        checks.emplace_back("late senders and receivers");
    if (definitions.kernels + definitions.copies > 0) {
        checks.insert(checks.end(),
                      {"a starved GPU", "launch-bound kernels", "pageable, blocking and tiny copies",
                       "needless synchronisation", "communication that is not overlapped", "unified-memory thrashing"});
    }
    if (checks.empty())
        return "The checks need several ranks or a GPU. The function summary shows where the time goes.";
    return fmt::format(
        "Checked: {}. No pattern costs 5% of the steady state, or 10% of the whole in start-up or wind-down.",
        fmt::join(checks, "; "));
}

std::string evidenceOptions(const Definitions& definitions, const Evidence& evidence)
{
    Nanoseconds step{1};
    while (step <= evidence.range.length() / 200)
        step *= 10;
    const auto typed = [&](Nanoseconds time) {
        std::string text = formatExactTime(time / step * step);
        std::erase(text, ' ');
        if (const std::size_t micro = text.find("µ"); micro != std::string::npos)
            text.replace(micro, std::string_view("µ").size(), "u");
        return text;
    };
    std::string options = fmt::format("--from {} --to {}", typed(std::max(evidence.range.from, Nanoseconds{})),
                                      typed(evidence.range.to + step - Nanoseconds(1)));
    if (!evidence.ranks.empty() && evidence.ranks.size() < definitions.processes.size())
        options += " --ranks " + formatRanks(evidence.ranks);
    return options;
}

} // namespace warpline
