find_path(WARPLINE_NVTX_INCLUDE_DIR nvtx3/nvToolsExt.h HINTS ${CUDAToolkit_INCLUDE_DIRS} PATHS /usr/local/cuda/include)
if(NOT WARPLINE_NVTX_INCLUDE_DIR)
    message(STATUS "NVTX 3 headers not found: recording NVTX is off")
    return()
endif()

warpline_add_injected(nvtx domains.cpp events.cpp injection.cpp thread_state.cpp)
# Older headers of NVTX 3 know no schemas.
if(EXISTS ${WARPLINE_NVTX_INCLUDE_DIR}/nvtx3/nvToolsExtPayload.h)
    target_sources(warpline_nvtx PRIVATE payloads.cpp)
    target_compile_definitions(warpline_nvtx PRIVATE WARPLINE_NVTX_SCHEMAS)
endif()
target_include_directories(warpline_nvtx SYSTEM PRIVATE ${WARPLINE_NVTX_INCLUDE_DIR})
target_link_libraries(warpline_nvtx PRIVATE utf8cpp ${CMAKE_DL_LIBS})
