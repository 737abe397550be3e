if(NOT TARGET warpline_nvtx)
    return()
endif()
include_directories(SYSTEM ${WARPLINE_NVTX_INCLUDE_DIR})

add_library(nvtx-plugin SHARED nvtx_plugin.cpp)
add_executable(nvtx-user nvtx_user.cpp)
target_link_libraries(nvtx-user PRIVATE nvtx-plugin Threads::Threads)
target_compile_definitions(nvtx-user PRIVATE $<TARGET_PROPERTY:warpline_nvtx,COMPILE_DEFINITIONS>)
