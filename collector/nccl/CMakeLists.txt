warpline_add_injected(nccl plugin.cpp)
