#include "app/gui/launcher/recorder_query.h"

#include "app/gui/launcher/run_request.h"
#include "views/core/text.h"

#include <QJsonDocument>

namespace warpline {

RecorderQuery::RecorderQuery(const QString& option, QObject* parent)
    : QObject(parent)
{
    connect(&m_process, &QProcess::finished, this, [this] {
        emit answered(QJsonDocument::fromJson(m_process.readAllStandardOutput()).array(),
                      displayText(m_process.readAllStandardError().trimmed().toStdString()));
    });
    // Queued, since start() may fail before anybody listens.
    connect(
        &m_process, &QProcess::errorOccurred, this,
        [this](QProcess::ProcessError error) {
            if (error == QProcess::FailedToStart)
                emit answered({}, "Cannot run " + recorderPath() + ": " + m_process.errorString());
        },
        Qt::QueuedConnection);
    m_process.start(recorderPath(), {"record", option, "--format", "json"});
}

RecorderQuery::~RecorderQuery()
{
    m_process.disconnect(this);
    m_process.kill();
    m_process.waitForFinished(1000);
}

} // namespace warpline
