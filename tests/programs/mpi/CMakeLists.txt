# Each program is built as mpi_NAME_ABI by that MPI's own compiler, as a user's would be.
function(warpline_add_mpi_program name compiler source)
    set(program ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/mpi_${name})
    add_custom_command(OUTPUT ${program}
        COMMAND ${compiler} -o ${program} ${CMAKE_CURRENT_SOURCE_DIR}/${source} ${ARGN}
        DEPENDS ${source} VERBATIM)
    add_custom_target(mpi_${name}_program ALL DEPENDS ${program})
endfunction()

foreach(abi IN ITEMS openmpi mpich)
    if(NOT TARGET warpline_mpi_${abi})
        continue()
    endif()
    string(TOUPPER WARPLINE_MPICC_${abi} variable)
    set(mpicc ${${variable}})
    foreach(name IN ITEMS messages collectives windows_and_files scenarios)
        # GCC 12 takes MPICH's MPI_STATUSES_IGNORE for an empty array.
        warpline_add_mpi_program(${name}_${abi} ${mpicc} ${name}.c -pthread -ldl -Wno-stringop-overflow)
    endforeach()
    warpline_add_mpi_program(faults_${abi} ${mpicc} faults.c -finstrument-functions)
    warpline_add_mpi_program(counting_${abi} ${mpicc} ../host/host_counting.c -finstrument-functions -DWITH_MPI)
    string(REGEX REPLACE "mpicc([^/]*)$" "mpif90\\1" mpif90 ${mpicc})
    if(WARPLINE_TEST_FORTRAN AND EXISTS ${mpif90})
        foreach(binding IN ITEMS MPIFH USE_MPI F08)
            string(TOLOWER ${binding} name)
            warpline_add_mpi_program(${name}_${abi} ${mpif90} ring.F90 -D${binding} -fallow-argument-mismatch -w)
        endforeach()
    endif()
endforeach()

warpline_add_mpi_program(unknown.so ${CMAKE_C_COMPILER} unknown_mpi.c -shared -fPIC)
warpline_add_mpi_program(driver.so ${CMAKE_C_COMPILER} cuda_driver.c -shared -fPIC -Wl,-soname,libcuda.so.1)
warpline_add_mpi_program(probing ${CMAKE_C_COMPILER} probing.c -fPIE -pie -ldl)
configure_file(objects.py ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/mpi_objects.py COPYONLY)
