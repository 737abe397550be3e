#include "collector/values/kept_data.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace warpline::values {
namespace {

/// Structures may point at each other.
constexpr int deepestAttachment = 4;

/// What a clause says of its data after the region.
enum class Mapping : std::uint8_t { NoData, Result, IfKept, Release, Attach, Detach };

Mapping mappingOf(unsigned short kind)
{
    // The upper byte is the alignment, and 128 forces a copy.
    switch (kind & 0xFF) {
    case 2: // copyout
    case 3: // copy
    case 6: // present
    case 128 + 2:
    case 128 + 3:
        return Mapping::Result;
    case 0: // create
    case 1: // copyin
    case 15: // A pointer without a clause.
    case 16: // no_create
    case 128:
    case 128 + 1:
        return Mapping::IfKept;
    case 7: // delete, with finalize
    case 23:
        return Mapping::Release;
    case 80:
        return Mapping::Attach;
    case 81:
    case 128 + 81:
        return Mapping::Detach;
    default:
        return Mapping::NoData;
    }
}

bool hasData(Mapping mapping)
{
    return mapping == Mapping::Result || mapping == Mapping::IfKept;
}

} // namespace

KeptData::OpenRegion KeptData::add(const Clauses& clauses)
{
    OpenRegion added;
    for (std::size_t i = 0; i < clauses.count; ++i) {
        const Mapping mapping = mappingOf(clauses.kinds[i]);
        if (mapping == Mapping::Attach)
            added.pointers.push_back(m_biases.emplace(clauses.addresses[i], clauses.sizes[i])->first);
        else if (hasData(mapping) && clauses.sizes[i] > 0)
            added.arrays.emplace_back(*m_sizes.emplace(clauses.addresses[i], clauses.sizes[i]));
    }
    return added;
}

void KeptData::remove(char* address, std::size_t bytes)
{
    const auto [first, last] = m_sizes.equal_range(address);
    if (first == last)
        return;
    const auto same = std::find_if(first, last, [&](const auto& entry) { return entry.second == bytes; });
    char* const end = address + (same == last ? first : same)->second;
    m_sizes.erase(same == last ? first : same);
    if (bytesFrom(address) == 0)
        m_biases.erase(m_biases.lower_bound(address), m_biases.lower_bound(end));
}

void KeptData::detach(char* pointer)
{
    if (const auto found = m_biases.find(pointer); found != m_biases.end())
        m_biases.erase(found);
}

void KeptData::enter(const Clauses& clauses)
{
    add(clauses);
}

void KeptData::exit(const Clauses& clauses)
{
    for (std::size_t i = 0; i < clauses.count; ++i) {
        const Mapping mapping = mappingOf(clauses.kinds[i]);
        if (mapping == Mapping::Detach)
            detach(clauses.addresses[i]);
        else if (mapping == Mapping::Release || hasData(mapping))
            remove(clauses.addresses[i], clauses.sizes[i]);
    }
}

void KeptData::beginRegion(const Clauses& clauses)
{
    m_regions[pthread_self()].push_back(add(clauses));
}

void KeptData::endRegion()
{
    std::vector<OpenRegion>& open = m_regions[pthread_self()];
    if (open.empty())
        return;
    for (char* pointer : open.back().pointers)
        detach(pointer);
    for (const auto& [address, bytes] : open.back().arrays)
        remove(address, bytes);
    open.pop_back();
}

std::size_t KeptData::bytesFrom(char* address) const
{
    char* end = address;
    for (auto kept = m_sizes.begin(); kept != m_sizes.end() && kept->first <= address; ++kept)
        end = std::max(end, kept->first + kept->second);
    return end - address;
}

/// A pointer differs from run to run, so what it points at stands for the structure that holds it.
void KeptData::addResult(std::vector<RegionArray>& results, const RegionArray& array, int depth) const
{
    const auto last = m_biases.lower_bound(array.data + array.bytes);
    int number = 0;
    for (auto at = m_biases.lower_bound(array.data); at != last; at = m_biases.upper_bound(at->first)) {
        char* target = nullptr;
        std::memcpy(static_cast<void*>(&target), at->first, sizeof target);
        const std::string name = array.number + '.' + std::to_string(++number);
        if (target && depth < deepestAttachment)
            addResult(results, {name, target + at->second, bytesFrom(target + at->second)}, depth + 1);
    }
    if (number == 0)
        results.push_back(array);
}

std::vector<RegionArray> KeptData::resultsOf(const Clauses& clauses) const
{
    std::vector<RegionArray> results;
    int number = 0;
    for (std::size_t i = 0; i < clauses.count; ++i) {
        const Mapping mapping = mappingOf(clauses.kinds[i]);
        if (!hasData(mapping))
            continue;
        ++number;
        char* const data = clauses.addresses[i];
        const std::size_t kept = bytesFrom(data);
        if (data && (clauses.sizes[i] == 0 || mapping == Mapping::Result || kept > 0))
            addResult(results, {std::to_string(number), data, clauses.sizes[i] == 0 ? kept : clauses.sizes[i]}, 0);
    }
    return results;
}

} // namespace warpline::values
