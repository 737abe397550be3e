add_executable(warpline analyze.cpp command.cpp compare.cpp compare_values.cpp convert.cpp info.cpp main.cpp
    output.cpp record.cpp record_lists.cpp render.cpp serve.cpp stats.cpp window.cpp)
target_compile_definitions(warpline PRIVATE WARPLINE_VERSION="${PROJECT_VERSION}"
    WARPLINE_LIBRARY_DIR="${WARPLINE_LIBRARY_DIR}")
# Nothing here is hot, and CLI11 is slow to optimise.
target_compile_options(warpline PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(warpline PRIVATE warpline_launch warpline_options CLI11::CLI11 nlohmann_json::nlohmann_json)
install(TARGETS warpline DESTINATION bin)
