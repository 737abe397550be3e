// A map from OTF2 references, which are mostly small and dense but may be anything.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

namespace warpline::otf2 {

template <class T>
class ReferenceMap {
public:
    void set(std::uint64_t reference, T value)
    {
        if (reference >= m_dense.size() && reference > 4 * ++m_count + 1024) {
            m_sparse[reference] = std::move(value);
            return;
        }
        if (reference >= m_dense.size())
            m_dense.resize(reference + 1);
        m_dense[reference] = {std::move(value), true};
    }

    [[gnu::always_inline]] const T* find(std::uint64_t reference) const
    {
        if (reference < m_dense.size() && m_dense[reference].second) [[likely]]
            return &m_dense[reference].first;
        return findSparse(reference);
    }

    T get(std::uint64_t reference, T otherwise) const
    {
        const T* found = find(reference);
        return found ? *found : otherwise;
    }

    bool empty() const { return m_count == 0; }

private:
    [[gnu::noinline]] const T* findSparse(std::uint64_t reference) const
    {
        const auto entry = m_sparse.find(reference);
        return entry == m_sparse.end() ? nullptr : &entry->second;
    }

    std::vector<std::pair<T, bool>> m_dense;
    std::unordered_map<std::uint64_t, T> m_sparse;
    std::uint64_t m_count = 0;
};

} // namespace warpline::otf2
