#include "app/gui/render_command.h"

#include "app/gui/option_check.h"
#include "app/options/terminal_progress.h"
#include "model/export/table_writer.h"
#include "model/query/trace_files.h"
#include "model/view/view_fit.h"
#include "views/charts/chart.h"
#include "views/export/findings_page.h"
#include "views/export/picture.h"

#include <QGuiApplication>
#include <QLoggingCategory>

#include <clocale>
#include <iostream>

namespace warpline {

void renderChart(const RenderRequest& request)
{
    const Chart& chart = findChart(request.chart);
    refuseToOverwriteTrace(request.trace.path, request.output);
    const SavedView view = viewOf(request.scope);
    const auto panel = std::ranges::find(view.layout.panels, request.chart, &SavedPanel::name);
    withTrace(request.trace, [&](const Trace& trace) {
        const Narrowed part = narrow(trace, view, request.scope);
        ChartOptions options = panel != view.layout.panels.end() ? ChartOptions{panel->options} : ChartOptions{};
        for (const std::string& setting : request.options)
            setCheckedOption(options, setting, chart, part.trace);
        if (const auto misfits = optionMisfits({request.chart, 1, options.values}, part.trace); !misfits.empty())
            std::cerr << "warpline: warning: " << printable(misfitNotice(misfits)) << '\n';
        const auto makeFigure = [&](const Scene& scene, const Scope& scope, const std::stop_token& stop) {
            Figure figure = chart.makeFigure(scene, scope, options, stop);
            if (!figure.warning.empty())
                std::cerr << "warpline: warning: " << printable(figure.warning) << '\n';
            return figure;
        };
        writePicture(request.output,
                     {.trace = part.trace,
                      .scope = part.scope,
                      .title = chart.title,
                      .makeFigure = makeFigure,
                      .theme = {.dark = request.dark},
                      .width = request.width,
                      .height = request.height});
    });
}

void renderFindingsPage(const RenderRequest& request)
{
    refuseToOverwriteTrace(request.trace.path, request.output);
    const SavedView view = viewOf(request.scope);
    withTrace(request.trace, [&](const Trace& trace) {
        const Narrowed part = narrow(trace, view, request.scope);
        const TerminalProgress progress("Analysing");
        writeFindingsPage(request.output, part.trace, part.scope, progress.token());
    });
}

int runRenderCommand(const std::vector<std::string>& arguments, void (*render)(const RenderRequest&))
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
        render(request);
        return 0;
    });
}

} // namespace warpline
