// Records a program from the window. It is not modal, so a trace can be studied while the next one is recorded.
#pragma once

#include <QDialog>

class QStackedLayout;

namespace warpline {

class RunPage;
class SetupPage;

class LauncherDialog : public QDialog {
    Q_OBJECT

public:
    explicit LauncherDialog(QWidget* parent);

    bool isRunning() const;

    /// Asks whether to end the run. If the user agrees, kills it and calls `then`. Returns at once.
    void askToAbandon(const std::function<void()>& then);

    void reject() override;

signals:
    /// Also after a failure or Stop. The dialog stays, with the summary.
    void recorded(const QString& folder);

private:
    void record();
    void start(bool replace);
    void ask(const QString& question, const QString& detail, const QString& yes, const std::function<void()>& then);

    QStackedLayout* m_pages;
    SetupPage* m_setup;
    RunPage* m_run;
};

} // namespace warpline
