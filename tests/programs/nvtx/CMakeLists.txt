if(NOT TARGET warpline_nvtx)
    return()
endif()
include_directories(SYSTEM ${WARPLINE_NVTX_INCLUDE_DIR})

add_library(nvtx-plugin SHARED nvtx_plugin.cpp)
add_executable(nvtx-user nvtx_user.cpp)
target_link_libraries(nvtx-user PRIVATE nvtx-plugin Threads::Threads)
