# libwarpline-mpi.so is preloaded and needs no MPI. It loads the wrappers for the program's MPI, which are built once
# for each ABI whose headers are here.
warpline_add_injected(mpi dispatch/program_mpi.cpp dispatch/trampolines.cpp)
target_link_libraries(warpline_mpi PRIVATE ${CMAKE_DL_LIBS})

if(NOT WARPLINE_WITH_MPI)
    message(STATUS "WARPLINE_WITH_MPI is OFF: MPI programs will run, but their MPI calls are not recorded")
    return()
endif()

file(GLOB wrapper_sources CONFIGURE_DEPENDS wrappers/*.cpp)

# The MPI's compiler says where its headers are. Debian names it mpicc.ABI; elsewhere it is the mpicc on the path, if
# its mpi.h defines `macro`. WARPLINE_MPICC_OPENMPI and WARPLINE_MPICC_MPICH choose another.
function(warpline_add_mpi_wrappers abi title macro)
    string(TOUPPER WARPLINE_MPICC_${abi} compiler)
    find_program(${compiler} NAMES mpicc.${abi} mpicc DOC "The C compiler of ${title}")
    set(folders "")
    if(${compiler})
        execute_process(COMMAND ${${compiler}} -show OUTPUT_VARIABLE command ERROR_QUIET)
        string(REGEX MATCHALL " -I[^ \n]+" folders "${command}")
        list(TRANSFORM folders REPLACE "^ -I|\"" "")
    endif()
    set(definition "")
    foreach(folder IN LISTS folders)
        if(EXISTS ${folder}/mpi.h AND NOT definition)
            file(STRINGS ${folder}/mpi.h definition REGEX "^#define ${macro} ")
        endif()
    endforeach()
    if(NOT definition)
        message(STATUS "${title} was not found: programs that use it will run, but their MPI calls are not recorded")
        return()
    endif()
    warpline_add_injected(mpi-${abi} ${wrapper_sources})
    set_target_properties(warpline_mpi_${abi} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
    target_include_directories(warpline_mpi_${abi} SYSTEM PRIVATE ${folders})
    target_compile_options(warpline_mpi_${abi} PRIVATE -fno-plt)
    target_link_libraries(warpline_mpi_${abi} PRIVATE ${CMAKE_DL_LIBS})
    target_link_options(warpline_mpi_${abi} PRIVATE LINKER:--no-undefined)
endfunction()

warpline_add_mpi_wrappers(openmpi "Open MPI" OPEN_MPI)
warpline_add_mpi_wrappers(mpich MPICH MPICH_NAME)
