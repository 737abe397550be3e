warpline_add_tests(warpline_cli_tests LIBRARIES warpline_test_support
    SOURCES analyze_test.cpp cluster.cpp command_line_test.cpp hardship_test.cpp server_test.cpp
        ../model/random_trace.cpp ../model/random_trace_writer.cpp)
add_dependencies(warpline_cli_tests warpline warpline-gui warpline_example threadless-mpi)

add_library(threadless-mpi MODULE threadless_mpi.c)
target_compile_options(threadless-mpi PRIVATE -fno-sanitize=all)
target_link_options(threadless-mpi PRIVATE -fno-sanitize=all)
set_target_properties(threadless-mpi PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

add_test(NAME relocated_install
    COMMAND ${CMAKE_COMMAND} -DBUILD_DIR=${PROJECT_BINARY_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/relocated_install.cmake)
add_test(NAME manual
    COMMAND ${CMAKE_COMMAND} -DBUILD_DIR=${PROJECT_BINARY_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/manual.cmake)

add_subdirectory(gui)
