# Starts a command with the collector in it, and sees its recording through.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(warpline_launch STATIC ${sources})
# Nothing here is hot.
target_compile_options(warpline_launch PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(warpline_launch PUBLIC warpline_model PRIVATE warpline_archive PkgConfig::RE2 ${CMAKE_DL_LIBS})
