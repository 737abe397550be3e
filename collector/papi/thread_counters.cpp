// Reads PAPI's counters on each thread, wherever it enters or leaves a call, and at each sample.
#include "collector/core/module_support.h"
#include "collector/core/recorder.h"
#include "collector/core/stand_in.h"
#include "collector/journal/counter_queries.h"
#include "collector/journal/environment.h"
#include "collector/papi/descriptor_watch.h"
#include "collector/papi/papi_library.h"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <map>
#include <utility>

namespace warpline::papi {
namespace {

struct ChosenCounter {
    std::string name;
    int code;
    journal::TextId id;
};

struct Choice {
    const Papi papi;
    const pid_t process = getpid();
    std::map<int, std::vector<ChosenCounter>> byComponent; ///< A set takes the events of one component.
};

struct EventSet {
    int handle = PAPI_NULL;
    std::vector<journal::TextId> counters;
    std::vector<long long> values;
};

const Choice* choice = nullptr;
__thread std::vector<EventSet>* eventSets;

void noteAbsence(const std::string& what, const std::string& reason)
{
    collector::note(journal::NoteKind::Unavailable, what + " not recorded: " + reason + ".");
}

std::string reasonFor(const Papi& papi, int result)
{
    if (const char* obstacle = papi.obstacle())
        return obstacle;
    if (result == PAPI_ECNFLCT)
        return "it cannot be counted together with the counters before it";
    return result == PAPI_ENOEVNT ? "this machine does not offer it" : papi.PAPI_strerror(result);
}

void startSet(const std::vector<ChosenCounter>& counters, EventSet& set)
{
    const Papi& papi = choice->papi;
    papi.PAPI_create_eventset(&set.handle);
    for (const ChosenCounter& counter : counters) {
        if (const int result = papi.PAPI_add_event(set.handle, counter.code); result != PAPI_OK)
            noteAbsence("The counter " + counter.name + " was", reasonFor(papi, result));
        else
            set.counters.push_back(counter.id);
    }
    if (const int result = set.counters.empty() ? PAPI_OK : papi.PAPI_start(set.handle); result != PAPI_OK) {
        noteAbsence("The counters of some threads were", reasonFor(papi, result));
        set.counters.clear();
    }
    set.values.resize(set.counters.size());
}

void beginCounting()
{
    // The sets that a forked child inherits count its parent.
    eventSets = nullptr;
    if (getpid() != choice->process || descriptorsLost)
        return;
    const PapiWork work;
    collector::quietly([] {
        std::vector<EventSet> sets;
        for (const auto& entry : choice->byComponent)
            startSet(entry.second, sets.emplace_back());
        eventSets = new std::vector(std::move(sets));
    });
}

void readCounters(const collector::Occasion& occasion)
{
    if (!eventSets || descriptorsLost.load(std::memory_order_relaxed))
        return;
    for (EventSet& set : *eventSets) {
        if (set.counters.empty() || choice->papi.PAPI_read(set.handle, set.values.data()) != PAPI_OK)
            continue;
        for (std::size_t i = 0; i < set.counters.size(); ++i) {
            collector::appendEvent(journal::CounterReading{journal::headOf<journal::CounterReading>(set.counters[i]),
                                                           occasion.time, set.values[i]});
        }
    }
}

void stopSets()
{
    std::vector<EventSet>* const sets = std::exchange(eventSets, nullptr);
    if (!sets || descriptorsLost)
        return;
    const PapiWork work;
    for (EventSet& set : *sets) {
        choice->papi.PAPI_stop(set.handle, set.values.data());
        choice->papi.PAPI_cleanup_eventset(set.handle);
        choice->papi.PAPI_destroy_eventset(&set.handle);
    }
    delete sets;
}

void endCounting()
{
    if (!eventSets || descriptorsLost)
        return;
    stopSets();
    choice->papi.PAPI_unregister_thread();
}

void chooseCounters(Choice& chosen, const std::vector<std::string>& names)
{
    const Papi& papi = chosen.papi;
    for (const std::string& name : names) {
        int code = 0;
        PAPI_event_info_t event{};
        if (const int result = papi.PAPI_event_name_to_code(name.c_str(), &code); result != PAPI_OK) {
            noteAbsence("The counter " + name + " was", reasonFor(papi, result));
            continue;
        }
        papi.PAPI_get_event_info(code, &event);
        chosen.byComponent[papi.PAPI_get_event_component(code)].push_back(
            {name, code,
             collector::defineCounter(name, name.ends_with("-CLOCK") ? "ns" : event.units,
                                      journal::CounterKind::Total)});
    }
}

[[gnu::constructor]] void startCounting()
{
    const std::vector<std::string> names = counterNamesIn(std::getenv(environment::counters));
    if (names.empty() || !collector::wants("papi"))
        return;
    try {
        const collector::OwnWork own;
        auto* chosen = new Choice;
        chooseCounters(*chosen, names);
        choice = chosen;
        watchDescriptors();
    } catch (const std::exception& error) {
        noteAbsence("The counters of host threads were", error.what());
    }
    dlerror(); // The program must not find our failed lookups there.
    if (choice)
        collector::addObserver(collector::ObserverPlace::Counters, {beginCounting, readCounters, endCounting});
}

} // namespace

#pragma GCC visibility push(default)
extern "C" {

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
/// For a library that the program loads later. A thread can run one set of events, so ours makes way.
int PAPI_start(int set)
{
    const auto next = WARPLINE_NEXT(PAPI_start);
    if (eventSets) {
        collector::note(journal::NoteKind::Unavailable, "The counters end early: the program uses PAPI itself.");
        stopSets();
    }
    return choice ? choice->papi.PAPI_start(set) : next ? next(set) : PAPI_ENOINIT;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
}
#pragma GCC visibility pop

} // namespace warpline::papi
