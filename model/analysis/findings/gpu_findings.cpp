// Applies the rules to the ledgers of all GPUs.
#include "model/analysis/findings/detector.h"
#include "model/analysis/findings/gpu_rules.h"
#include "model/query/in_parallel.h"
#include "model/report/units.h"

#include <fmt/format.h>

#include <map>

namespace warpline {
namespace gpu {
namespace {

constexpr std::string_view unrecordedCode = "code that was not recorded";

/// The largest first. Functions that a sentence would call the same are one.
std::vector<std::pair<std::string, Nanoseconds>> totalsByName(const Definitions& definitions,
                                                              const StretchTotals& totals)
{
    std::map<std::string, Nanoseconds> sums;
    for (const auto& [function, entry] : totals.entries)
        sums[function == FunctionId::None ? std::string(unrecordedCode) : spokenName(definitions[function])]
            += entry.total;
    std::vector<std::pair<std::string, Nanoseconds>> sorted(sums.begin(), sums.end());
    std::ranges::stable_sort(sorted, std::greater{}, [](const auto& entry) { return entry.second; });
    return sorted;
}

void nameFunctions(const Definitions& definitions, const StretchTotals& totals, std::int64_t devices, Tally& tally)
{
    const auto entries = totalsByName(definitions, totals);
    Nanoseconds rest{};
    for (const auto& [name, total] : entries)
        rest += total;
    const Nanoseconds all = rest;
    tally.spread = entries.empty() || entries[0].second * 5 < all * 2;
    if (!tally.spread && entries[0].first != unrecordedCode)
        tally.chiefFunction = entries[0].first;
    std::vector<std::string> names;
    for (const auto& [name, total] : entries) {
        if (names.size() == 3 || total * 20 < entries[0].second)
            break;
        names.push_back(fmt::format("{} ({})", name, formatDuration(total / devices)));
        rest -= total;
    }
    if (rest * 10 > all)
        names.push_back(fmt::format("other functions ({})", formatDuration(rest / devices)));
    if (names.size() > 1)
        tally.functions = fmt::format("{} and ", fmt::join(names.begin(), names.end() - 1, ", "));
    if (!names.empty())
        tally.functions += names.back();
}

std::optional<Finding> findingOf(const Rule& rule, const Context& context, const std::vector<Ledger>& ledgers)
{
    Tally tally;
    Nanoseconds duration{};
    StretchTotals functions;
    const Account* example = nullptr;
    ProcessId rank{};
    for (const Ledger& ledger : ledgers) {
        const Nanoseconds saving = rule.saving(ledger);
        if (saving <= Nanoseconds{})
            continue;
        tally.cost += saving;
        for (const Activity activity : rule.accounts) {
            const Account& account = ledger[activity];
            tally.lost += lostTo(account);
            duration += activity > Activity::OtherWork ? account.idle : account.duration;
            tally.count += account.count;
            tally.bytes += account.bytes;
            functions.add(account.functions);
            if (account.count > 0 && (!example || account.example.length() > example->example.length())) {
                example = &account;
                rank = ledger.rank;
            }
        }
    }
    if (!example)
        return std::nullopt;
    const std::int64_t devices = std::ssize(ledgers);
    tally.durationEach = static_cast<double>(duration.count()) / static_cast<double>(tally.count);
    tally.bytesEach = static_cast<double>(tally.bytes) / static_cast<double>(tally.count);
    tally.count = (tally.count + devices - 1) / devices;
    tally.bytes /= devices;
    tally.cost /= devices;
    tally.lost /= devices;
    tally.gpu = devices == 1 ? "The GPU" : fmt::format("On average, each of {} GPUs", devices);
    const Definitions& definitions = context.trace.definitions();
    nameFunctions(definitions, functions, devices, tally);
    if (tally.spread && tally.cost < context.window.length() * rule.leastShareIfSpread)
        return std::nullopt;

    const TimeRange shown = example->example;
    const Nanoseconds margin = std::max<Nanoseconds>(shown.length(), std::chrono::microseconds(50));
    Evidence evidence{fmt::format("{}: {} on {}", rule.example, formatDuration(shown.length()), definitions[rank].name),
                      sharedPart({shown.from - margin, shown.to + margin}, definitions.wholeRange()),
                      example->exampleCall,
                      {rank}};
    // For a gap that the host made, the culprit says more than the kernel that came late.
    if (rule.accounts.back() > Activity::OtherWork && !example->functions.entries.empty()) {
        const HostStretch culprit = example->functions.largestFirst().front().longest;
        if (const auto call = culprit.call(context.trace.index());
            call && sharedPart(shown, culprit.range).length() > Nanoseconds{})
            evidence.call = call;
    }
    auto words = rule.words(tally);
    return Finding{.kind = std::string(rule.kind),
                   .title = std::move(words.first),
                   .sentence = std::move(words.second),
                   .advice = std::string(rule.advice),
                   .cost = tally.cost,
                   .evidence = {std::move(evidence)}};
}

} // namespace
} // namespace gpu

std::vector<Finding> findGpuFaults(const Trace& trace, const Scope& scope, const std::stop_token& stop)
{
    const std::vector<WorkingDevice> devices = workingDevices(trace, scope.filter);
    if (devices.empty())
        return {};
    const gpu::Context context(trace, scope.range, stop);
    const QueryProgress progress(stop, workRowsOf(trace.index(), devices, scope.range));
    std::vector<gpu::Ledger> ledgers(devices.size());
    forEachInParallel(devices.size(), [&](std::size_t i) { ledgers[i] = keepLedger(context, devices[i], progress); });
    std::erase_if(ledgers, [](const gpu::Ledger& ledger) {
        return std::ranges::all_of(ledger.accounts, [](const gpu::Account& account) { return account.count == 0; });
    });
    std::vector<Finding> findings;
    for (const gpu::Rule& rule : gpu::rules()) {
        if (std::optional<Finding> finding = gpu::findingOf(rule, context, ledgers))
            findings.push_back(std::move(*finding));
    }
    return findings;
}

} // namespace warpline
