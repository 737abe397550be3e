// New ids for definitions whose first ids depend on which thread came first.
#pragma once

#include "model/trace/definitions.h"

namespace warpline {

template <class Id>
struct NewIds {
    std::vector<Id> byOldId; ///< Empty if they stay.

    Id operator()(Id old) const { return indexOf(old) < byOldId.size() ? byOldId[indexOf(old)] : old; }
};

struct Renumbering {
    NewIds<FunctionId> function;
    NewIds<CounterId> counter;
    NewIds<CommunicatorId> communicator;
};

Renumbering sortDefinitionsByName(Definitions& definitions);

} // namespace warpline
