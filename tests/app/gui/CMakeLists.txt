file(GLOB sources CONFIGURE_DEPENDS window_*.cpp)
warpline_add_tests(warpline_window_tests SOURCES ${sources}
    LIBRARIES warpline_window warpline_view_test_support)
set_source_files_properties(window_workspace_test.cpp PROPERTIES
    COMPILE_DEFINITIONS WARPLINE_STORED_VIEW="${CMAKE_CURRENT_SOURCE_DIR}/version1.wlview")

warpline_add_tests(warpline_launcher_tests
    SOURCES launcher_dialog_test.cpp launcher_request_test.cpp launcher_driver.cpp window_driver.cpp
    LIBRARIES warpline_window warpline_view_test_support)
add_dependencies(warpline_launcher_tests warpline warpline_injected)

find_package(MPI QUIET COMPONENTS C)
if(MPI_C_FOUND)
    add_executable(launcher-ring launcher_ring.c)
    target_compile_options(launcher-ring PRIVATE -fno-sanitize=all)
    target_link_options(launcher-ring PRIVATE -fno-sanitize=all)
    target_link_libraries(launcher-ring PRIVATE MPI::MPI_C)
    add_dependencies(warpline_launcher_tests launcher-ring)
endif()
