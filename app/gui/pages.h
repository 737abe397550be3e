// What the window shows in place of a trace, or above it.
#pragma once

#include <QFrame>

#include <functional>

class QLabel;
class QProgressBar;
class QToolButton;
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

/// An error or a notice that stays in sight, and can be copied, until it is dismissed. It blocks nothing.
class Banner : public QFrame {
public:
    /// `name` is that of its label.
    explicit Banner(const char* name);

    /// Its button copies the message, unless there is another `offer`.
    void showError(const QString& message, const QString& offer = {}, std::function<void()> accept = {});

    /// With a button, if `offer` names one.
    void showNotice(const QString& message, const QString& offer = {}, std::function<void()> accept = {});

    bool isOffering(const QString& offer) const;

private:
    void showAs(const char* frameRole, const char* textRole, const QString& message);

    QLabel* m_text;
    QToolButton* m_button;
    std::function<void()> m_accept;
};

} // namespace warpline
