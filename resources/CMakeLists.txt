# The bundled example is written at build time, to the place where an installation has it.
add_executable(warpline_make_example example/jacobi.cpp example/rank.cpp)
set_target_properties(warpline_make_example PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(warpline_make_example PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(warpline_make_example PRIVATE warpline_model)

set(example ${PROJECT_BINARY_DIR}/${WARPLINE_DATA_DIR}/example)
add_custom_command(OUTPUT ${example}/traces.otf2
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${example}
    COMMAND warpline_make_example ${example}
    DEPENDS warpline_make_example
    COMMENT "Generating the example trace"
    VERBATIM)
add_custom_target(warpline_example ALL DEPENDS ${example}/traces.otf2)
install(DIRECTORY ${example} DESTINATION ${WARPLINE_DATA_DIR})
