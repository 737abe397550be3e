find_package(Qt6 6.4 REQUIRED COMPONENTS Test Widgets)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

add_subdirectory(support)

# One executable from all sources; each NAME_test.cpp among them is a CTest test that runs the suite NAME.
function(warpline_add_tests target)
    cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
    add_executable(${target} ${ARG_SOURCES})
    set_target_properties(${target} PROPERTIES AUTOMOC ON)
    target_compile_options(${target} PRIVATE -O1)
    target_link_libraries(${target} PRIVATE warpline_test_main ${ARG_LIBRARIES})
    foreach(source IN LISTS ARG_SOURCES)
        if(source MATCHES "([a-z0-9_]+)_test\\.cpp$")
            add_test(NAME ${CMAKE_MATCH_1} COMMAND ${target} ${CMAKE_MATCH_1})
            set_tests_properties(${CMAKE_MATCH_1} PROPERTIES TIMEOUT 300)
        endif()
    endforeach()
endfunction()

add_subdirectory(model)
add_subdirectory(views)
add_subdirectory(app)
add_subdirectory(bench)
