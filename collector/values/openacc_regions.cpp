// Saves the data of each OpenACC compute region as it ends, by standing in for the entry points of GCC's runtime. The
// profiling interface would not do: on the host it names no data.
#include "collector/core/module_support.h"
#include "collector/core/recorder.h"
#include "collector/journal/environment.h"
#include "collector/values/checks.h"
#include "collector/values/memory.h"

#include <dlfcn.h>

#include <cstdlib>
#include <map>
#include <mutex>

namespace warpline::values {
namespace {

using Word = std::uintptr_t;

/// The data clauses of a construct.
struct Clauses {
    std::size_t count;
    char* const* addresses;
    const std::size_t* sizes;
    const unsigned short* kinds;
};

/// What a clause says of its data after the region.
enum class Mapping : std::uint8_t { NoData, Result, IfKept };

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
    default:
        return Mapping::NoData;
    }
}

/// The arrays that data constructs keep on the device. A run on the host must choose the same as one on a GPU, so the
/// runtime cannot be asked.
struct KeptData {
    std::mutex mutex;
    std::multimap<const char*, std::size_t> sizes;
    std::map<pthread_t, std::vector<std::vector<const char*>>> regions;

    std::vector<const char*> add(const Clauses& clauses)
    {
        std::vector<const char*> added;
        for (std::size_t i = 0; i < clauses.count; ++i) {
            if (mappingOf(clauses.kinds[i]) != Mapping::NoData && clauses.sizes[i] > 0)
                added.push_back(sizes.emplace(clauses.addresses[i], clauses.sizes[i])->first);
        }
        return added;
    }

    void remove(const char* address)
    {
        if (const auto found = sizes.find(address); found != sizes.end())
            sizes.erase(found);
    }

    /// How much is kept from there on.
    std::size_t bytesFrom(const char* address)
    {
        const std::scoped_lock lock(mutex);
        const auto after = sizes.upper_bound(address);
        const char* const end = after == sizes.begin() ? address : std::prev(after)->first + std::prev(after)->second;
        return end > address ? end - address : 0;
    }
};

KeptData& keptData()
{
    static auto* kept = new KeptData;
    return *kept;
}

bool savesRegions()
{
    static const bool asked = std::getenv(environment::accValues) && collector::wants("values");
    return asked;
}

template <class Change>
void changeKeptData(Change change)
{
    if (savesRegions()) {
        const std::scoped_lock lock(keptData().mutex);
        collector::quietly([&] { change(keptData()); });
    }
}

template <class Result, class... Arguments>
Result callRuntime(const char* name, Arguments... arguments)
{
    void* function = dlsym(RTLD_NEXT, name);
    // A library that was loaded locally has brought the runtime.
    if (!function)
        function = dlsym(dlopen("libgomp.so.1", RTLD_LAZY), name);
    return reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
}

/// The device's copy if it still has one. On the host, each address is its own.
Fetch fetchFromRegion(char* data)
{
    void* const onDevice = callRuntime<void*>("acc_deviceptr", data);
    return onDevice && onDevice != data ? fetchFromAnywhere(onDevice) : fetchFromHost(data);
}

void saveRegion(const void* body, const Clauses& clauses)
{
    callRuntime<void>("acc_wait_all");
    const std::string region = nameOfFunction(body);
    int number = 0;
    for (std::size_t i = 0; i < clauses.count; ++i) {
        const Mapping mapping = mappingOf(clauses.kinds[i]);
        if (mapping == Mapping::NoData)
            continue;
        ++number;
        char* const data = clauses.addresses[i];
        const std::size_t kept = keptData().bytesFrom(data);
        const std::size_t bytes = clauses.sizes[i] == 0 ? kept
            : mapping == Mapping::Result || kept > 0    ? clauses.sizes[i]
                                                        : 0;
        if (bytes > 0) {
            saveUntyped(
                region + " data " + std::to_string(number), environment::accValues, bytes,
                [data] { return fetchFromRegion(data); }, body);
        }
    }
}

} // namespace

// The variable arguments are integers and pointers, so handing on more words than were given does no harm.
#define MORE(type)                                                                                                     \
    type a, type b, type c, type d, type e, type f, type g, type h, type i, type j, type k, type l, type m, type n,    \
        type o, type p // NOLINT(bugprone-macro-parentheses)

#pragma GCC visibility push(default)
extern "C" {

void GOACC_parallel_keyed(int flags, void* body, std::size_t count, char** addresses, std::size_t* sizes,
                          unsigned short* kinds, MORE(Word))
{
    callRuntime<void>("GOACC_parallel_keyed", flags, body, count, addresses, sizes, kinds, MORE());
    if (savesRegions())
        collector::quietly([&] { saveRegion(body, {count, addresses, sizes, kinds}); });
}

void GOACC_data_start(int flags, std::size_t count, char** addresses, std::size_t* sizes, unsigned short* kinds)
{
    changeKeptData([&](KeptData& kept) {
        kept.regions[pthread_self()].push_back(kept.add({count, addresses, sizes, kinds}));
    });
    callRuntime<void>("GOACC_data_start", flags, count, addresses, sizes, kinds);
}

void GOACC_data_end()
{
    changeKeptData([](KeptData& kept) {
        auto& open = kept.regions[pthread_self()];
        if (open.empty())
            return;
        for (const char* address : open.back())
            kept.remove(address);
        open.pop_back();
    });
    callRuntime<void>("GOACC_data_end");
}

void GOACC_enter_data(int flags, std::size_t count, char** addresses, std::size_t* sizes, unsigned short* kinds,
                      MORE(Word))
{
    changeKeptData([&](KeptData& kept) { kept.add({count, addresses, sizes, kinds}); });
    callRuntime<void>("GOACC_enter_data", flags, count, addresses, sizes, kinds, MORE());
}

void GOACC_exit_data(int flags, std::size_t count, char** addresses, std::size_t* sizes, unsigned short* kinds,
                     MORE(Word))
{
    changeKeptData([&](KeptData& kept) {
        for (std::size_t clause = 0; clause < count; ++clause)
            kept.remove(addresses[clause]);
    });
    callRuntime<void>("GOACC_exit_data", flags, count, addresses, sizes, kinds, MORE());
}
}
#pragma GCC visibility pop

} // namespace warpline::values
