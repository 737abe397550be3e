# CPack reads this once for each kind of package. The scripts named here work on the staged files, before they are packed.
if(CPACK_GENERATOR STREQUAL "TGZ")
    set(CPACK_PRE_BUILD_SCRIPTS ${CPACK_WARPLINE_PACKAGING_DIR}/tarball/stage.cmake)
elseif(CPACK_GENERATOR STREQUAL "DEB")
    set(CPACK_PRE_BUILD_SCRIPTS ${CPACK_WARPLINE_PACKAGING_DIR}/debian/stage.cmake)
    set(CPACK_DEB_COMPONENT_INSTALL ON)
    list(REMOVE_ITEM CPACK_COMPONENTS_ALL module)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
    set(CPACK_DEBIAN_PACKAGE_SECTION devel)
    set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "trace recorder and viewer for MPI and GPU programs")

    set(CPACK_DEBIAN_CLI_PACKAGE_NAME warpline)
    set(CPACK_DEBIAN_CLI_PACKAGE_SUGGESTS "warpline-gui, openmpi-bin | mpich, openssh-client, papi-tools")
    set(CPACK_DEBIAN_CLI_DESCRIPTION "\
Warpline records host threads, CUDA streams and MPI ranks without rebuilding
the program, and names the cause of a slowdown. It also reads OTF2, OTF,
Chrome JSON and Nsight Systems traces.

This package has the command line, the collector and the server. It uses the
MPI and CUDA that the recorded program brings.")

    set(CPACK_DEBIAN_GUI_PACKAGE_NAME warpline-gui)
    set(CPACK_DEBIAN_GUI_PACKAGE_SUGGESTS qt6-wayland)
    set(CPACK_DEBIAN_GUI_DESCRIPTION "\
Warpline shows host threads, CUDA streams and MPI ranks on one timeline.

This package has the window. It also draws the pictures of \"warpline render\"
and the pages of \"warpline analyze\", which need no display.")
endif()
