file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(warpline_views STATIC ${sources})
set_target_properties(warpline_views PROPERTIES AUTOMOC ON)
target_link_libraries(warpline_views PUBLIC warpline_model Qt6::Widgets PRIVATE Qt6::Svg)
