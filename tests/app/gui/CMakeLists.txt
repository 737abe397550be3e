warpline_add_tests(warpline_window_tests
    SOURCES window_export_test.cpp window_input_test.cpp window_opening_test.cpp window_driver.cpp
    LIBRARIES warpline_window warpline_view_test_support)
