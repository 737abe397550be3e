// Parallel work for the views, which cannot include oneTBB: its headers use `emit` as a name.
#pragma once

#include "model/query/trace.h"

#include <future>

namespace warpline {

void forEachInParallel(std::size_t count, const std::function<void(std::size_t)>& work);

/// Queries of a remote trace start at once, so that several share a round trip. Others run when the result is taken.
template <class Queries>
auto askAlongside(const Trace& trace, Queries queries)
{
    return std::async(trace.isRemote() ? std::launch::async : std::launch::deferred, std::move(queries));
}

} // namespace warpline
