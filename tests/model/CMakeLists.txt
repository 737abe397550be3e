file(GLOB sources CONFIGURE_DEPENDS *.cpp)
warpline_add_tests(warpline_model_tests SOURCES ${sources} LIBRARIES warpline_test_support OTF::OTF
    nlohmann_json::nlohmann_json SQLite::SQLite3 ZLIB::ZLIB)
