warpline_add_tests(warpline_cli_tests SOURCES analyze_test.cpp command_line_test.cpp LIBRARIES warpline_test_support)
add_dependencies(warpline_cli_tests warpline warpline-gui warpline_example)

add_test(NAME relocated_install
    COMMAND ${CMAKE_COMMAND} -DBUILD_DIR=${PROJECT_BINARY_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/relocated_install.cmake)

add_subdirectory(gui)
