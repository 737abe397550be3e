// Collects instances in any order, and keeps the earliest in bounded memory. For the queries' own use.
#pragma once

#include "model/query/instances.h"

#include <algorithm>

namespace warpline {

class EarliestFound {
public:
    void add(Nanoseconds time, Instance instance)
    {
        ++m_total;
        m_found.emplace_back(time, instance);
        if (m_found.size() >= 2 * mostInstances)
            trim();
    }

    Instances finish()
    {
        trim();
        Instances instances{.total = m_total};
        for (const auto& entry : m_found)
            instances.first.push_back(entry.second);
        return instances;
    }

private:
    using Entry = std::pair<Nanoseconds, Instance>;

    void trim()
    {
        std::ranges::stable_sort(m_found, {}, &Entry::first);
        m_found.resize(std::min(m_found.size(), mostInstances));
    }

    std::vector<Entry> m_found;
    std::uint64_t m_total = 0;
};

} // namespace warpline
