warpline_add_tests(warpline_cli_tests LIBRARIES warpline_test_support
    SOURCES analyze_test.cpp cluster.cpp command_line_test.cpp hardship_test.cpp server_test.cpp
        ../model/random_trace.cpp ../model/random_trace_writer.cpp)
add_dependencies(warpline_cli_tests warpline warpline-gui warpline_example threadless-mpi no-permissions)

add_library(threadless-mpi MODULE threadless_mpi.c)
add_library(no-permissions MODULE no_permissions.c)
foreach(shim IN ITEMS threadless-mpi no-permissions)
    target_compile_options(${shim} PRIVATE -fno-sanitize=all)
    target_link_options(${shim} PRIVATE -fno-sanitize=all)
    set_target_properties(${shim} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endforeach()

add_test(NAME relocated_install
    COMMAND ${CMAKE_COMMAND} -DBUILD_DIR=${PROJECT_BINARY_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/relocated_install.cmake)
add_test(NAME manual
    COMMAND ${CMAKE_COMMAND} -DBUILD_DIR=${PROJECT_BINARY_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/manual.cmake)

add_subdirectory(gui)
