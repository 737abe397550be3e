// The slow half of recorder.h, and the process's start and end.
#include "collector/core/recorder.h"

#include "collector/core/process.h"
#include "collector/core/slow_path.h"
#include "collector/core/symbols.h"

namespace warpline::collector {
namespace {

using namespace journal;

template <class Work>
auto withProcess(Work&& work)
{
    using Result = decltype(work(*Process::get()));
    return guarded([&] { return Process::get() ? work(*Process::get()) : Result(); });
}

/// Opens the journal of a process that may never record an event.
[[gnu::constructor]] void noteProcessStart()
{
    withProcess([](Process& process) { process.setEnding(Ending::None); });
}

[[gnu::destructor]] void noteProcessExit()
{
    observe({now()});
    withProcess([](Process& process) { process.setEnding(Ending::Exit); });
}

} // namespace

bool wants(std::string_view interface)
{
    return withProcess([&](Process& process) { return process.settings().wants(interface); });
}

std::string_view journalsFolder()
{
    return withProcess([](Process& process) { return std::string_view(process.settings().journals); });
}

std::uint64_t clockDomain()
{
    return withProcess([](Process& process) { return process.clockDomain(); });
}

TextId defineText(std::string_view text)
{
    return withProcess([&](Process& process) { return TextId{process.define(text, nullptr)}; });
}

RegionId defineRegion(std::string_view name, RegionKind kind)
{
    const Region region{.regionKind = kind};
    return withProcess([&](Process& process) { return RegionId{process.define(name, &region)}; });
}

RegionId defineConstruct(std::string_view name, RegionKind kind, const void* code)
{
    const CodePlace place = placeOf(code);
    const Region region{{}, kind, place.module, place.address};
    return withProcess([&](Process& process) { return RegionId{process.define(name, &region)}; });
}

TextId defineCounter(std::string_view name, std::string_view unit, CounterKind kind)
{
    const TextId counter = defineText(name);
    appendDefinition(CounterDefinition{headOf<CounterDefinition>(counter), kind, defineText(unit)});
    return counter;
}

CodePlace placeOf(const void* code)
{
    return withProcess([&](Process& process) {
        const Symbol symbol = moduleAt(code);
        return CodePlace{TextId{symbol.module.empty() ? 0 : process.define(symbol.module, nullptr)}, symbol.address};
    });
}

std::uint64_t throttleCalls()
{
    return withProcess([](Process& process) { return process.settings().throttleCalls; });
}

bool isTiny(std::uint64_t calls, std::uint64_t time)
{
    return withProcess([&](Process& process) { return time / calls < process.settings().throttleNs; });
}

void note(NoteKind kind, std::string_view text, std::uint64_t count)
{
    appendDefinition(Note{headOf<Note>(kind, text.size()), count, text.size()}, text);
}

void nameThread(std::uint32_t tid, std::string_view name)
{
    name = name.substr(0, 256);
    appendDefinition(ThreadName{headOf<ThreadName>(tid, name.size()), name.size()}, name);
}

void appendDefinition(const void* record, std::size_t bytes, std::string_view tail)
{
    withProcess([&](Process& process) { process.append(record, bytes, tail); });
}

bool recordsBetween(std::uint64_t from, std::uint64_t to)
{
    return withProcess([&](Process& process) { return process.windows().overlaps(from, to); });
}

bool isOver(std::uint64_t time)
{
    return guarded([&] { return !Process::get() || Process::get()->windows().isOver(time); });
}

void setProfiling(bool on)
{
    withProcess([&](Process& process) { process.setProfiling(on); });
}

} // namespace warpline::collector
