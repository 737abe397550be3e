add_library(warpline_options STATIC command.cpp options.cpp scope_options.cpp)
target_compile_definitions(warpline_options PRIVATE WARPLINE_DATA_DIR="${WARPLINE_DATA_DIR}")
target_link_libraries(warpline_options PUBLIC warpline_archive warpline_model)
