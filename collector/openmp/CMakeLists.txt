file(GLOB sources CONFIGURE_DEPENDS *.cpp)
warpline_add_injected(openmp ${sources})
# It is preloaded, so its thread-local storage needs no call. Handing a call on must leave no frame, which takes -O2.
target_compile_options(warpline_openmp PRIVATE -O2 -ftls-model=initial-exec -fno-plt)
target_link_libraries(warpline_openmp PRIVATE ${CMAKE_DL_LIBS})
