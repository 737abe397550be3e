#include "app/gui/launcher/setup_page.h"

#include "app/gui/appearance.h"
#include "app/gui/launcher/recorder_query.h"
#include "app/gui/launcher/run_form.h"
#include "app/gui/launcher/run_history.h"
#include "app/gui/launcher/shell_words.h"
#include "views/core/text.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScrollArea>

namespace warpline {

SetupPage::SetupPage()
    : m_history(new QComboBox)
    , m_form(new RunForm)
    , m_command(new QPlainTextEdit)
    , m_copy(new QPushButton)
    , m_problem(plainLabel({}, "warning"))
    , m_record(roleButton("&Record", "primary"))
{
    m_history->setObjectName("history");
    m_history->setAccessibleName("Earlier runs");
    m_history->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_history->setMinimumContentsLength(40);
    auto* top = new QHBoxLayout;
    top->addWidget(plainLabel("What to run", "heading"), 1);
    top->addWidget(m_history, 2);

    // The form scrolls only where the screen is too small for it.
    auto* scroller = new QScrollArea;
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setWidgetResizable(true);
    scroller->setWidget(m_form);

    m_command->setObjectName("command");
    m_command->setReadOnly(true);
    m_command->setTabChangesFocus(true);
    m_command->setFont(fixedWidthFont());
    m_command->setPlaceholderText("The same as a shell command");
    m_command->setFixedHeight(3 * m_command->fontMetrics().lineSpacing() + 12);
    m_copy->setAutoDefault(false);
    auto* command = new QHBoxLayout;
    command->addWidget(m_command, 1);
    command->addWidget(m_copy, 0, Qt::AlignTop);

    m_problem->setObjectName("problem");
    QPushButton* close = roleButton("Close", "secondary");
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(m_problem, 1);
    buttons->addWidget(close);
    buttons->addWidget(m_record);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(top);
    layout->addWidget(scroller, 1);
    layout->addWidget(plainLabel("Command", "heading"));
    layout->addLayout(command);
    layout->addSpacing(fontMetrics().height() / 3);
    layout->addLayout(buttons);

    connect(m_form, &RunForm::changed, this, &SetupPage::showRequest);
    connect(m_history, &QComboBox::activated, this, &SetupPage::pickEarlierRun);
    connect(m_copy, &QPushButton::clicked, this, [this] {
        QApplication::clipboard()->setText(m_command->toPlainText());
        m_copy->setText("Copied");
    });
    connect(close, &QPushButton::clicked, this, &SetupPage::closeRequested);
    connect(m_record, &QPushButton::clicked, this, &SetupPage::recordRequested);
    connect(new RecorderQuery("--list", this), &RecorderQuery::answered, this,
            [this](const QJsonArray& rows, const QString& complaint) {
                m_form->setOffers(readInterfaceOffers(rows), complaint);
            });
    m_form->setRequest(earlierRuns().value(0));
}

const RunRequest& SetupPage::request() const
{
    return m_form->request();
}

void SetupPage::showEvent(QShowEvent*)
{
    listEarlierRuns();
    // The default name of the trace may have been taken since.
    m_form->setRequest(request());
    m_record->setDefault(true);
    m_form->setFocus();
}

void SetupPage::listEarlierRuns()
{
    m_runs = earlierRuns();
    m_history->clear();
    m_history->setPlaceholderText(m_runs.isEmpty() ? "No earlier runs" : "Earlier runs");
    m_history->setEnabled(!m_runs.isEmpty());
    for (RunRequest run : m_runs) {
        const QString whole = run.shellCommand(false);
        run.program = QFileInfo(run.program).fileName();
        m_history->addItem(displayText((shellJoined(run.commandWords()) + "  —  " + run.folder).toStdString()));
        m_history->setItemData(m_history->count() - 1, plainToolTip({whole}), Qt::ToolTipRole);
    }
    m_history->insertSeparator(m_history->count());
    m_history->addItem("Clear the List");
    m_history->setCurrentIndex(-1);
}

void SetupPage::pickEarlierRun(int index)
{
    if (index < m_runs.size()) {
        m_form->setRequest(m_runs.at(index));
    } else {
        forgetRuns();
        listEarlierRuns();
    }
}

void SetupPage::showRequest()
{
    const QString problem = request().problem();
    const bool blank = request().program.isEmpty();
    m_problem->setText(blank ? QString() : problem);
    m_record->setEnabled(problem.isEmpty());
    m_command->setPlainText(problem.isEmpty() ? request().shellCommand(false) : QString());
    m_copy->setText("&Copy");
    m_copy->setEnabled(problem.isEmpty());
    m_history->setCurrentIndex(static_cast<int>(m_runs.indexOf(request())));
}

} // namespace warpline
