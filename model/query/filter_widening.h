// Takes back as little of a filter as it must, so that one call or message shows.
#pragma once

#include "model/query/messages.h"

namespace warpline {

Filter widenedToShow(const Trace& trace, Filter filter, const Call& call);
Filter widenedToShow(const Trace& trace, Filter filter, const Message& message);

} // namespace warpline
