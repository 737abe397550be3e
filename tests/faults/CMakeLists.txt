add_library(warpline_fault_support STATIC parsers.cpp samples.cpp
    ../model/every_query.cpp ../model/random_trace.cpp ../model/random_trace_writer.cpp)
target_compile_options(warpline_fault_support PRIVATE -O0)
target_compile_definitions(warpline_fault_support PUBLIC WARPLINE_TESTS_DIR="${PROJECT_SOURCE_DIR}/tests" QT_NO_EMIT)
target_link_libraries(warpline_fault_support
    PUBLIC warpline_archive warpline_test_support Qt6::Test OTF::OTF SQLite::SQLite3)

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
warpline_add_tests(warpline_fault_tests SOURCES ${sources} LIBRARIES warpline_fault_support)

if(WARPLINE_FUZZ)
    set_target_properties(warpline_model warpline_archive PROPERTIES WARPLINE_PARSES ON)
    add_executable(warpline_fuzzer fuzzer.cpp)
    target_link_options(warpline_fuzzer PRIVATE -fsanitize=fuzzer)
    target_link_libraries(warpline_fuzzer PRIVATE warpline_fault_support)
endif()
