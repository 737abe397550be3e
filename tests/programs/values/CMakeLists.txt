include_directories(${PROJECT_SOURCE_DIR}/include)
add_executable(values-kinds kinds.c)
target_compile_options(values-kinds PRIVATE -g -O2 -fno-pie -pedantic)
set_target_properties(values-kinds PROPERTIES POSITION_INDEPENDENT_CODE OFF)
target_link_options(values-kinds PRIVATE -no-pie)

add_executable(values-troubles troubles.c)
target_link_libraries(values-troubles PRIVATE pthread)

if(CMAKE_C_COMPILER_ID STREQUAL GNU)
    add_executable(values-openacc stale.c)
    add_executable(values-members members.c)
    foreach(program IN ITEMS values-openacc values-members)
        target_compile_options(${program} PRIVATE -g -O2 -fopenacc)
        target_link_options(${program} PRIVATE -fopenacc ${WARPLINE_TEST_OFFLOAD})
    endforeach()
endif()

# A program that its own compiler builds, if that is here.
function(warpline_add_checking_program name compiler source)
    if(compiler)
        set(program ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/values-${name})
        add_custom_command(OUTPUT ${program} VERBATIM
            DEPENDS ${source} ${PROJECT_SOURCE_DIR}/include/warpline/check.h ${PROJECT_SOURCE_DIR}/include/warpline/check.f90
            COMMAND ${compiler} -g -O2 -I${PROJECT_SOURCE_DIR}/include ${ARGN} ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${program})
        add_custom_target(values_${name} ALL DEPENDS ${program})
    endif()
endfunction()

warpline_add_checking_program(heat "${WARPLINE_MPICC_OPENMPI}" heat.c)
warpline_add_checking_program(fortran "${WARPLINE_TEST_FORTRAN}" kinds.f90 ${PROJECT_SOURCE_DIR}/include/warpline/check.f90)
warpline_add_checking_program(device "${CUDAToolkit_NVCC_EXECUTABLE}" device.cu -gencode arch=compute_75,code=compute_75)
