# Starts a command with the collector in it, and sees its recording through.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(warpline_launch STATIC ${sources})
target_compile_options(warpline_launch PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(warpline_launch PUBLIC warpline_model PRIVATE PkgConfig::RE2 ${CMAKE_DL_LIBS})
if(TARGET warpline_archive)
    target_link_libraries(warpline_launch PRIVATE warpline_archive)
else()
    file(CONFIGURE OUTPUT no_converter.cpp CONTENT [[
#include "collector/archive/conversion.h"
#include "model/trace/errors.h"
warpline::archive::RecordingSummary warpline::archive::convertJournals(const std::filesystem::path&,
    const std::filesystem::path&, const std::stop_token&) { throw Error("this build has no converter."); }
]])
    target_sources(warpline_launch PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/no_converter.cpp)
endif()
