// Keeps the earliest of any number of instances, and the longest, in bounded memory. For the queries' own use.
#pragma once

#include "model/query/listing.h"

#include <tbb/enumerable_thread_specific.h>

namespace warpline {

class InstanceSieve {
public:
    struct Entry {
        Nanoseconds start{};
        Nanoseconds duration{};
        Instance instance;
    };

    /// One thread's share.
    class Part {
    public:
        void add(const Entry& entry);

    private:
        friend InstanceSieve;
        void keepEarliest();
        void offerLongest(const Entry& entry);

        std::vector<Entry> m_entries;
        std::optional<Entry> m_longest;
        Nanoseconds m_latest = Nanoseconds::max(); ///< Later ones cannot be among the earliest.
        std::uint64_t m_total = 0;
    };

    Part& local() { return m_parts.local(); }

    /// The result does not depend on which thread added what.
    Listing finish();

private:
    tbb::enumerable_thread_specific<Part> m_parts;
};

} // namespace warpline
