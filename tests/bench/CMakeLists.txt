find_package(benchmark QUIET)
if(NOT benchmark_FOUND)
    message(STATUS "Google Benchmark not found: the benchmarks are off")
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(warpline_bench ${sources})
target_compile_options(warpline_bench PRIVATE -O1)
target_link_libraries(warpline_bench PRIVATE warpline_window benchmark::benchmark OTF::OTF simdjson::simdjson
    SQLite::SQLite3 warpline_test_support)
add_dependencies(warpline_bench warpline warpline_injected warpline_programs_openmp warpline_programs_sampling)
