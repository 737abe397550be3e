add_library(warpline_view_test_support STATIC input.cpp sample_trace.cpp)
target_compile_options(warpline_view_test_support PRIVATE -O1)
target_link_libraries(warpline_view_test_support PUBLIC warpline_views Qt6::Test)

warpline_add_tests(warpline_view_tests
    SOURCES job_test.cpp panels_test.cpp picture_test.cpp time_axis_test.cpp timeline_panel_test.cpp
    LIBRARIES warpline_view_test_support)
