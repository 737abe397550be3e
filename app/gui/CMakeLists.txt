add_library(warpline_window STATIC
    appearance.cpp
    exporter.cpp
    filter_controls.cpp
    launcher/interface_list.cpp
    launcher/launcher_dialog.cpp
    launcher/output_view.cpp
    launcher/record_process.cpp
    launcher/run_form.cpp
    launcher/run_history.cpp
    launcher/run_page.cpp
    launcher/run_request.cpp
    launcher/setup_page.cpp
    launcher/shell_words.cpp
    main_window.cpp
    main_window_menus.cpp
    pages.cpp
    render_command.cpp
    settings.cpp
    workspace.cpp)
set_target_properties(warpline_window PROPERTIES AUTOMOC ON)
target_compile_definitions(warpline_window PRIVATE WARPLINE_GUI_VERSION="${PROJECT_VERSION}")
# Nothing here is hot, and it compiles in half the time.
target_compile_options(warpline_window PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(warpline_window PUBLIC warpline_views warpline_options)

add_executable(warpline-gui main.cpp)
qt_add_resources(warpline-gui icons PREFIX /icons BASE ${PROJECT_SOURCE_DIR}/resources/icons
    FILES ${PROJECT_SOURCE_DIR}/resources/icons/warpline.svg)
target_link_libraries(warpline-gui PRIVATE warpline_window)
install(TARGETS warpline-gui DESTINATION bin)
