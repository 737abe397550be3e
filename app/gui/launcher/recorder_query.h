// Asks `warpline record` for one of its lists, without making the window wait.
#pragma once

#include <QJsonArray>
#include <QProcess>

namespace warpline {

class RecorderQuery : public QObject {
    Q_OBJECT

public:
    /// `option` is --list or --list-counters.
    RecorderQuery(const QString& option, QObject* parent);
    ~RecorderQuery() override;

signals:
    /// `complaint` says why, if there are no rows.
    void answered(const QJsonArray& rows, const QString& complaint);

private:
    QProcess m_process;
};

} // namespace warpline
