// The launcher dialog during and after a run: its state, its output, and what can be done next.
#pragma once

#include "app/gui/launcher/record_process.h"

#include <QDateTime>
#include <QElapsedTimer>
#include <QTimer>
#include <QWidget>

class QLabel;
class QPushButton;

namespace warpline {

class OutputView;

/// When the recording in `folder` was last written. Invalid if there is none.
QDateTime recordingTime(const QString& folder);

class RunPage : public QWidget {
    Q_OBJECT

public:
    RunPage();

    void start(const RunRequest& request, bool replace);
    bool isRunning() const { return m_process.isRunning(); }
    void abandon();

signals:
    void recorded(const QString& folder);
    void setupRequested();
    void repeatRequested();
    void closeRequested();

private:
    void showProgress();
    void showEnd(const QString& failure);
    void showHeadline(const QString& text, const char* role);
    void showButtons(bool running);

    QLabel* m_headline;
    QLabel* m_clock;
    QLabel* m_detail;
    OutputView* m_output;
    QPushButton* m_back;
    QPushButton* m_again;
    QPushButton* m_stop;
    QPushButton* m_done;

    QString m_folder;
    QDateTime m_earlierRecording;
    QElapsedTimer m_elapsed;
    QTimer m_ticker;
    RecordProcess m_process;
};

} // namespace warpline
