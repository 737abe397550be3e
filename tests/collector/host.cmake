target_compile_definitions(${target} PRIVATE WARPLINE_STORED_DIR="${CMAKE_CURRENT_SOURCE_DIR}/stored")
add_dependencies(${target} warpline_programs_mpi)
