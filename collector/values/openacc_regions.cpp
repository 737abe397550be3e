// Saves the data of each OpenACC compute region as it ends, by standing in for the entry points of GCC's runtime. The
// profiling interface would not do: on the host it names no data.
#include "collector/core/module_support.h"
#include "collector/core/recorder.h"
#include "collector/core/stand_in.h"
#include "collector/journal/environment.h"
#include "collector/values/checks.h"
#include "collector/values/kept_data.h"
#include "collector/values/memory.h"

#include <dlfcn.h>

#include <cstdlib>
#include <mutex>

namespace warpline::values {
namespace {

using collector::Word;

struct SharedKeptData {
    std::mutex mutex;
    KeptData data;
};

SharedKeptData& keptData()
{
    static auto* kept = new SharedKeptData;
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
        collector::quietly([&] { change(keptData().data); });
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
    std::unique_lock lock(keptData().mutex);
    const std::vector<RegionArray> arrays = keptData().data.resultsOf(clauses);
    lock.unlock();
    for (const RegionArray& array : arrays) {
        if (array.bytes > 0) {
            saveUntyped(
                region + " data " + array.number, environment::accValues, array.bytes,
                [&] { return fetchFromRegion(array.data); }, body);
        } else if (static std::atomic_flag told; !told.test_and_set()) {
            collector::note(journal::NoteKind::Unavailable,
                            "The data behind a pointer of " + region
                                + " was not saved, as its size is unknown. Name it in a clause.");
        }
    }
}

} // namespace

// The variable arguments are integers and pointers, so handing on more words than were given does no harm.
#pragma GCC visibility push(default)
extern "C" {

void GOACC_parallel_keyed(int flags, void* body, std::size_t count, char** addresses, std::size_t* sizes,
                          unsigned short* kinds, WORDS_16(Word))
{
    callRuntime<void>("GOACC_parallel_keyed", flags, body, count, addresses, sizes, kinds, WORDS_16());
    if (savesRegions())
        collector::quietly([&] { saveRegion(body, {count, addresses, sizes, kinds}); });
}

void GOACC_data_start(int flags, std::size_t count, char** addresses, std::size_t* sizes, unsigned short* kinds)
{
    changeKeptData([&](KeptData& kept) { kept.beginRegion({count, addresses, sizes, kinds}); });
    callRuntime<void>("GOACC_data_start", flags, count, addresses, sizes, kinds);
}

void GOACC_data_end()
{
    changeKeptData([](KeptData& kept) { kept.endRegion(); });
    callRuntime<void>("GOACC_data_end");
}

void GOACC_enter_data(int flags, std::size_t count, char** addresses, std::size_t* sizes, unsigned short* kinds,
                      WORDS_16(Word))
{
    changeKeptData([&](KeptData& kept) { kept.enter({count, addresses, sizes, kinds}); });
    callRuntime<void>("GOACC_enter_data", flags, count, addresses, sizes, kinds, WORDS_16());
}

void GOACC_exit_data(int flags, std::size_t count, char** addresses, std::size_t* sizes, unsigned short* kinds,
                     WORDS_16(Word))
{
    changeKeptData([&](KeptData& kept) { kept.exit({count, addresses, sizes, kinds}); });
    callRuntime<void>("GOACC_exit_data", flags, count, addresses, sizes, kinds, WORDS_16());
}
}
#pragma GCC visibility pop

} // namespace warpline::values
