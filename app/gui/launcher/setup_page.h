// The launcher dialog before a run: earlier runs, the form, and the command that it comes to.
#pragma once

#include "app/gui/launcher/run_request.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QPlainTextEdit;
class QPushButton;

namespace warpline {

class RunForm;

class SetupPage : public QWidget {
    Q_OBJECT

public:
    /// Filled in as for the latest run.
    SetupPage();

    const RunRequest& request() const;

signals:
    void recordRequested();
    void closeRequested();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void listEarlierRuns();
    void pickEarlierRun(int index);
    void showRequest();

    QList<RunRequest> m_runs;
    QComboBox* m_history;
    RunForm* m_form;
    QPlainTextEdit* m_command;
    QPushButton* m_copy;
    QLabel* m_problem;
    QPushButton* m_record;
};

} // namespace warpline
