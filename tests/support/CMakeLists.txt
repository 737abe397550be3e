add_library(warpline_test_main STATIC main.cpp small_trace.cpp)
target_compile_options(warpline_test_main PRIVATE -O0)
target_link_libraries(warpline_test_main PUBLIC warpline_model Qt6::Test Qt6::Widgets)

add_library(warpline_test_support INTERFACE)
target_compile_definitions(warpline_test_support INTERFACE WARPLINE_BINARY_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(warpline_test_support INTERFACE warpline_model PkgConfig::XXHASH PkgConfig::ZSTD)
