#include "app/gui/launcher/run_page.h"

#include "app/gui/appearance.h"
#include "app/gui/launcher/output_view.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QLabel>
#include <QPushButton>

namespace warpline {

QDateTime recordingTime(const QString& folder)
{
    // Journals alone are what a killed recorder leaves. They open too.
    return std::max(QFileInfo(folder + "/traces.otf2").lastModified(), QFileInfo(folder + "/journals").lastModified());
}

RunPage::RunPage()
    : m_headline(messageLabel("headline", "heading"))
    , m_clock(plainLabel({}, "muted"))
    , m_detail(messageLabel("run-detail", "muted"))
    , m_output(new OutputView)
    , m_back(roleButton("&Back", "secondary"))
    , m_again(roleButton("Record &Again", "secondary"))
    , m_stop(roleButton({}, "secondary"))
    , m_done(roleButton({}, "primary"))
{
    m_headline->setStyleSheet(QString("font-size: %1px; font-weight: 600").arg(fontMetrics().height() * 9 / 8));
    m_output->setObjectName("live-output");
    m_output->setFont(fixedWidthFont());

    auto* top = new QHBoxLayout;
    top->addWidget(m_headline, 1);
    top->addWidget(m_clock);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(m_back);
    buttons->addStretch();
    for (QPushButton* button : {m_again, m_stop, m_done})
        buttons->addWidget(button);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(top);
    layout->addWidget(m_detail);
    layout->addWidget(m_output, 1);
    layout->addSpacing(fontMetrics().height() / 3);
    layout->addLayout(buttons);

    connect(m_back, &QPushButton::clicked, this, &RunPage::setupRequested);
    connect(m_again, &QPushButton::clicked, this, &RunPage::repeatRequested);
    connect(m_done, &QPushButton::clicked, this, &RunPage::closeRequested);
    connect(m_stop, &QPushButton::clicked, this, [this] {
        m_process.stop();
        showProgress();
    });
    connect(&m_ticker, &QTimer::timeout, this, &RunPage::showProgress);
    connect(&m_process, &RecordProcess::printed, m_output, &OutputView::receive);
    connect(&m_process, &RecordProcess::ended, this, &RunPage::showEnd);
}

void RunPage::start(const RunRequest& request, bool replace)
{
    m_folder = request.outputFolder();
    m_earlierRecording = recordingTime(m_folder);
    m_detail->setText("The trace goes to " + m_folder);
    m_output->reset();
    m_output->receive(("$ " + request.shellCommand(replace) + "\n\n").toLocal8Bit());
    m_output->flush();
    m_output->setFocus();
    m_done->setDefault(true);
    showButtons(true);
    m_elapsed.start();
    m_ticker.start(250);
    m_process.start(request, replace);
    showProgress();
}

void RunPage::abandon()
{
    m_ticker.stop();
    m_process.abandon();
}

void RunPage::showProgress()
{
    if (!isRunning())
        return;
    constexpr std::array headlines{"Recording…", "Interrupted. Waiting for the program to end…",
                                   "Killed. Writing the trace…"};
    constexpr std::array nextSteps{"&Stop", "&Kill", "&Give Up"};
    const int stage = std::min(m_process.stops(), 2);
    showHeadline(headlines.at(stage), "heading");
    m_stop->setText(nextSteps.at(stage));
    const qint64 seconds = m_elapsed.elapsed() / 1000;
    m_clock->setText(QString("%1:%2").arg(seconds / 60).arg(seconds % 60, 2, 10, QChar('0')));
}

void RunPage::showEnd(const QString& failure)
{
    m_ticker.stop();
    m_output->flush();
    m_output->moveCursor(QTextCursor::End);

    // A recorder that gave up before it replaced a recording leaves the old one, which is not this run's.
    const QDateTime written = recordingTime(m_folder);
    const bool hasTrace = written.isValid() && written != m_earlierRecording;
    if (m_process.stops() > 0)
        showHeadline("The run was stopped.", "heading");
    else
        showHeadline(failure.isEmpty() ? "The run has finished." : failure, failure.isEmpty() ? "heading" : "warning");
    m_detail->setText(hasTrace ? "The trace is in " + m_folder : "No trace was written.");
    m_done->setText(hasTrace ? "Show the &Trace" : "Close");
    showButtons(false);
    m_done->setFocus();
    if (hasTrace)
        emit recorded(m_folder);
}

void RunPage::showHeadline(const QString& text, const char* role)
{
    m_headline->setText(text);
    changeRole(*m_headline, role);
}

void RunPage::showButtons(bool running)
{
    m_stop->setVisible(running);
    for (QPushButton* button : {m_back, m_again, m_done}) {
        button->setVisible(!running);
        // Return would reach the default button even while it is hidden.
        button->setEnabled(!running);
    }
}

} // namespace warpline
