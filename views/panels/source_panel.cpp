#include "views/panels/source_panel.h"

#include "views/core/text.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QFileDialog>
#include <QFileInfo>
#include <QGuiApplication>
#include <QLabel>
#include <QMenu>
#include <QPushButton>

#include <algorithm>
#include <utility>

namespace warpline {

namespace {

QLabel* sourceRemarkLabel()
{
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setProperty("role", "muted");
    label->setWordWrap(true);
    label->setMinimumSize(1, 1);
    return label;
}

/// A label wraps only between words, so a path is offered a break after each folder.
QString withPathBreaks(QString text)
{
    return text.replace(u'/', QStringLiteral("/\u200b"));
}

} // namespace

SourcePanel::SourcePanel(ViewState& state)
    : Panel(state)
    , m_remark(sourceRemarkLabel())
    , m_view(new SourceView(state))
    , m_emptyPage(new QWidget)
    , m_reason(sourceRemarkLabel())
    , m_locate(new QPushButton("Locate the File…"))
{
    const int line = scene().line();
    m_remark->setContentsMargins(line * 2 / 3, line / 4, line / 2, line / 4);
    m_reason->setAlignment(Qt::AlignCenter);
    auto* page = new QVBoxLayout(m_emptyPage);
    page->addStretch();
    page->addWidget(m_reason);
    page->addWidget(m_locate, 0, Qt::AlignHCenter);
    page->addStretch();
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_remark);
    layout->addWidget(m_view, 1);
    layout->addWidget(m_emptyPage, 1);

    connect(m_locate, &QPushButton::clicked, this, &SourcePanel::locate);
    connect(&m_job, &Job::failed, &state, &ViewState::failed);
    connect(&state, &ViewState::selectionChanged, this, &SourcePanel::follow);
    explain({}, false);
}

QSize SourcePanel::sizeHint() const
{
    return {30 * scene().line(), 14 * scene().line()};
}

void SourcePanel::showEvent(QShowEvent*)
{
    // The file may have come or changed meanwhile.
    m_named.clear();
    follow();
}

void SourcePanel::follow()
{
    const Selection& selection = state().selection();
    if (!isVisible() || (selection.call && !selection.details))
        return;
    const Definitions& definitions = state().definitions();
    const auto found = selection.details ? functionWithSource(definitions, *selection.details) : std::nullopt;
    const QString selected = selection.call ? functionLabel(definitions[selection.call->function]) : QString();
    if (!found) {
        m_job.cancel();
        m_named.clear();
        m_fallback.clear();
        setNote({});
        if (std::ranges::none_of(definitions.functions, namesSourceFile))
            explain("This trace names no source files", false);
        else if (selection.call)
            explain("The trace names no source file for " + selected + " or its callers", false);
        else
            explain("Select a call or a kernel to see its source", false);
        return;
    }
    const Function& function = definitions[*found];
    const QString relation = selection.details->launch ? "was launched in " : "was called in ";
    m_fallback = *found == selection.call->function
        ? QString()
        : selected + " names no source. It " + relation + functionLabel(function) + ".";
    m_line = function.line;
    const QString named = QString::fromStdString(function.file);
    if (std::exchange(m_named, named) != named || m_view->file().lines.isEmpty())
        read();
    else if (!m_job.isBusy())
        present();
}

void SourcePanel::read()
{
    m_job.start([named = m_named, folders = rememberedSourceFolders(), trace = m_tracePath](
                    const std::stop_token& stop) { return readSourceFile(named, folders, trace, stop); },
                [this](SourceFile file) {
                    m_view->setFile(std::move(file));
                    present();
                });
}

void SourcePanel::present()
{
    const SourceFile& file = m_view->file();
    const QString name = (file.path.isEmpty() ? m_named : file.path).section(u'/', -1);
    setNote(displayText(name.toStdString()) + (m_line > 0 ? ":" + QString::number(m_line) : QString()));
    if (file.lines.isEmpty()) {
        explain(withPathBreaks(file.problem), true);
        return;
    }
    QStringList remarks{m_fallback};
    if (file.guessed)
        remarks << "Found beside the trace: " + withPathBreaks(displayText(file.path.toStdString(), 400)) + ".";
    if (m_line > file.lines.size())
        remarks << QString("The file has no line %1, so it is not the one that was compiled.").arg(m_line);
    remarks.removeAll(QString());
    m_remark->setText(remarks.join(u' '));
    m_remark->setVisible(!remarks.isEmpty());
    m_emptyPage->hide();
    m_view->show();
    layout()->activate();
    m_view->markLine(m_line);
}

void SourcePanel::explain(const QString& reason, bool offerToLocate)
{
    m_remark->setText(m_fallback);
    m_remark->setVisible(!m_fallback.isEmpty());
    m_view->hide();
    m_reason->setText(reason);
    m_locate->setVisible(offerToLocate);
    m_emptyPage->show();
}

void SourcePanel::locate()
{
    const QString name = displayText(m_named.section(u'/', -1).toStdString(), 100);
    auto* dialog = new QFileDialog(this, "Locate " + name, QFileInfo(m_tracePath).path());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, [this, named = m_named](const QString& found) {
        rememberSourceFile(named, found);
        m_named.clear();
        follow();
    });
    dialog->open();
}

void SourcePanel::addActionsAt(QMenu& menu, QPoint)
{
    if (m_view->isVisible()) {
        menu.addAction("Copy Lines\tCtrl+C", m_view, &SourceView::copyLines);
        menu.addAction("Copy Path", this, [this] { QGuiApplication::clipboard()->setText(m_view->file().path); });
    }
    menu.addAction("Locate the File…", this, &SourcePanel::locate)->setEnabled(!m_named.isEmpty());
    QAction* forget = menu.addAction("Forget Located Folders", this, [this] {
        forgetSourceFolders();
        m_named.clear();
        follow();
    });
    forget->setEnabled(!rememberedSourceFolders().isEmpty());
}

} // namespace warpline
