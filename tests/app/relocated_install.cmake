# Installs BUILD_DIR, moves the tree, and uses it from there. Run with cmake -P.
set(scratch ${BUILD_DIR}/tests/relocated_install)
set(moved "${scratch}/moved tree")
file(REMOVE_RECURSE ${scratch})
execute_process(COMMAND ${CMAKE_COMMAND} --install ${BUILD_DIR} --prefix ${scratch}/installed
    OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
file(RENAME ${scratch}/installed ${moved})
file(CREATE_LINK ${moved}/bin/warpline ${scratch}/link SYMBOLIC)

foreach(part IN ITEMS man/man1/warpline.1 bash-completion/completions/warpline zsh/site-functions/_warpline
        applications/warpline.desktop mime/packages/warpline.xml icons/hicolor/scalable/apps/warpline.svg
        modulefiles/warpline)
    if(NOT EXISTS ${moved}/share/${part})
        message(FATAL_ERROR "share/${part} was not installed")
    endif()
endforeach()

set(ENV{WARPLINE_CACHE_DIR} ${scratch}/cache)
unset(ENV{DISPLAY})
set(example ${moved}/share/warpline/example)

execute_process(COMMAND ${moved}/bin/warpline stats ${example} --report kernels
    OUTPUT_VARIABLE table COMMAND_ERROR_IS_FATAL ANY)
if(NOT table MATCHES "relaxInterior")
    message(FATAL_ERROR "The installed example has no kernel table:\n${table}")
endif()

execute_process(COMMAND ${scratch}/link render ${example} -o ${scratch}/example.png COMMAND_ERROR_IS_FATAL ANY)
file(READ ${scratch}/example.png signature LIMIT 4 HEX)
if(NOT signature STREQUAL "89504e47")
    message(FATAL_ERROR "render wrote no PNG")
endif()

execute_process(COMMAND ${scratch}/link record -o ${scratch}/run -- ${BUILD_DIR}/tests/programs/launch_probe
    COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${scratch}/link stats ${scratch}/run OUTPUT_VARIABLE table COMMAND_ERROR_IS_FATAL ANY)
if(NOT table MATCHES "solve_step")
    message(FATAL_ERROR "The moved tree recorded no functions:\n${table}")
endif()

# It was the moved tree's own warpline-gui that drew, and the command line does not need it.
file(REMOVE ${moved}/bin/warpline-gui)
execute_process(COMMAND ${moved}/bin/warpline render ${example} -o ${scratch}/example.png
    RESULT_VARIABLE status ERROR_VARIABLE complaint)
if(NOT status EQUAL 2 OR NOT complaint MATCHES "moved tree/bin/warpline-gui")
    message(FATAL_ERROR "Without warpline-gui, render gave status ${status}: ${complaint}")
endif()
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${moved}/bin/warpline RESOLVED_DEPENDENCIES_VAR libraries)
if(libraries MATCHES "libQt")
    message(FATAL_ERROR "warpline loads Qt: ${libraries}")
endif()

file(REMOVE_RECURSE ${scratch})
