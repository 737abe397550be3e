file(GLOB sources CONFIGURE_DEPENDS window_*.cpp)
warpline_add_tests(warpline_window_tests SOURCES ${sources}
    LIBRARIES warpline_window warpline_test_support warpline_view_test_support)
add_dependencies(warpline_window_tests warpline warpline_example)
set_source_files_properties(window_workspace_test.cpp PROPERTIES
    COMPILE_DEFINITIONS WARPLINE_STORED_VIEW="${CMAKE_CURRENT_SOURCE_DIR}/version1.wlview")

warpline_add_tests(warpline_launcher_tests
    SOURCES launcher_dialog_test.cpp launcher_request_test.cpp launcher_driver.cpp values_view_test.cpp window_driver.cpp
    LIBRARIES warpline_window warpline_view_test_support)
add_dependencies(warpline_launcher_tests warpline warpline_injected values-solver)

add_executable(values-solver values_solver.c)
target_include_directories(values-solver PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_options(values-solver PRIVATE -g -fno-sanitize=all)
target_link_options(values-solver PRIVATE -fno-sanitize=all)
target_compile_definitions(warpline_launcher_tests PRIVATE WARPLINE_VALUES_SOLVER="$<TARGET_FILE:values-solver>")

find_package(MPI QUIET COMPONENTS C)
if(MPI_C_FOUND)
    add_executable(launcher-ring launcher_ring.c)
    target_compile_options(launcher-ring PRIVATE -fno-sanitize=all)
    target_link_options(launcher-ring PRIVATE -fno-sanitize=all)
    target_link_libraries(launcher-ring PRIVATE MPI::MPI_C)
    add_dependencies(warpline_launcher_tests launcher-ring)
endif()
