# What is installed beside the programs, and the packages that CPack makes of it all.
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE ${PROJECT_SOURCE_DIR}/README.md DESTINATION share/doc/warpline)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/warpline)

# The man page and the completions come from --help, so they cannot fall behind it.
set(share ${PROJECT_BINARY_DIR}/share)
set(manual man/man1/warpline.1 bash-completion/completions/warpline zsh/site-functions/_warpline)
foreach(file IN LISTS manual)
    cmake_path(GET file PARENT_PATH folder)
    install(FILES ${share}/${file} DESTINATION share/${folder})
endforeach()
list(TRANSFORM manual PREPEND ${share}/)
file(GLOB generator CONFIGURE_DEPENDS manual/*)
add_custom_command(OUTPUT ${manual}
    COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/manual/generate.sh $<TARGET_FILE:warpline> ${share}
    DEPENDS warpline ${generator}
    COMMENT "Writing the man page and the completions"
    VERBATIM)
add_custom_target(warpline_manual ALL DEPENDS ${manual})

install(FILES modulefile.tcl DESTINATION share/modulefiles/warpline RENAME ${PROJECT_VERSION} COMPONENT module)

set(WARPLINE_MAINTAINER "The Warpline maintainers" CACHE STRING "The Debian packages' maintainer: NAME <ADDRESS>")
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME warpline)
set(CPACK_PACKAGE_CONTACT ${WARPLINE_MAINTAINER})
set(CPACK_PACKAGE_FILE_NAME warpline-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/cmake/PackageKinds.cmake)
set(CPACK_WARPLINE_PACKAGING_DIR ${CMAKE_CURRENT_SOURCE_DIR})
set(CPACK_WARPLINE_NVTX_DIR ${WARPLINE_NVTX_INCLUDE_DIR})
if(WARPLINE_WITH_QT)
    cmake_path(ABSOLUTE_PATH QT6_INSTALL_PLUGINS BASE_DIRECTORY ${QT6_INSTALL_PREFIX}
        OUTPUT_VARIABLE CPACK_WARPLINE_QT_PLUGINS)
endif()
include(CPack)
