file(GLOB sources CONFIGURE_DEPENDS *.cpp)
warpline_add_injected(core ${sources})
# See allocator.cpp.
target_link_options(warpline_core PRIVATE LINKER:--wrap=malloc,--wrap=realloc,--wrap=free,-z,now)
target_link_libraries(warpline_core PRIVATE ${CMAKE_DL_LIBS} Threads::Threads)
