// A parallel loop for the views, which cannot include oneTBB: its headers use `emit` as a name.
#pragma once

#include <cstddef>
#include <functional>

namespace warpline {

void forEachInParallel(std::size_t count, const std::function<void(std::size_t)>& work);

} // namespace warpline
