#include "app/gui/exporter.h"

#include "app/gui/settings.h"
#include "model/export/convert/convert.h"
#include "model/export/output_file.h"
#include "model/export/table_writer.h"
#include "model/query/trace_files.h"
#include "views/core/text.h"
#include "views/export/findings_page.h"

#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QMessageBox>
#include <QProgressDialog>
#include <QRegularExpression>

namespace warpline {

namespace {

PictureRequest pictureOf(const ViewState& state, const Chart& chart, const Panel& panel)
{
    return {.trace = state.trace(),
            .scope = state.scope(),
            .title = chart.title,
            .makeFigure = chart.figureWith(panel.options()),
            .theme = state.scene().theme,
            .width = std::max(panel.width(), 900),
            .scale = 2};
}

QString extensionOf(const QString& type)
{
    return type.section("*.", 1).chopped(1);
}

} // namespace

Exporter::Exporter(QWidget* window)
    : QObject(window)
    , m_window(window)
{
}

void Exporter::savePicture(const ViewState& state, const Chart& chart, const Panel& panel)
{
    save(state, chart.name, {"PNG image (*.png)", "SVG drawing (*.svg)", "PDF document (*.pdf)"},
         [request = pictureOf(state, chart, panel)](const std::filesystem::path& path, const std::stop_token& stop) {
             writePicture(path, request, stop);
         });
}

void Exporter::copyPicture(const ViewState& state, const Chart& chart, const Panel& panel)
{
    Job* job = createJob();
    job->start([request
                = pictureOf(state, chart, panel)](const std::stop_token& stop) { return renderPicture(request, stop); },
               [this, job](const QImage& image) {
                   job->parent()->deleteLater();
                   QGuiApplication::clipboard()->setImage(image);
                   emit finished("Copied the picture");
               });
}

void Exporter::saveReport(const ViewState& state, const Report& report)
{
    save(state, report.name, {"CSV table (*.csv)"},
         [&report, trace = state.trace(), scope = state.scope()](const auto& path, const std::stop_token& stop) {
             writeFile(path,
                       [&](std::ostream& out) { writeReport(out, TableFormat::Csv, report, trace, scope, stop); });
         });
}

void Exporter::saveTable(const ViewState& state, const Chart& chart, const Panel& panel)
{
    if (!chart.writeTable)
        return saveReport(state, findReport(chart.report));
    save(state, chart.name, {"CSV table (*.csv)"},
         [&chart, trace = state.trace(), scope = state.scope(),
          options = panel.options()](const auto& path, const std::stop_token& stop) {
             writeFile(path, [&](std::ostream& out) { chart.writeTable(out, trace, scope, options, stop); });
         });
}

void Exporter::saveList(const ViewState& state, std::string_view name,
                        const std::function<void(std::ostream&, const Definitions&)>& write)
{
    save(state, name, {"CSV table (*.csv)"}, [write, trace = state.trace()](const auto& path, const std::stop_token&) {
        writeFile(path, [&](std::ostream& out) { write(out, trace.definitions()); });
    });
}

void Exporter::saveFindingsPage(const ViewState& state)
{
    save(state, "report", {"Web page (*.html)", "PDF document (*.pdf)"},
         [trace = state.trace(), scope = state.scope()](const auto& path, const std::stop_token& stop) {
             writeFindingsPage(path, trace, scope, stop);
         });
}

void Exporter::saveTrace(const ViewState& state)
{
    QStringList cuts;
    if (state.scope().range != state.definitions().wholeRange())
        cuts << "It holds only the " + durationText(state.scope().range.to - state.scope().range.from)
                + " in view. Click Fit first to save the whole run.";
    const auto showLosses = [this, cuts](const std::vector<std::string>& losses) {
        QStringList lines = cuts;
        for (const std::string& loss : losses)
            lines.push_back(QString::fromStdString(loss));
        if (lines.empty())
            return;
        auto* box = new QMessageBox(QMessageBox::Information, "Export",
                                    "The trace is saved. It differs from the source:", QMessageBox::Ok, m_window);
        box->setAttribute(Qt::WA_DeleteOnClose);
        box->setInformativeText(lines.join("\n\n"));
        box->open();
    };
    const auto convert = [this, showLosses, trace = state.trace(), scope = state.scope(),
                          sources = m_tracePaths](const QString& path) {
        Job* job = createJob();
        job->start(
            [trace, scope, sources, output = path.toStdString()](const std::stop_token& stop) {
                for (const std::filesystem::path& source : sources)
                    checkTraceOutput(source, output);
                return convertTrace(trace, scope, output, stop);
            },
            [this, job, path, showLosses](const std::vector<std::string>& losses) {
                job->parent()->deleteLater();
                emit finished("Saved " + path);
                showLosses(losses);
            });
    };
    chooseFile(state, "part", {"OTF2 (*.otf2)", "Chrome JSON (*.json)", "Compressed Chrome JSON (*.json.gz)"}, convert);
}

void Exporter::save(const ViewState& state, std::string_view what, const QStringList& types, const Writer& write)
{
    chooseFile(state, what, types, [this, write, sources = m_tracePaths](const QString& path) {
        Job* job = createJob();
        job->start(
            [write, path, sources](const std::stop_token& stop) {
                for (const std::filesystem::path& source : sources)
                    refuseToOverwriteTrace(source, path.toStdString());
                write(path.toStdString(), stop);
                return path;
            },
            [this, job](const QString& written) {
                job->parent()->deleteLater();
                emit finished("Saved " + written);
            });
    });
}

void Exporter::chooseFile(const ViewState& state, std::string_view what, const QStringList& types,
                          const std::function<void(const QString&)>& chosen)
{
    chooseExportFile(m_window, fileStemOf(state.definitions()) + "-" + displayText(what), types, chosen);
}

QString fileStemOf(const Definitions& definitions)
{
    return displayText(definitions.title, 60).replace(QRegularExpression("[^\\w-]+"), "-");
}

void chooseExportFile(QWidget* window, const QString& name, const QStringList& types,
                      const std::function<void(const QString&)>& chosen)
{
    auto* dialog = new QFileDialog(window, "Export", Settings().exportFolder());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilters(types);
    dialog->setDefaultSuffix(extensionOf(types.front()));
    dialog->selectFile(name);
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog,
                     [dialog](const QString& type) { dialog->setDefaultSuffix(extensionOf(type)); });
    QObject::connect(dialog, &QFileDialog::fileSelected, window, [chosen](const QString& path) {
        Settings().setExportFolder(QFileInfo(path).path());
        chosen(path);
    });
    dialog->open();
}

Job* Exporter::createJob()
{
    auto* progress = new QProgressDialog("Exporting…", "Cancel", 0, 0, m_window);
    progress->setMinimumDuration(500);
    progress->setValue(0);
    auto* job = new Job(progress);
    auto* ticks = new QTimer(progress);
    connect(ticks, &QTimer::timeout, progress, [progress, job] {
        if (const std::optional<double> share = job->progress()) {
            progress->setMaximum(100);
            progress->setValue(std::min(static_cast<int>(*share * 100), 99)); // At its maximum it would close.
        }
    });
    ticks->start(200);
    connect(progress, &QProgressDialog::canceled, progress, &QObject::deleteLater);
    connect(progress, &QDialog::rejected, progress, &QObject::deleteLater);
    connect(job, &Job::failed, progress, &QObject::deleteLater);
    connect(job, &Job::failed, this, &Exporter::failed);
    return job;
}

} // namespace warpline
