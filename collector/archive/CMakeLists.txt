# From journals to OTF2.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(warpline_archive STATIC ${sources})
target_compile_definitions(warpline_archive PRIVATE WARPLINE_VERSION="${PROJECT_VERSION}")
target_compile_options(warpline_archive PRIVATE $<$<CONFIG:Release>:-O2>)
target_link_libraries(warpline_archive PUBLIC warpline_model PRIVATE PkgConfig::DW PkgConfig::RE2)
