#include "app/gui/pages.h"

#include "app/gui/appearance.h"
#include "app/gui/settings.h"
#include "app/options/options.h"
#include "model/remote/address.h"
#include "views/core/text.h"

#include <QApplication>
#include <QBoxLayout>
#include <QDir>
#include <QFileInfo>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>

namespace warpline {

namespace {

int pageColumnWidth(const QWidget& page)
{
    return 38 * page.fontMetrics().height();
}

/// A column in the middle of `page`, a little above its centre.
QVBoxLayout* centredColumn(QWidget& page)
{
    auto* content = new QWidget;
    content->setFixedWidth(pageColumnWidth(page));
    auto* outer = new QVBoxLayout(&page);
    outer->addStretch(2);
    outer->addWidget(content, 0, Qt::AlignHCenter);
    outer->addStretch(3);
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins({});
    column->setSpacing(page.fontMetrics().height() * 2 / 3);
    return column;
}

QPushButton* pageButton(const QString& text, const char* role)
{
    return roleButton(withoutMnemonics(text), role);
}

} // namespace

QString recentTraceLabel(const QString& path)
{
    if (const auto address = remote::addressOf(path.toStdString())) {
        const QString inner = recentTraceLabel("/" + QDir::cleanPath(QString::fromStdString(address->path)));
        return inner.section("  —  ", 0, 0) + "  —  " + displayText(path.toStdString());
    }
    QFileInfo file(path);
    if (file.fileName() == "traces.otf2")
        file = QFileInfo(file.path());
    return displayText((file.fileName() + "  —  " + file.path()).toStdString());
}

StartPage::StartPage()
    : m_column(centredColumn(*this))
{
    const int line = fontMetrics().height();
    auto* logo = new QLabel;
    logo->setPixmap(QApplication::windowIcon().pixmap(QSize(3 * line, 3 * line), devicePixelRatioF()));
    QLabel* name = plainLabel("Warpline", "heading");
    name->setStyleSheet(QString("font-size: %1px").arg(2 * line));
    auto* title = new QHBoxLayout;
    title->addWidget(logo);
    title->addWidget(name, 1);
    m_column->addLayout(title);
    m_column->addWidget(plainLabel("See where the time of an MPI and GPU program goes.", "value"));

    auto* buttons = new QHBoxLayout;
    QPushButton* open = pageButton("Open a Trace…", "primary");
    connect(open, &QPushButton::clicked, this, &StartPage::dialogRequested);
    buttons->addWidget(open);
    QPushButton* record = pageButton("Record a Program…", "secondary");
    connect(record, &QPushButton::clicked, this, &StartPage::launcherRequested);
    buttons->addWidget(record);
    if (const QString path = QString::fromStdString(exampleTrace().string()); QFileInfo::exists(path)) {
        QPushButton* example = pageButton("Open the Example", "secondary");
        connect(example, &QPushButton::clicked, this, [this, path] { emit traceChosen(path); });
        buttons->addWidget(example);
    }
    buttons->addStretch();
    m_column->addLayout(buttons);
    QLabel* hint = plainLabel("Or drop a trace on this window: a file, a folder, or one file for each rank.\n"
                              "Warpline reads OTF2, PyTorch and other Chrome JSON, Nsight Systems and VampirTrace.",
                              "muted");
    hint->setWordWrap(true);
    m_column->addWidget(hint);
}

void StartPage::showEvent(QShowEvent*)
{
    listRecentTraces();
}

void StartPage::listRecentTraces()
{
    delete m_recent;
    m_recent = new QWidget;
    auto* list = new QVBoxLayout(m_recent);
    list->setContentsMargins(0, fontMetrics().height(), 0, 0);
    list->setSpacing(2);
    const QStringList paths = Settings().recentTraces();
    if (!paths.isEmpty())
        list->addWidget(plainLabel("Recent", "heading"));
    for (const QString& path : paths) {
        const int room = pageColumnWidth(*this) - 2 * fontMetrics().height();
        QPushButton* button
            = pageButton(fontMetrics().elidedText(recentTraceLabel(path), Qt::ElideRight, room), "recent");
        button->setToolTip(plainToolTip({path}));
        connect(button, &QPushButton::clicked, this, [this, path] { emit traceChosen(path); });
        list->addWidget(button);
    }
    m_column->addWidget(m_recent);
}

LoadingPage::LoadingPage()
    : m_path(plainLabel({}, "heading"))
    , m_bar(new QProgressBar)
{
    QVBoxLayout* column = centredColumn(*this);
    column->addWidget(m_path);
    column->addWidget(m_bar);
    column->addWidget(plainLabel("The first opening builds an index, which makes later ones quick.", "muted"));
    QPushButton* cancel = pageButton("Cancel", "secondary");
    connect(cancel, &QPushButton::clicked, this, &LoadingPage::cancelled);
    cancel->setShortcut(Qt::Key_Escape);
    column->addWidget(cancel, 0, Qt::AlignLeft);
    setFocusProxy(cancel);
}

void LoadingPage::begin(const QString& path)
{
    const QString text = "Opening " + recentTraceLabel(path);
    m_path->setText(m_path->fontMetrics().elidedText(text, Qt::ElideRight, pageColumnWidth(*this)));
    setProgress(0);
}

void LoadingPage::setProgress(double share)
{
    m_bar->setValue(qRound(100 * share));
}

} // namespace warpline
