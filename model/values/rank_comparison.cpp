#include "model/values/rank_comparison.h"

#include "model/trace/errors.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace warpline::values {
namespace {

std::span<const ValueFile> filesOfRank(const RankTask& task, std::size_t side)
{
    const auto found = task.runs[side].ranks.find(task.rank);
    return found == task.runs[side].ranks.end() ? std::span<const ValueFile>() : found->second;
}

class RankPairing {
public:
    explicit RankPairing(const RankTask& task)
        : m_task(task)
        , m_base(filesOfRank(task, 0))
        , m_earlier(filesOfRank(task, 0))
        , m_new(filesOfRank(task, 1))
    {
    }

    RankComparison run()
    {
        countChecks(0);
        countChecks(1);
        m_time = filesOfRank(m_task, 1).empty() ? UINT64_MAX : 0;
        for (std::uint64_t reported = 0; m_new.next();) {
            const StoredCheck& check = m_new.check();
            m_time = std::max(m_time, check.header.time);
            if (Name& name = m_names[check.name]; name.kept && ++name.seen[1] > name.total[0])
                addMissing(name, 1, check);
            else if (name.kept)
                addPair(name, findInBase(name));
            if (check.position - reported >= chunkBytes)
                m_task.onBytes(check.position - std::exchange(reported, check.position));
            throwIfStopped(m_task.options.stop);
        }
        advanceBase(nullptr);
        for (const RankReader* reader : {&m_base, &m_new})
            noteDamage(*reader);
        for (auto& [text, name] : m_names) {
            if (name.summary.checks > 0)
                m_result.names.emplace_back(std::move(name.summary)).name = text;
        }
        return std::move(m_result);
    }

private:
    struct Name {
        bool kept = true;
        std::array<std::uint64_t, 2> total{};
        std::array<std::uint64_t, 2> seen{};
        std::uint64_t passed = 0;
        std::vector<std::uint64_t> waiting; ///< Positions in the base, of which `taken` have been paired.
        std::size_t taken = 0;
        NameSummary summary;
    };

    void noteDamage(const RankReader& reader)
    {
        if (!reader.damage().empty())
            m_result.damage[reader.file()] = reader.damage();
    }

    void countChecks(std::size_t side)
    {
        RankReader reader(filesOfRank(m_task, side));
        while (reader.next()) {
            throwIfStopped(m_task.options.stop);
            const auto [entry, isNew] = m_names.try_emplace(reader.check().name);
            if (isNew && m_task.options.keepsName)
                entry->second.kept = m_task.options.keepsName(entry->first);
            ++entry->second.total[side];
        }
        noteDamage(reader);
        m_incomplete[side] = !reader.damage().empty() || !m_task.runs[side].damage.empty();
    }

    bool advanceBase(const Name* wanted)
    {
        while (m_base.next()) {
            throwIfStopped(m_task.options.stop);
            Name& name = m_names[m_base.check().name];
            if (!name.kept)
                continue;
            if (++name.seen[0] > name.total[1])
                addMissing(name, 0, m_base.check());
            else if (&name == wanted)
                return true;
            else
                name.waiting.push_back(m_base.check().position);
        }
        return false;
    }

    const RankReader& findInBase(Name& name)
    {
        const bool waits = !name.waiting.empty();
        if (waits) {
            m_earlier.seek(name.waiting[name.taken++]);
            if (2 * name.taken >= name.waiting.size())
                name.waiting.erase(name.waiting.begin(), name.waiting.begin() + std::exchange(name.taken, 0));
        }
        if (!(waits ? m_earlier.next() : advanceBase(&name))) {
            throw Error(fmt::format("{}: it changed while it was read. Compare once the recording has ended.",
                                    filesOfRank(m_task, 0)[0].path.string()));
        }
        return waits ? m_earlier : m_base;
    }

    std::size_t roomFor(Verdict verdict) const
    {
        return std::max<std::size_t>(m_task.options.mostDifferences, 1) - m_listed[isMissing(verdict)];
    }

    void addDifference(Name& name, CheckResult& result, const StoredCheck& check, ElementDifference found,
                       bool ofElement = false)
    {
        if (m_result.differences.empty()) {
            for (const auto& [text, each] : m_names)
                m_result.passed.emplace_back(std::hash<std::string>()(text), each.passed);
        }
        if (result.verdict < Verdict::Value)
            result.verdict = found.verdict;
        const bool lists = roomFor(found.verdict) > 0 && (!isMissing(found.verdict) || name.summary.missingChecks == 1);
        if (!lists && name.summary.first)
            return;
        const Difference difference{result.key, found.verdict, ofElement ? std::optional(found.element) : std::nullopt,
                                    found.base, found.other,   result.ids,
                                    check.path};
        if (!name.summary.first)
            name.summary.first = difference;
        if (lists) {
            ++m_listed[isMissing(found.verdict)];
            m_result.differences.push_back({m_time, m_result.differences.size(), difference});
        }
    }

    void finishCheck(Name& name, const CheckResult& result)
    {
        ++name.passed;
        ++name.summary.checks;
        name.summary.divergingChecks += result.verdict >= Verdict::Value;
        if (m_task.onCheck)
            m_task.onCheck(result);
    }

    void addMissing(Name& name, std::size_t side, const StoredCheck& check)
    {
        // It may lie in the part that was lost.
        if (m_incomplete[1 - side])
            return;
        CheckResult result{{m_task.rank, check.name, name.seen[side]}};
        result.ids[side] = check.header.id;
        ++name.summary.missingChecks;
        addDifference(name, result, check, {0, side == 0 ? Verdict::OnlyInBase : Verdict::OnlyInNew});
        finishCheck(name, result);
    }

    void addPair(Name& name, const RankReader& baseReader)
    {
        const StoredCheck& base = baseReader.check();
        const StoredCheck& next = m_new.check();
        CheckResult result{{m_task.rank, next.name, name.seen[1]}, Verdict::Equal, {base.header.id, next.header.id}};
        const auto add = [&](Verdict verdict, auto&& describe) {
            addDifference(name, result, next, {0, verdict, std::string(describe(base)), std::string(describe(next))});
        };
        ++m_result.pairs;
        if (base.header.type != next.header.type) {
            add(Verdict::Type, [](const StoredCheck& check) { return factsOf(check.header.type).name; });
            return finishCheck(name, result);
        }
        if (base.header.count != next.header.count)
            add(Verdict::Length, [](const StoredCheck& check) { return std::to_string(check.header.count); });

        const ReaderPair readers{&baseReader, &m_new};
        const std::size_t wanted = std::max<std::size_t>(roomFor(Verdict::Value), 1);
        auto [errors, damaged] = compareCheckData(readers, m_task.decoders, m_task.options, wanted);
        if (result.verdict == Verdict::Equal && errors.largestError > 0)
            result.verdict = Verdict::WithinTolerance;
        for (ElementDifference& found : errors.listed)
            addDifference(name, result, next, std::move(found), true);
        if (base.unreadable || next.unreadable)
            add(Verdict::Unreadable, [](const StoredCheck& check) { return check.unreadable ? "unreadable" : "read"; });
        for (const std::size_t side : {0, 1}) {
            if (damaged[side])
                m_result.damage.try_emplace(readers[side]->file(), damagedDataNotice(*readers[side]));
        }
        // What is left of a damaged check can show a difference, but not that there is none.
        if ((damaged[0] || damaged[1] || base.broken || next.broken) && result.verdict < Verdict::Value) {
            ++name.passed;
            return;
        }
        result.elements = errors.elements;
        result.differing = errors.differing;
        result.largestError = errors.largestError;
        result.largestRelativeError = errors.largestRelativeError;
        addToSummary(name.summary,
                     {.elements = errors.elements,
                      .differing = errors.differing,
                      .notANumber = errors.notANumber,
                      .infinite = errors.infinite,
                      .largestError = errors.largestError,
                      .largestRelativeError = errors.largestRelativeError,
                      .largestUlps = errors.largestUlps});
        finishCheck(name, result);
    }

    const RankTask& m_task;
    RankReader m_base;
    RankReader m_earlier; ///< Goes back for the checks that m_base passed over.
    RankReader m_new;
    std::unordered_map<std::string, Name> m_names;
    std::array<bool, 2> m_incomplete{};
    std::array<std::size_t, 2> m_listed{}; ///< By isMissing().
    std::uint64_t m_time = 0;
    RankComparison m_result;
};

} // namespace

RankComparison compareRank(const RankTask& task)
{
    return RankPairing(task).run();
}

} // namespace warpline::values
