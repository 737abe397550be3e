# Completes the staged Debian packages, and works out what they depend on.
set(cli ${CPACK_TEMPORARY_DIRECTORY}/cli/usr)
set(gui ${CPACK_TEMPORARY_DIRECTORY}/gui/usr)

# CPack's own scan cannot leave out a file, and the servers would make both MPIs a dependency.
function(warpline_library_packages result)
    set(scratch ${CPACK_TOPLEVEL_DIRECTORY}/shlibdeps)
    file(WRITE ${scratch}/debian/control "")
    # That folder marks the root of a package, against which $ORIGIN is resolved.
    file(MAKE_DIRECTORY ${cli}/../DEBIAN)
    execute_process(COMMAND dpkg-shlibdeps -O --warnings=0 ${ARGN} WORKING_DIRECTORY ${scratch}
        OUTPUT_VARIABLE packages OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    file(REMOVE_RECURSE ${cli}/../DEBIAN)
    string(REPLACE "shlibs:Depends=" "" packages "${packages}")
    set(${result} "${packages}" PARENT_SCOPE)
endfunction()

function(warpline_write_copyright folder)
    file(WRITE ${folder}/copyright "\
Warpline is under the Apache License 2.0: see /usr/share/common-licenses/Apache-2.0.
The notices of the libraries that are compiled into it are in /usr/share/doc/warpline/licenses.
")
endfunction()

file(GLOB injected ${cli}/lib/warpline/*.so)
warpline_library_packages(CPACK_DEBIAN_CLI_PACKAGE_DEPENDS ${cli}/bin/warpline ${injected})
warpline_write_copyright(${cli}/share/doc/warpline)
execute_process(COMMAND ${CPACK_WARPLINE_PACKAGING_DIR}/notices.sh ${cli} ${CPACK_WARPLINE_NVTX_DIR}
    INPUT_FILE /dev/null COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND gzip -9n ${cli}/share/man/man1/warpline.1 COMMAND_ERROR_IS_FATAL ANY)
# Debian's zsh looks only here.
file(RENAME ${cli}/share/zsh/site-functions ${cli}/share/zsh/vendor-completions)

if(EXISTS ${gui}/bin/warpline-gui)
    warpline_library_packages(packages ${gui}/bin/warpline-gui)
    # No scan finds the platform plugins, xcb for the window and offscreen for pictures, or a font.
    set(CPACK_DEBIAN_GUI_PACKAGE_DEPENDS
        "warpline (= ${CPACK_PACKAGE_VERSION}), ${packages}, qt6-qpa-plugins, fonts-dejavu-core")
    warpline_write_copyright(${gui}/share/doc/warpline-gui)
endif()
