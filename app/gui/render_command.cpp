#include "app/gui/render_command.h"

#include "model/query/trace_files.h"
#include "views/charts/chart.h"
#include "views/export/picture.h"

#include <QGuiApplication>
#include <QLoggingCategory>

#include <clocale>

namespace warpline {

void renderChart(const RenderRequest& request)
{
    const Chart& chart = findChart(request.chart);
    refuseToOverwriteTrace(request.trace, request.output);
    withTrace(request.trace, [&](const Trace& trace) {
        writePicture(request.output,
                     {.trace = trace,
                      .scope = resolveScope(request.scope, trace.definitions()),
                      .title = chart.title,
                      .makeFigure = chart.figureWith({}),
                      .theme = {.dark = request.dark},
                      .width = request.width,
                      .height = request.height});
    });
}

int runRenderCommand(const std::vector<std::string>& arguments)
{
    return runCommand([&] {
        const RenderRequest request = parseRenderArguments(arguments);
        // The desktop's display, theme and scale have no say in a picture.
        qputenv("QT_QPA_PLATFORM", "offscreen");
        for (const char* name : {"QT_QPA_PLATFORMTHEME", "QT_SCALE_FACTOR", "QT_SCREEN_SCALE_FACTORS", "QT_FONT_DPI"})
            qunsetenv(name);
        // In a batch job, Qt warns of the locale and of a missing runtime folder, and neither matters here.
        QLoggingCategory::setFilterRules("*.warning=false");
        int count = 1;
        std::string name = "warpline-gui";
        std::array<char*, 2> values{name.data(), nullptr};
        const QGuiApplication application(count, values.data());
        std::setlocale(LC_NUMERIC, "C");
        renderChart(request);
        return 0;
    });
}

} // namespace warpline
