#include "model/import/staging/renumbering.h"

#include <algorithm>
#include <numeric>

namespace warpline {
namespace {

template <class Id, class Definition, class Key>
NewIds<Id> sortAndRenumber(std::vector<Definition>& all, Key key)
{
    std::vector<std::size_t> order(all.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) { return key(all[i]); });
    NewIds<Id> ids{std::vector<Id>(all.size())};
    std::vector<Definition> sorted;
    sorted.reserve(all.size());
    for (const std::size_t old : order) {
        ids.byOldId[old] = static_cast<Id>(sorted.size());
        sorted.push_back(std::move(all[old]));
    }
    all = std::move(sorted);
    return ids;
}

} // namespace

Renumbering sortDefinitionsByName(Definitions& definitions)
{
    return {
        sortAndRenumber<FunctionId>(definitions.functions,
                                    [](const Function& f) { return std::tie(f.rawName, f.group); }),
        sortAndRenumber<CounterId>(definitions.counters,
                                   [](const Counter& c) { return std::tie(c.name, c.unit, c.type); }),
        sortAndRenumber<CommunicatorId>(definitions.communicators,
                                        [](const Communicator& c) { return std::tie(c.name); }),
    };
}

} // namespace warpline
