// Pairing by order, and the search for where one member's sequence begins in another's.
#include "model/query/collective_pairing.h"

#include <map>
#include <set>

namespace warpline {
namespace {

/// Lags this far around each likely one are tried.
constexpr std::int64_t lagsAround = 24;
constexpr std::int64_t mostPairsOfAFit = 64;

std::optional<SequenceFit> fitAtLag(const Definitions& definitions, const ShareSequence& reference,
                                    const ShareSequence& member, std::int64_t lag)
{
    const std::int64_t first = std::max<std::int64_t>(0, -lag);
    const std::int64_t count = std::min(std::ssize(member), std::ssize(reference) - lag) - first;
    const std::int64_t shorter = std::min(std::ssize(member), std::ssize(reference));
    if (count < std::max((shorter + 1) / 2, std::min<std::int64_t>(shorter, 2)))
        return std::nullopt;
    struct Pair {
        std::int64_t gap, least, most; ///< The offset that makes the ends meet, and those that keep an overlap.
    };
    std::vector<Pair> pairs;
    const std::int64_t samples = std::min(count, mostPairsOfAFit);
    for (std::int64_t sample = 0; sample < samples; ++sample) {
        const std::int64_t place = first + sample * count / samples;
        const CollectiveShare& own = member[place];
        const CollectiveShare& other = reference[place + lag];
        if (own.operation != other.operation)
            return std::nullopt;
        if (waitsForAllMembers(definitions[own.operation]))
            pairs.push_back({other.end - own.end, other.start - own.end, other.end - own.start});
    }
    if (pairs.empty())
        return std::nullopt;
    std::ranges::sort(pairs, {}, &Pair::gap);
    const auto mostlyOverlap = [&](std::int64_t offset) {
        const auto apart = std::ranges::count_if(pairs, [&](const Pair& pair) {
            return offset < pair.least - clockToleranceNs || offset > pair.most + clockToleranceNs;
        });
        return apart * 10 <= std::ssize(pairs);
    };
    const std::size_t outliers = pairs.size() / 10;
    const SequenceFit fit{lag, pairs[pairs.size() / 2].gap,
                          pairs[pairs.size() - 1 - outliers].gap - pairs[outliers].gap, pairs.size(), mostlyOverlap(0)};
    return fit.overlapsAsItIs || mostlyOverlap(fit.offset) ? std::optional(fit) : std::nullopt;
}

} // namespace

std::optional<SequenceFit> fitSequences(const Definitions& definitions, const ShareSequence& reference,
                                        const ShareSequence& member)
{
    if (member.empty())
        return std::nullopt;
    // Both begin together, both end together, or the clocks agree.
    const std::int64_t middle = std::ssize(member) / 2;
    const auto meanwhile = std::ranges::lower_bound(reference, member[middle].start, {}, &CollectiveShare::start);
    std::set<std::int64_t> lags;
    for (const std::int64_t likely :
         {std::ptrdiff_t{0}, std::ssize(reference) - std::ssize(member), meanwhile - reference.begin() - middle}) {
        for (std::int64_t lag = likely - lagsAround; lag <= likely + lagsAround; ++lag)
            lags.insert(lag);
    }
    std::vector<SequenceFit> fits;
    for (const std::int64_t lag : lags) {
        if (const auto fit = fitAtLag(definitions, reference, member, lag))
            fits.push_back(*fit);
    }
    if (fits.empty())
        return std::nullopt;
    const std::int64_t tightest = std::ranges::min(fits, {}, &SequenceFit::spread).spread;
    std::erase_if(fits, [&](const SequenceFit& fit) { return fit.spread / 4 > tightest + clockToleranceNs; });

    const auto inOrder = std::ranges::find(fits, 0, &SequenceFit::lag);
    const bool asMany = reference.size() == member.size() && inOrder != fits.end();
    if (asMany && inOrder->spread / 2 <= tightest + clockToleranceNs / 4)
        return *inOrder;
    const SequenceFit nearest = std::ranges::min(
        fits, {}, [](const SequenceFit& fit) { return std::pair(!fit.overlapsAsItIs, std::abs(fit.offset)); });
    if (nearest.overlapsAsItIs || fits.size() == 1)
        return nearest;
    return asMany ? std::optional(*inOrder) : std::nullopt;
}

// MPI has all members start a communicator's collectives in the same order, so the k-th of each is one instance. Where
// their numbers differ, a recording may have begun later on one than on another.
void pairHostCollectives(const Definitions& definitions, std::span<ShareSequence> members, std::uint32_t& next)
{
    if (members.empty())
        return;
    const ShareSequence& longest = *std::ranges::max_element(members, {}, &ShareSequence::size);
    const std::uint32_t first = next;
    next += longest.size();
    std::map<std::pair<std::int64_t, StringId>, std::uint32_t> others;
    for (ShareSequence& member : members) {
        std::int64_t place = 0;
        if (member.size() != longest.size()) {
            const auto inOrder = fitAtLag(definitions, longest, member, 0);
            if (!inOrder || !inOrder->overlapsAsItIs)
                place = fitSequences(definitions, longest, member).value_or(SequenceFit{}).lag;
        }
        for (CollectiveShare& share : member) {
            if (place >= 0 && place < std::ssize(longest) && longest[place].operation == share.operation) {
                share.instance = first + place;
            } else {
                const auto [other, added] = others.try_emplace({place, share.operation}, next);
                share.instance = other->second;
                next += added;
            }
            ++place;
        }
    }
}

} // namespace warpline
