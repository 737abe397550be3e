file(GLOB sources CONFIGURE_DEPENDS *.cpp)
warpline_add_tests(warpline_model_tests SOURCES ${sources} LIBRARIES warpline_test_support OTF::OTF
    nlohmann_json::nlohmann_json SQLite::SQLite3 ZLIB::ZLIB)
set_source_files_properties(convert_test.cpp gpu_findings_test.cpp otf2_archive_test.cpp PROPERTIES
    COMPILE_DEFINITIONS WARPLINE_STORED_DIR="${CMAKE_CURRENT_SOURCE_DIR}/stored")
# TBB has a function named emit.
target_compile_definitions(warpline_model_tests PRIVATE QT_NO_EMIT)
