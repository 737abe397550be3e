file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(warpline_window STATIC ${sources})
set_target_properties(warpline_window PROPERTIES AUTOMOC ON)
target_compile_definitions(warpline_window PRIVATE WARPLINE_GUI_VERSION="${PROJECT_VERSION}")
# Nothing here is hot, and it compiles in half the time.
target_compile_options(warpline_window PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(warpline_window PUBLIC warpline_views warpline_options)

add_executable(warpline-gui main.cpp)
qt_add_resources(warpline-gui icons PREFIX /icons BASE ${PROJECT_SOURCE_DIR}/resources/icons
    FILES ${PROJECT_SOURCE_DIR}/resources/icons/warpline.svg)
target_link_libraries(warpline-gui PRIVATE warpline_window ${CMAKE_DL_LIBS})
install(TARGETS warpline-gui DESTINATION bin COMPONENT gui)
