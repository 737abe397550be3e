# Programs for the tests to record. They are built as a user's would be: without our sanitizers, one file at a time.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/programs)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/programs)
set(CMAKE_UNITY_BUILD OFF)
foreach(property IN ITEMS COMPILE_OPTIONS LINK_OPTIONS)
    get_directory_property(options ${property})
    list(FILTER options EXCLUDE REGEX sanitize)
    set_directory_properties(PROPERTIES ${property} "${options}")
endforeach()

find_program(WARPLINE_TEST_FORTRAN gfortran)

# The target warpline_programs_FOLDER builds the programs of one folder.
file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
    get_directory_property(programs DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
    add_custom_target(warpline_programs_${folder})
    if(programs)
        add_dependencies(warpline_programs_${folder} ${programs})
    endif()
endforeach()
