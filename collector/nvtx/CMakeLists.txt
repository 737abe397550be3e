find_path(WARPLINE_NVTX_INCLUDE_DIR nvtx3/nvToolsExt.h HINTS ${CUDAToolkit_INCLUDE_DIRS} PATHS /usr/local/cuda/include)
if(NOT WARPLINE_NVTX_INCLUDE_DIR)
    message(STATUS "NVTX 3 headers not found: recording NVTX is off")
    return()
endif()

warpline_add_injected(nvtx domains.cpp events.cpp injection.cpp thread_state.cpp)
target_include_directories(warpline_nvtx SYSTEM PRIVATE ${WARPLINE_NVTX_INCLUDE_DIR})
target_link_libraries(warpline_nvtx PRIVATE utf8cpp ${CMAKE_DL_LIBS})
