# The collector: libraries that are injected into a program, what starts it, and what turns their journals into OTF2.

# An injected library lives in lib/warpline and brings nothing into the program but its own few exported symbols.
function(warpline_add_injected name)
    string(REPLACE "-" "_" target warpline_${name})
    add_library(${target} SHARED ${ARGN})
    set_target_properties(${target} PROPERTIES
        OUTPUT_NAME warpline-${name}
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${WARPLINE_LIBRARY_DIR}
        INSTALL_RPATH $ORIGIN
        CXX_VISIBILITY_PRESET hidden
        VISIBILITY_INLINES_HIDDEN ON)
    target_compile_options(${target} PRIVATE -fno-sanitize=all)
    set(exports ${PROJECT_SOURCE_DIR}/collector/exports.map)
    target_link_options(${target} PRIVATE -fno-sanitize=all -static-libstdc++
        LINKER:--exclude-libs,ALL,--gc-sections,-z,nodelete,--version-script,${exports})
    if(NOT name STREQUAL core)
        target_link_libraries(${target} PRIVATE warpline_core)
    endif()
    install(TARGETS ${target} DESTINATION ${WARPLINE_LIBRARY_DIR})
    add_dependencies(warpline_injected ${target})
endfunction()

add_custom_target(warpline_injected)
if(WARPLINE_WITH_CUDA)
    find_package(CUDAToolkit QUIET)
endif()

foreach(part IN ITEMS core nvtx mpi cuda openmp openacc opencl kokkos nccl sampling papi values archive launch)
    add_subdirectory(${part})
endforeach()
