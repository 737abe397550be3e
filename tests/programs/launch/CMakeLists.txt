add_executable(launch_probe probe.c)
target_compile_options(launch_probe PRIVATE -O0 -finstrument-functions)

add_executable(launch_static idle.c)
target_link_options(launch_static PRIVATE -static)

add_executable(launch_asan idle.c)
target_link_options(launch_asan PRIVATE -fsanitize=address)

foreach(mpi IN ITEMS openmpi mpich)
    string(REPLACE openmpi ompi-c module ${mpi})
    pkg_check_modules(LAUNCH_${mpi} QUIET IMPORTED_TARGET ${module})
    if(LAUNCH_${mpi}_FOUND)
        add_executable(launch_ranks_${mpi} ranks.c)
        target_link_libraries(launch_ranks_${mpi} PRIVATE PkgConfig::LAUNCH_${mpi})
    endif()
endforeach()
