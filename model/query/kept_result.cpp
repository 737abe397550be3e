#include "model/query/kept_result.h"

#include <tbb/task_arena.h>

#include <condition_variable>
#include <map>
#include <mutex>

namespace warpline {
namespace {

struct ResultShelf {
    struct Place {
        std::shared_ptr<const void> result;
        bool inWork = false;
    };

    std::shared_ptr<const Index> index;
    std::mutex mutex;
    std::condition_variable_any changed;
    std::map<std::type_index, Place> places;
};

/// A living shelf holds its index, so no other index has that address.
std::shared_ptr<ResultShelf> resultShelfOf(const Index* index, std::shared_ptr<const Index> owner = {})
{
    static std::mutex mutex;
    static std::map<const Index*, std::weak_ptr<ResultShelf>> shelves;
    const std::scoped_lock lock(mutex);
    std::shared_ptr<ResultShelf> shelf = shelves[index].lock();
    if (!shelf) {
        shelves[index] = shelf = std::make_shared<ResultShelf>();
        shelf->index = std::move(owner);
        std::erase_if(shelves, [](const auto& entry) { return entry.second.expired(); });
    }
    return shelf;
}

} // namespace

std::shared_ptr<const Index> withKeptResults(std::shared_ptr<const Index> index)
{
    const Index* address = index.get();
    return {resultShelfOf(address, std::move(index)), address};
}

std::shared_ptr<const void> keptResultOfType(const Trace& trace, std::type_index type, const std::stop_token& stop,
                                             const std::function<std::shared_ptr<const void>()>& compute)
{
    const std::shared_ptr<ResultShelf> shelf = resultShelfOf(&trace.index());
    std::unique_lock lock(shelf->mutex);
    ResultShelf::Place& place = shelf->places[type];
    if (!shelf->changed.wait(lock, stop, [&] { return !place.inWork; }))
        throw Cancelled();
    if (place.result)
        return place.result;
    place.inWork = true;
    lock.unlock();

    const auto finish = [&](std::shared_ptr<const void> result) {
        lock.lock();
        place = {std::move(result)};
        shelf->changed.notify_all();
    };
    try {
        // Unless isolated, this thread could take up a task of its caller's that asks for the same result.
        finish(tbb::this_task_arena::isolate(compute));
    } catch (...) {
        finish(nullptr);
        throw;
    }
    return place.result;
}

} // namespace warpline
