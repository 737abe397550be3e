add_library(warpline_view_test_support STATIC input.cpp sample_trace.cpp)
target_compile_options(warpline_view_test_support PRIVATE -O1)
target_link_libraries(warpline_view_test_support PUBLIC warpline_views Qt6::Test)

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
warpline_add_tests(warpline_view_tests SOURCES ${sources}
    LIBRARIES warpline_view_test_support)
