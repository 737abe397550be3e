#include "app/gui/launcher/launcher_dialog.h"

#include "app/gui/launcher/run_history.h"
#include "app/gui/launcher/run_page.h"
#include "app/gui/launcher/setup_page.h"

#include <QMessageBox>
#include <QPushButton>
#include <QScreen>
#include <QStackedLayout>

namespace warpline {

LauncherDialog::LauncherDialog(QWidget* parent)
    : QDialog(parent)
    , m_pages(new QStackedLayout)
    , m_setup(new SetupPage)
    , m_run(new RunPage)
{
    setWindowTitle("Record a Program");
    const int line = fontMetrics().height();
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(line, line * 3 / 4, line, line * 3 / 4);
    layout->addLayout(m_pages);
    m_pages->addWidget(m_setup);
    m_pages->addWidget(m_run);
    resize(QSize(76 * line, 43 * line).boundedTo(screen()->availableSize() * 0.92));

    connect(m_setup, &SetupPage::recordRequested, this, &LauncherDialog::record);
    connect(m_setup, &SetupPage::closeRequested, this, &LauncherDialog::reject);
    connect(m_run, &RunPage::repeatRequested, this, &LauncherDialog::record);
    connect(m_run, &RunPage::closeRequested, this, &LauncherDialog::reject);
    connect(m_run, &RunPage::setupRequested, this, [this] { m_pages->setCurrentWidget(m_setup); });
    connect(m_run, &RunPage::recorded, this, &LauncherDialog::recorded);
}

bool LauncherDialog::isRunning() const
{
    return m_run->isRunning();
}

void LauncherDialog::askToAbandon(const std::function<void()>& then)
{
    ask("The program is still running. Kill it?", "What has been recorded so far stays in the trace's folder.",
        "&Kill and Close", [this, then] {
            m_run->abandon();
            then();
        });
}

void LauncherDialog::reject()
{
    if (isRunning())
        return askToAbandon([this] { reject(); });
    QDialog::reject();
    m_pages->setCurrentWidget(m_setup);
}

void LauncherDialog::record()
{
    const QString folder = m_setup->request().outputFolder();
    if (!m_setup->request().problem().isEmpty())
        m_pages->setCurrentWidget(m_setup);
    else if (recordingTime(folder).isValid())
        ask("Replace the recording in " + folder + '?', "It cannot be brought back.", "&Replace",
            [this] { start(true); });
    else
        start(false);
}

void LauncherDialog::start(bool replace)
{
    rememberRun(m_setup->request());
    m_pages->setCurrentWidget(m_run);
    m_run->start(m_setup->request(), replace);
}

void LauncherDialog::ask(const QString& question, const QString& detail, const QString& yes,
                         const std::function<void()>& then)
{
    // Quit asks the dialog and the window to close in one go.
    for (const QMessageBox* open : findChildren<QMessageBox*>()) {
        if (open->isVisible())
            return;
    }
    auto* box = new QMessageBox(QMessageBox::NoIcon, windowTitle(), {}, QMessageBox::NoButton, this);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    box->setText(question);
    box->setInformativeText(detail);
    box->setDefaultButton(box->addButton("Cancel", QMessageBox::RejectRole));
    const QPushButton* agree = box->addButton(yes, QMessageBox::DestructiveRole);
    // Queued, so that the box is gone by then.
    connect(agree, &QPushButton::clicked, this, then, Qt::QueuedConnection);
    box->open();
}

} // namespace warpline
