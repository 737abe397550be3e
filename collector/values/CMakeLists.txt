file(GLOB sources CONFIGURE_DEPENDS *.cpp)
warpline_add_injected(values ${sources})
# Zstandard is found when the first array is saved, so that it never stands in for a copy that the program brings.
target_compile_definitions(warpline_values PRIVATE XXH_INLINE_ALL)
target_include_directories(warpline_values SYSTEM PRIVATE ${ZSTD_INCLUDE_DIRS} ${XXHASH_INCLUDE_DIRS})
target_link_libraries(warpline_values PRIVATE ${CMAKE_DL_LIBS})
set_property(TARGET warpline_values APPEND PROPERTY INSTALL_RPATH ${ZSTD_LIBDIR})
set_property(TARGET warpline_values APPEND PROPERTY BUILD_RPATH ${ZSTD_LIBDIR})

foreach(header IN ITEMS check.h check.f90)
    configure_file(${PROJECT_SOURCE_DIR}/include/warpline/${header} ${PROJECT_BINARY_DIR}/include/warpline/${header} COPYONLY)
endforeach()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/warpline DESTINATION include)
