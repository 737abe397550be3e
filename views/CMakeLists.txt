add_library(warpline_views STATIC
    core/job.cpp
    core/legend.cpp
    core/panel.cpp
    core/ruler.cpp
    core/text.cpp
    core/theme.cpp
    core/time_axis.cpp
    core/view_state.cpp

    timeline/boxes.cpp
    timeline/call_labels.cpp
    timeline/frame.cpp
    timeline/frame_painter.cpp
    timeline/lines.cpp
    timeline/picking.cpp
    timeline/row_labels.cpp
    timeline/row_layout.cpp
    timeline/timeline_input.cpp
    timeline/timeline_overlay.cpp
    timeline/timeline_panel.cpp

    tables/table.cpp
    tables/table_model.cpp
    tables/table_panel.cpp
    charts/chart.cpp
    charts/functions.cpp
    charts/kernels.cpp
    charts/overview.cpp
    charts/timeline.cpp

    export/picture.cpp
    panels/description.cpp
    panels/problem_panel.cpp
    panels/selection_panel.cpp)
set_target_properties(warpline_views PROPERTIES AUTOMOC ON)
target_link_libraries(warpline_views PUBLIC warpline_model Qt6::Widgets PRIVATE Qt6::Svg)
