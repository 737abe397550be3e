if(NOT CMAKE_C_COMPILER_ID STREQUAL GNU)
    return()
endif()
# They run on the host unless these flags are set for a GPU, as docs/recording-modules.md shows.
set(WARPLINE_TEST_OFFLOAD -foffload=disable CACHE STRING "How the OpenACC programs of the tests are offloaded")
add_executable(openacc-c constructs.c)
target_compile_options(openacc-c PRIVATE -g -O2 -fopenacc)
target_link_options(openacc-c PRIVATE -fopenacc ${WARPLINE_TEST_OFFLOAD})

if(WARPLINE_TEST_FORTRAN)
    set(program ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/openacc-fortran)
    add_custom_command(OUTPUT ${program} DEPENDS constructs.f90 VERBATIM
        COMMAND ${WARPLINE_TEST_FORTRAN} -g -O2 -fopenacc ${WARPLINE_TEST_OFFLOAD}
            ${CMAKE_CURRENT_SOURCE_DIR}/constructs.f90 -o ${program})
    add_custom_target(openacc_fortran ALL DEPENDS ${program})
endif()
