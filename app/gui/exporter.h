// Takes pictures and tables out of the window: asks for a file, then writes it in the background.
#pragma once

#include "model/report/report.h"
#include "views/charts/chart.h"
#include "views/export/picture.h"

namespace warpline {

/// Each export shows the range and the filter that hold when it is asked for, and outlives the trace's workspace.
class Exporter : public QObject {
    Q_OBJECT

public:
    explicit Exporter(QWidget* window);

    /// Where the trace on show lies. No export replaces one of its files.
    void setTracePaths(const std::vector<std::filesystem::path>& paths) { m_tracePaths = paths; }

    void savePicture(const ViewState& state, const Chart& chart, const Panel& panel);
    void copyPicture(const ViewState& state, const Chart& chart, const Panel& panel);
    void saveReport(const ViewState& state, const Report& report);
    void saveTable(const ViewState& state, const Chart& chart, const Panel& panel);
    void saveList(const ViewState& state, std::string_view name,
                  const std::function<void(std::ostream&, const Definitions&)>& write);
    void saveFindingsPage(const ViewState& state);
    void saveTrace(const ViewState& state);

signals:
    void finished(const QString& message);
    void failed(const warpline::Failure& failure);

private:
    using Writer = std::function<void(const std::filesystem::path&, const std::stop_token&)>;

    /// Calls `chosen` with the file, unless the user cancels.
    void chooseFile(const ViewState& state, std::string_view what, const QStringList& types,
                    const std::function<void(const QString&)>& chosen);

    /// `types` are a file dialog's filters, each with one extension: "PNG image (*.png)".
    void save(const ViewState& state, std::string_view what, const QStringList& types, const Writer& write);

    /// A job with a progress dialog, which shows if the job is slow. Delete the job's parent when it is done.
    Job* createJob();

    QWidget* m_window;
    std::vector<std::filesystem::path> m_tracePaths;
};

/// The trace's title as a file name. It has no dot, so that the chosen type supplies the extension.
QString fileStemOf(const Definitions& definitions);

/// Returns at once. Calls `chosen` with the file, unless the user cancels. `types` are as for Exporter::save().
void chooseExportFile(QWidget* window, const QString& name, const QStringList& types,
                      const std::function<void(const QString&)>& chosen);

} // namespace warpline
