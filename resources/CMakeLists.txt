# The bundled example, a recording of example/jacobi.cu, goes to the place where an installation has it.
set(example ${PROJECT_BINARY_DIR}/${WARPLINE_DATA_DIR}/example)
set(source ${CMAKE_CURRENT_SOURCE_DIR}/example)
add_custom_command(OUTPUT ${example}/traces.otf2
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${example}
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${source}/trace ${example}
    COMMAND ${CMAKE_COMMAND} -E copy ${source}/jacobi.cu ${example}
    DEPENDS ${source}/trace/traces.otf2 ${source}/trace/traces.def ${source}/jacobi.cu
    COMMENT "Copying the example"
    VERBATIM)
add_custom_target(warpline_example ALL DEPENDS ${example}/traces.otf2)
install(DIRECTORY ${example} DESTINATION ${WARPLINE_DATA_DIR})

if(WARPLINE_WITH_QT)
    install(FILES desktop/warpline.desktop DESTINATION share/applications COMPONENT gui)
    install(FILES desktop/warpline.xml DESTINATION share/mime/packages COMPONENT gui)
    install(FILES icons/warpline.svg DESTINATION share/icons/hicolor/scalable/apps COMPONENT gui)
endif()
