# The model: importers, index, queries, reports and exporters. It uses no Qt.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(warpline_model STATIC ${sources})
target_link_libraries(warpline_model
    PUBLIC cereal::cereal fmt::fmt PkgConfig::OTF2 TBB::tbb Threads::Threads
    PRIVATE nlohmann_json::nlohmann_json utf8cpp PkgConfig::RE2 PkgConfig::XXHASH PkgConfig::ZSTD PkgConfig::MAGIC
        simdjson::simdjson SQLite::SQLite3 ZLIB::ZLIB OTF::OTF)
set_source_files_properties(remote/protocol.cpp PROPERTIES COMPILE_DEFINITIONS WARPLINE_VERSION="${PROJECT_VERSION}")
# It is large and not hot.
set_source_files_properties(remote/query_list.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
