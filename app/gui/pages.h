// What the window shows in place of a trace.
#pragma once

#include <QWidget>

class QLabel;
class QProgressBar;
class QVBoxLayout;

namespace warpline {

/// "run-7 — /scratch/ada": the folder's name says more than "traces.otf2" does.
QString recentTraceLabel(const QString& path);

class StartPage : public QWidget {
    Q_OBJECT

public:
    StartPage();

    void listRecentTraces();

signals:
    void dialogRequested();
    void launcherRequested();
    void traceChosen(const QString& path);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QVBoxLayout* m_column;
    QWidget* m_recent = nullptr;
};

class LoadingPage : public QWidget {
    Q_OBJECT

public:
    LoadingPage();

    void begin(const QString& path);

    /// From 0 to 1.
    void setProgress(double share);

signals:
    void cancelled();

private:
    QLabel* m_path;
    QProgressBar* m_bar;
};

} // namespace warpline
