// Takes a workspace's view out and puts one in, and keeps it on disk soon after each change.
#pragma once

#include "model/view/kept_view.h"
#include "views/core/job.h"

namespace warpline {

class Workspace;

SavedView captureView(Workspace& workspace);

/// Returns a notice of what did not fit, if anything. Throws Error, and then has changed nothing.
QString applyView(Workspace& workspace, const SavedView& view);

class ViewKeeper : public QObject {
    Q_OBJECT

public:
    /// The workspace must outlive it.
    ViewKeeper(Workspace& workspace, KeptView kept);

    const KeptView& kept() const { return m_kept; }

    /// Returns once all changes are on disk, or it has complained.
    void flush();

signals:
    void complained(const QString& message);

private:
    void keepInBackground();
    void finish(const SavedView& view, const std::string& complaint, bool done);

    Workspace& m_workspace;
    KeptView m_kept; ///< The job's, while that runs.
    std::optional<SavedView> m_onDisk;
    std::string m_lastComplaint;
    QTimer m_delay;
    std::unique_ptr<Job> m_job;
};

} // namespace warpline
