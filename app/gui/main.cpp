// warpline-gui [--align] [PART] [--view FILE] [TRACE...] opens a window for each trace. PART is as partWords() has it.
// warpline-gui [--align] --compare BASE NEW opens the window that compares them.
// warpline-gui --render ARGS writes a picture.
// warpline-gui --findings-page ARGS writes the page of `warpline analyze`.
#include "app/gui/appearance.h"
#include "app/gui/compare/comparison_window.h"
#include "app/gui/main_window.h"
#include "app/gui/render_command.h"
#include "app/options/options.h"
#include "collector/archive/journal_importer.h"
#include "model/remote/address.h"
#include "model/trace/environment.h"

#include <QApplication>
#include <dlfcn.h>

#include <clocale>
#include <iostream>

namespace {

/// Qt aborts if it cannot reach the display, as after an SSH session has ended, and advises a reinstallation.
void explainFailedStart(QtMsgType type, const QMessageLogContext& context, const QString& message)
{
    if (type != QtFatalMsg) {
        std::cerr << qFormatLogMessage(type, context, message).toStdString() << '\n';
        return;
    }
    std::cerr
        << "warpline: Cannot open the display for the window. Check DISPLAY, or log in again with `ssh -X`. "
           "Under Wayland, the tarball needs XWayland. `warpline render` and `warpline stats` work without one.\n";
    std::_Exit(2);
}

/// The tarball brings fonts, since a cluster node may have none. A recorded program must not inherit the variable.
void loadBundledFonts()
{
    const std::filesystem::path configuration = warpline::installationRoot() / "share/warpline/fonts/fonts.conf";
    const auto startFontconfig = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "FcInit"));
    std::error_code unreadable;
    if (!startFontconfig || !exists(configuration, unreadable) || qEnvironmentVariableIsSet("FONTCONFIG_FILE"))
        return;
    qputenv("FONTCONFIG_FILE", configuration.c_str());
    startFontconfig();
    qunsetenv("FONTCONFIG_FILE");
}

} // namespace

int main(int argc, char** argv)
{
    loadBundledFonts();
    std::vector<std::string> arguments(argv + 1, argv + argc);
    if (!arguments.empty() && arguments.front() == "--render")
        return warpline::runRenderCommand({arguments.begin() + 1, arguments.end()});
    if (!arguments.empty() && arguments.front() == "--findings-page")
        return warpline::runRenderCommand({arguments.begin() + 1, arguments.end()}, warpline::renderFindingsPage);

    const bool align = !arguments.empty() && arguments.front() == "--align";
    if (align)
        arguments.erase(arguments.begin());
    const warpline::TracePart part = warpline::takePartWords(arguments);
    QString view;
    if (arguments.size() > 1 && arguments.front() == "--view") {
        view = QString::fromStdString(arguments[1]);
        arguments.erase(arguments.begin(), arguments.begin() + 2);
    }
    warpline::outliveFileSizeLimit();
    warpline::addImporter(warpline::archive::journalImporter);

    // Qt gets no arguments, so that it takes no trace's name for an option of its own.
    int count = 1;
    const QtMessageHandler usualHandler = qInstallMessageHandler(explainFailedStart);
    const QApplication application(count, argv);
    qInstallMessageHandler(usualHandler);
    // Qt adopts the user's locale, but the model's figures must not depend on it.
    std::setlocale(LC_NUMERIC, "C");
    QApplication::setApplicationName("Warpline");
    QApplication::setWindowIcon(QIcon(":/icons/warpline.svg"));
    QApplication::setStyle("Fusion");

    if (arguments.size() == 3 && arguments.front() == "--compare") {
        warpline::applyChosenTheme();
        const auto request = [align](const std::string& path) {
            return warpline::TraceRequest{{warpline::remote::lastingName(path)}, align};
        };
        warpline::ComparisonWindow window({request(arguments[1]), request(arguments[2])});
        window.show();
        return QApplication::exec();
    }

    std::vector<std::unique_ptr<warpline::MainWindow>> windows;
    for (std::size_t i = 0; i < std::max<std::size_t>(arguments.size(), 1); ++i) {
        windows.push_back(std::make_unique<warpline::MainWindow>());
        if (i < arguments.size())
            windows.back()->openRequest({{arguments[i]}, align, part}, view);
        windows.back()->show();
    }
    return QApplication::exec();
}
