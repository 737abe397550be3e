# Makes the staged installation independent of this machine's libraries.
execute_process(COMMAND_ERROR_IS_FATAL ANY
    COMMAND ${CPACK_WARPLINE_PACKAGING_DIR}/tarball/bundle.sh
        ${CPACK_TEMPORARY_DIRECTORY} "${CPACK_WARPLINE_QT_PLUGINS}" "${CPACK_WARPLINE_NVTX_DIR}")
