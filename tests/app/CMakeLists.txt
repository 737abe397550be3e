add_subdirectory(gui)
