#include "collector/values/checks.h"

#include "collector/core/module_support.h"
#include "collector/core/recorder.h"
#include "collector/core/stand_in.h"
#include "collector/journal/environment.h"
#include "collector/values/memory.h"
#include "include/warpline/check.h"

#include <unwind.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <optional>
#include <unordered_map>

namespace warpline::values {
namespace {

static_assert(static_cast<int>(Type::Float) == WARPLINE_FLOAT && static_cast<int>(Type::Uint64) == WARPLINE_UINT64);

constexpr std::size_t deepestCheck = 256;

struct Saver {
    std::mutex mutex;
    std::optional<ValueFile> file;
    std::unordered_map<const void*, std::string> names;
};

/// Never destroyed, since programs check in their own destructors. A forked child gets its own.
Saver*& saver()
{
    static Saver* current = (pthread_atfork(nullptr, nullptr, [] { saver() = new (std::nothrow) Saver; }), new Saver);
    return current;
}

/// Reading a device's array makes copies of its own.
__thread bool saving;

struct CallerFrame {
    const void* code;
    const void* function;
    std::string_view name{};
};

/// Outermost first.
std::vector<CallerFrame> callerFrames()
{
    std::vector<CallerFrame> frames;
    frames.reserve(deepestCheck);
    const auto visit = [](_Unwind_Context* frame, void* data) {
        auto& found = *static_cast<std::vector<CallerFrame>*>(data);
        if (_Unwind_GetIP(frame) != 0)
            found.push_back({reinterpret_cast<const void*>(_Unwind_GetIP(frame) - 1),
                             reinterpret_cast<const void*>(_Unwind_GetRegionStart(frame))});
        return found.size() < deepestCheck ? _URC_NO_REASON : _URC_END_OF_STACK;
    };
    _Unwind_Backtrace(visit, &frames);
    std::ranges::reverse(frames);
    return frames;
}

/// Leaves the frames between the start of the thread and the way into us.
void keepProgramsFrames(Saver& state, std::vector<CallerFrame>& frames)
{
    for (CallerFrame& frame : frames) {
        const auto [entry, added] = state.names.try_emplace(frame.function);
        if (added)
            entry->second = nameOfFunction(frame.function);
        frame.name = entry->second;
    }
    const auto beginsWithAny = [](std::string_view name, std::initializer_list<std::string_view> starts) {
        return std::ranges::any_of(starts, [&](std::string_view start) { return name.starts_with(start); });
    };
    frames.erase(
        std::ranges::find_if(
            frames,
            [&](const CallerFrame& frame) {
                return beginsWithAny(frame.name, {"cudaMemcpy", "cuMemcpy", "libcuda.", "libcudart.", "GOACC_"});
            }),
        frames.end());
    std::erase_if(frames, [&](const CallerFrame& frame) {
        return frame.name.find("warpline") != std::string_view::npos
            || beginsWithAny(frame.name, {"_start", "__libc_start", "libc.so", "libgomp"});
    });
}

void save(Saver& state, std::string_view name, CheckHeader check, const std::function<Fetch()>& source,
          const void* code)
{
    const std::uint64_t start = collector::now();
    std::vector<CallerFrame> frames = callerFrames();
    std::unique_lock lock(state.mutex);
    keepProgramsFrames(state, frames);
    lock.unlock();
    std::string path;
    for (const CallerFrame& frame : frames)
        path.append(path.empty() ? "" : ";").append(frame.name);
    const journal::RegionId region = collector::defineConstruct("warpline_check", journal::RegionKind::Overhead,
                                                                code || frames.empty() ? code : frames.back().code);
    const struct Call {
        journal::RegionId region;
        ~Call() { collector::leave(region, collector::now()); }
    } call{region};
    collector::enter(region, start);
    if (region != journal::RegionId::None)
        collector::describeCall(collector::defineText(nameFact), start,
                                collector::defineText(name.substr(0, longestName)));

    const Fetch fetch = source();
    lock.lock();
    if (!state.file)
        state.file.emplace();
    check.id = state.file->nextId();
    check.time = collector::realTimeNow();
    if (region != journal::RegionId::None)
        collector::describeCall(collector::defineText(checkFact), collector::now(), check.id);
    state.file->append(check, name, path, fetch);
}

void checkFromProgram(const char* name, const void* data, int type, std::size_t count)
{
    collector::quietly([&] {
        saveCheck(name ? name : "", static_cast<Type>(type), count, [data] { return fetchFromAnywhere(data); });
    });
}

} // namespace

std::string nameOfFunction(const void* start)
{
    std::string name(4096, '\0');
    name.resize(collector::nameFunction(start, name));
    return name;
}

void saveCheck(std::string_view name, Type type, std::uint64_t count, const std::function<Fetch()>& source,
               const void* code)
{
    if (saving || !saver())
        return;
    if (factsOf(type).bytes == 0 || count > UINT64_MAX / 32) {
        collector::note(journal::NoteKind::Unavailable,
                        "The check '" + std::string(name.substr(0, 100))
                            + "' was saved as unreadable: its type or count is impossible.");
        return saveCheck(
            name, Type::Uint8, 1, [] { return fetchFromHost(nullptr); }, code);
    }
    // Writing is a point of cancellation, which the program does not expect here.
    int cancellation = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    saving = true;
    try {
        save(*saver(), name, {.count = count, .type = type, .tid = static_cast<std::uint32_t>(gettid())}, source, code);
    } catch (const std::exception& error) {
        collector::quietly(markValuesLost);
        collector::note(journal::NoteKind::Unavailable, std::string("Values were not saved: ") + error.what() + '.');
    }
    saving = false;
    pthread_setcancelstate(cancellation, nullptr);
}

void saveUntyped(std::string_view name, const char* variable, std::uint64_t bytes, const std::function<Fetch()>& source,
                 const void* code)
{
    const char* const chosen = std::getenv(variable);
    const auto named = std::ranges::find(types, std::string_view(chosen ? chosen : ""), &TypeFacts::name);
    const bool fits = named != types.end() && named->bytes != 0 && bytes % named->bytes == 0;
    const Type type = fits ? static_cast<Type>(named - types.begin()) : Type::Uint8;
    saveCheck(name, type, bytes / factsOf(type).bytes, source, code);
}

#pragma GCC visibility push(default)
extern "C" {

long fpathconf(int file, int what) noexcept // NOLINT(readability-inconsistent-declaration-parameter-name)
{
    const warpline_check_entry entry = checkFromProgram;
    return what == WARPLINE_CHECK_QUERY && collector::wants("values") ? reinterpret_cast<long>(entry)
                                                                      : WARPLINE_NEXT(fpathconf)(file, what);
}

/// For the CUDA library, once a copy has arrived on the host.
void warplineSaveCopy(const void* data, std::size_t bytes)
{
    collector::quietly([&] {
        saveUntyped("copy to the host", environment::copyValues, bytes, [data] { return fetchFromHost(data); });
    });
}
}
#pragma GCC visibility pop

} // namespace warpline::values
