// The arrays that OpenACC's data constructs keep on the device. A run on the host must choose the same as one on a GPU,
// so the runtime cannot be asked.
#pragma once

#include <pthread.h>

#include <map>
#include <string>
#include <vector>

namespace warpline::values {

/// The data clauses of a construct, as GCC hands them to its runtime.
struct Clauses {
    std::size_t count;
    char* const* addresses;
    const std::size_t* sizes;
    const unsigned short* kinds;
};

struct RegionArray {
    std::string number; ///< "2" for the second clause with data, and "2.1" for the first pointer in that.
    char* data;
    std::size_t bytes; ///< 0 if unknown.
};

/// Not thread-safe.
class KeptData {
public:
    void enter(const Clauses& clauses);
    void exit(const Clauses& clauses);
    void beginRegion(const Clauses& clauses);
    void endRegion();

    /// What a compute region may have changed, and the program can still read.
    std::vector<RegionArray> resultsOf(const Clauses& clauses) const;

private:
    struct OpenRegion {
        std::vector<std::pair<char*, std::size_t>> arrays;
        std::vector<char*> pointers;
    };

    OpenRegion add(const Clauses& clauses);
    void remove(char* address, std::size_t bytes);
    void detach(char* pointer);
    std::size_t bytesFrom(char* address) const;
    void addResult(std::vector<RegionArray>& results, const RegionArray& array, int depth) const;

    std::multimap<char*, std::size_t> m_sizes;
    std::multimap<char*, std::size_t> m_biases; ///< By the address of an attached pointer: where its array starts.
    std::map<pthread_t, std::vector<OpenRegion>> m_regions;
};

} // namespace warpline::values
