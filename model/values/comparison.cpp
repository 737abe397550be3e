#include "model/values/comparison.h"

#include "model/trace/errors.h"
#include "model/trace/names.h"
#include "model/values/rank_comparison.h"

#include <fmt/format.h>
#include <tbb/parallel_for_each.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <mutex>
#include <set>

namespace warpline::values {
namespace {

/// Each has its decoders and three open files.
constexpr int mostComparingThreads = 16;

struct RankDivergence {
    TimedDifference first;
    PassedChecks passed;
};

auto placeInTime(const TimedDifference& timed)
{
    return std::tuple(timed.time, timed.difference.key.rank, timed.number);
}

/// Clocks of different hosts disagree, and a rank may run ahead, so time only decides what the checks' order leaves
/// open.
TimedDifference earliestDivergence(const std::map<std::uint32_t, RankDivergence>& ranks)
{
    const auto checkOf = [](const RankDivergence& rank) {
        const CheckKey& key = rank.first.difference.key;
        return std::pair(std::hash<std::string>()(key.name), key.occurrence);
    };
    std::map<std::size_t, std::uint64_t> firstOccurrences;
    for (const auto& [number, rank] : ranks) {
        const auto [name, occurrence] = checkOf(rank);
        std::uint64_t& first = firstOccurrences.try_emplace(name, occurrence).first->second;
        first = std::min(first, occurrence);
    }
    const auto followsAnother = [&](const RankDivergence& rank) {
        return std::ranges::any_of(rank.passed, [&](const auto& passed) {
            const auto first = firstOccurrences.find(passed.first);
            return first != firstOccurrences.end() && first->second <= passed.second;
        });
    };
    // Where ranks order their names differently, each may follow another.
    const bool allFollow = std::ranges::all_of(ranks, [&](const auto& entry) { return followsAnother(entry.second); });
    std::set<std::pair<std::size_t, std::uint64_t>> met;
    const TimedDifference* earliest = nullptr;
    for (const auto& [number, rank] : ranks) {
        if ((allFollow || !followsAnother(rank)) && met.insert(checkOf(rank)).second
            && (!earliest || rank.first.time < earliest->time))
            earliest = &rank.first;
    }
    return *earliest;
}

void demangleCheckPath(std::string& path)
{
    std::string readable;
    for (std::size_t from = 0; from < path.size();) {
        const std::size_t to = std::min(path.find(';', from), path.size());
        readable += (from > 0 ? ";" : "") + demangled(path.substr(from, to - from));
        from = to + 1;
    }
    path = validText(readable);
}

/// Gives the same result in whatever order the ranks come.
class RankMerger {
public:
    explicit RankMerger(std::size_t most)
        : m_most(std::max<std::size_t>(most, 1))
    {
    }

    void add(std::uint32_t rank, RankComparison&& part)
    {
        m_pairs += part.pairs;
        m_damage.merge(part.damage);
        for (const NameSummary& name : part.names)
            addToSummary(m_names.try_emplace(name.name, NameSummary{name.name}).first->second, name);
        if (part.differences.empty())
            return;
        m_ranks[rank] = {part.differences[0], std::move(part.passed)};
        for (TimedDifference& timed : part.differences)
            m_lists[isMissing(timed.difference.verdict)].push_back(std::move(timed));
        for (std::vector<TimedDifference>& list : m_lists) {
            if (list.size() / 2 > m_most)
                trim(list);
        }
    }

    std::uint64_t pairs() const { return m_pairs; }

    ValueComparison finish()
    {
        ValueComparison result;
        if (!m_ranks.empty()) {
            result.differences = listDifferences(earliestDivergence(m_ranks));
            m_names[result.differences[0].key.name].first = result.differences[0];
        }
        for (Difference& difference : result.differences)
            demangleCheckPath(difference.path);
        for (auto& [text, name] : m_names) {
            if (name.first)
                demangleCheckPath(name.first->path);
            result.names.push_back(std::move(name));
        }
        for (const auto& [file, sentence] : m_damage)
            result.damage.push_back(sentence);
        return result;
    }

private:
    void trim(std::vector<TimedDifference>& list) const
    {
        std::ranges::sort(list, {}, placeInTime);
        list.resize(std::min(list.size(), m_most));
    }

    /// Missing checks and other differences take turns for the room, so that neither hides the other.
    std::vector<Difference> listDifferences(const TimedDifference& first)
    {
        for (std::vector<TimedDifference>& list : m_lists) {
            std::erase_if(list, [&](const auto& timed) { return placeInTime(timed) == placeInTime(first); });
            trim(list);
        }
        std::vector<TimedDifference> further;
        const bool firstIsMissing = isMissing(first.difference.verdict);
        for (std::size_t i = 0; i < std::max(m_lists[0].size(), m_lists[1].size()); ++i) {
            for (const bool missing : {!firstIsMissing, firstIsMissing}) {
                if (i < m_lists[missing].size() && further.size() + 1 < m_most)
                    further.push_back(std::move(m_lists[missing][i]));
            }
        }
        trim(further);
        std::vector<Difference> differences{first.difference};
        for (TimedDifference& timed : further)
            differences.push_back(std::move(timed.difference));
        return differences;
    }

    std::size_t m_most;
    std::uint64_t m_pairs = 0;
    std::map<std::uint32_t, RankDivergence> m_ranks;
    std::array<std::vector<TimedDifference>, 2> m_lists; ///< By isMissing().
    std::map<std::string, NameSummary> m_names;
    std::map<std::filesystem::path, std::string> m_damage;
};

} // namespace

void addToSummary(NameSummary& total, const NameSummary& part)
{
    total.checks += part.checks;
    total.divergingChecks += part.divergingChecks;
    total.missingChecks += part.missingChecks;
    total.elements += part.elements;
    total.differing += part.differing;
    total.notANumber += part.notANumber;
    total.infinite += part.infinite;
    total.largestError = std::max(total.largestError, part.largestError);
    total.largestRelativeError = std::max(total.largestRelativeError, part.largestRelativeError);
    total.largestUlps = std::max(total.largestUlps, part.largestUlps);
    const auto order
        = [](const NameSummary& name) { return std::pair(name.first->key.occurrence, name.first->key.rank); };
    if (part.first && (!total.first || order(part) < order(total)))
        total.first = part.first;
}

ValueComparison compareValues(const std::filesystem::path& base, const std::filesystem::path& other,
                              const ComparisonOptions& options)
{
    const std::array runs{listValueFiles(base), listValueFiles(other)};
    std::set<std::uint32_t> ranks;
    for (const RunFiles& run : runs) {
        for (const auto& [rank, files] : run.ranks) {
            if (!options.keepsRank || options.keepsRank(rank))
                ranks.insert(rank);
        }
    }

    std::mutex mutex;
    std::uint64_t bytesDone = 0;
    const auto onBytes = [&](std::uint64_t bytes) {
        const std::lock_guard lock(mutex);
        bytesDone += bytes;
        if (options.progress)
            options.progress(static_cast<double>(bytesDone) / static_cast<double>(runs[1].bytes));
    };
    std::function<void(const CheckResult&)> onCheck;
    if (options.onCheck) {
        onCheck = [&](const CheckResult& result) {
            const std::lock_guard lock(mutex);
            options.onCheck(result);
        };
    }
    RankMerger merger(options.mostDifferences);
    const int threads = std::min(tbb::this_task_arena::max_concurrency(), mostComparingThreads);
    // An arena has two slots even for one thread.
    DecoderPool decoders(threads + 1);
    tbb::task_arena(threads).execute([&] {
        tbb::parallel_for_each(ranks, [&](std::uint32_t rank) {
            RankComparison part = compareRank({rank, runs, options, decoders, onCheck, onBytes});
            const std::lock_guard lock(mutex);
            merger.add(rank, std::move(part));
        });
    });

    ValueComparison result = merger.finish();
    for (const RunFiles& run : runs)
        result.damage.insert(result.damage.end(), run.damage.begin(), run.damage.end());
    if (merger.pairs() == 0 && result.damage.empty()) {
        throw Error(fmt::format(
            "Nothing to compare: {} and {} have no check in common{}. Checks pair by rank and name.", base.string(),
            other.string(), options.keepsRank || options.keepsName ? " among those chosen" : ""));
    }
    return result;
}

std::string_view verdictName(Verdict verdict)
{
    constexpr std::array<std::string_view, indexOf(Verdict::Unreadable) + 1> names{
        "equal", "within-tolerance", "value",       "nan",       "infinity", "length",
        "type",  "only-in-base",     "only-in-new", "unreadable"};
    return names[indexOf(verdict)];
}

} // namespace warpline::values
