warpline_add_injected(kokkos tool.cpp)
