#include "collector/core/functions.h"

#include "collector/core/process.h"
#include "collector/core/slow_path.h"
#include "collector/core/symbols.h"
#include "collector/core/thread.h"

#include <cinttypes>

namespace warpline::collector {
namespace {

using namespace journal;

struct InstrumentedFunction {
    std::atomic<RegionId> region; ///< None if it is filtered or throttled.
    std::atomic<std::uint32_t> unloads; ///< The count of them when it was named.
    std::atomic<std::uint64_t> calls;
    std::atomic<std::uint64_t> time;
};

/// By address, at most half full. Readers take no lock, so an outgrown table is left to them and never freed.
struct FunctionTable {
    struct Slot {
        std::atomic<std::uintptr_t> address;
        InstrumentedFunction* function;
    };

    explicit FunctionTable(std::size_t size)
        : slots(size)
    {
    }

    Slot& slotOf(std::uintptr_t address)
    {
        for (std::size_t place = address * 0x9E3779B97F4A7C15 >> 32;; ++place) {
            Slot& slot = slots[place & (slots.size() - 1)];
            const std::uintptr_t held = slot.address.load(std::memory_order_acquire);
            if (held == address || held == 0)
                return slot;
        }
    }

    void add(std::uintptr_t address, InstrumentedFunction* function)
    {
        Slot& slot = slotOf(address);
        slot.function = function;
        slot.address = address;
        ++used;
    }

    std::vector<Slot> slots;
    std::size_t used = 0;
};

constinit std::atomic<FunctionTable*> functionTable;
constinit std::mutex functionTableMutex;

InstrumentedFunction* knownFunction(std::uintptr_t address)
{
    FunctionTable* table = functionTable.load(std::memory_order_acquire);
    const FunctionTable::Slot* slot = table ? &table->slotOf(address) : nullptr;
    return slot && slot->address.load(std::memory_order_acquire) == address ? slot->function : nullptr;
}

std::string functionName(const Symbol& symbol)
{
    std::array<char, 24> offset{};
    std::snprintf(offset.data(), offset.size(), "+0x%" PRIx64, symbol.address);
    return symbol.name.empty() ? symbol.module.substr(symbol.module.rfind('/') + 1) + offset.data() : symbol.name;
}

RegionId regionOfFunction(const void* code)
{
    Process* process = Process::get();
    if (!process || !process->settings().wants("functions"))
        return RegionId::None;
    const Symbol symbol = symbolAt(code);
    const Region region{{}, RegionKind::Function, TextId{process->define(symbol.module, nullptr)}, symbol.address};
    return RegionId{process->define(functionName(symbol), &region)};
}

[[gnu::noinline]] InstrumentedFunction* learnFunction(const void* code)
try {
    const SlowPath scope;
    const auto address = reinterpret_cast<std::uintptr_t>(code);
    const std::uint32_t unloads = libraryUnloads;
    const RegionId region = regionOfFunction(code);
    const std::scoped_lock lock(functionTableMutex);
    if (InstrumentedFunction* known = knownFunction(address)) {
        if (known->unloads.exchange(unloads) != unloads)
            known->region = region;
        return known;
    }
    FunctionTable* table = functionTable;
    if (!table || table->used * 2 >= table->slots.size()) {
        auto* larger = new FunctionTable(table ? table->slots.size() * 2 : 1024);
        for (std::size_t i = 0; table && i < table->slots.size(); ++i) {
            if (table->slots[i].address != 0)
                larger->add(table->slots[i].address, table->slots[i].function);
        }
        functionTable = table = larger;
    }
    auto* function = new InstrumentedFunction{region, unloads};
    table->add(address, function);
    return function;
} catch (const std::bad_alloc&) {
    return nullptr;
}

/// Judges each batch of calls by itself, so a function that turns tiny later is caught too.
void countCall(const void* code, std::uint64_t duration)
try {
    const Settings& settings = Process::get()->settings();
    InstrumentedFunction* function
        = settings.throttleCalls ? knownFunction(reinterpret_cast<std::uintptr_t>(code)) : nullptr;
    if (!function)
        return;
    function->time.fetch_add(duration, std::memory_order_relaxed);
    if (function->calls.fetch_add(1, std::memory_order_relaxed) + 1 != settings.throttleCalls)
        return;
    function->calls = 0;
    if (function->time.exchange(0) / settings.throttleCalls >= settings.throttleNs)
        return;
    function->region = RegionId::None;
    const SlowPath scope;
    const std::string name = functionName(symbolAt(code));
    const Note record{headOf<Note>(NoteKind::Throttled, name.size()), 1, name.size()};
    Process::get()->append(&record, sizeof record, name);
} catch (const std::bad_alloc&) {
    return;
}

/// A longjmp leaves calls without their exit hook. They show as lying deeper on the stack than a new call, or as being
/// entered from the very same place again. Inlined functions share a stack pointer.
void closeAbandonedCalls(std::uintptr_t stack, std::uintptr_t site)
{
    const ThreadState& thread = threadState;
    std::uint32_t live = thread.depth;
    for (std::uint32_t depth = live; depth > 0 && thread.calls[depth - 1].stack <= stack; --depth) {
        if (thread.calls[depth - 1].stack < stack || thread.calls[depth - 1].site == site)
            live = depth - 1;
    }
    if (live != thread.depth) [[unlikely]]
        popCallsTo(live, now());
}

/// Observers record, which a busy thread may not.
[[gnu::noinline]] void observeFunction(std::uint64_t time)
{
    threadCursor.busy = false;
    notifyObservers({time});
    threadCursor.busy = true;
    std::atomic_signal_fence(std::memory_order_seq_cst);
}

} // namespace

constinit std::atomic<std::uint32_t> libraryUnloads;

std::size_t nameFunction(const void* start, std::span<char> name)
{
    return guarded([&] { return functionName(symbolAt(start)).copy(name.data(), name.size()); });
}

void forgetFunctions()
{
    if (functionTable)
        forgetSymbols();
    ++libraryUnloads;
}

void resetFunctionsAfterFork()
{
    new (&functionTableMutex) std::mutex;
    resetSymbolsAfterFork();
}

extern "C" [[gnu::visibility("default")]] void __cyg_profile_func_enter(void* code, void* /*caller*/)
{
    const BusyScope scope;
    if (scope.isNested())
        return;
    const auto address = reinterpret_cast<std::uintptr_t>(code);
    const InstrumentedFunction* function = knownFunction(address);
    if (!function || function->unloads != libraryUnloads.load(std::memory_order_relaxed)) [[unlikely]]
        function = learnFunction(code);
    const auto stack = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
    const auto site = reinterpret_cast<std::uintptr_t>(__builtin_return_address(0));
    closeAbandonedCalls(stack, site);
    const RegionId region
        = function && threadState.ownWork == 0 ? function->region.load(std::memory_order_relaxed) : RegionId::None;
    const std::uint64_t time = region == RegionId::None ? 0 : now();
    if (hasObservers.load(std::memory_order_relaxed) && region != RegionId::None) [[unlikely]]
        observeFunction(time);
    pushCall({address, region, time, stack, site});
}

extern "C" [[gnu::visibility("default")]] void __cyg_profile_func_exit(void* code, void* /*caller*/)
{
    const BusyScope scope;
    ThreadState& thread = threadState;
    const std::uint32_t depth = scope.isNested() ? 0 : depthOfCall(reinterpret_cast<std::uintptr_t>(code));
    if (depth == 0)
        return;
    const OpenCall call = thread.calls[depth - 1];
    if (call.region == RegionId::None && depth == thread.depth) {
        --thread.depth;
        return;
    }
    const std::uint64_t time = now();
    if (hasObservers.load(std::memory_order_relaxed)) [[unlikely]]
        observeFunction(time);
    popCallsTo(depth - 1, time);
    // Calls outside a window cost no space, and must not use up the function's allowance.
    if (call.region != RegionId::None && threadCursor.isCurrent(time))
        countCall(code, time - call.start);
}

} // namespace warpline::collector
