#include "app/gui/banner.h"

#include "app/gui/appearance.h"
#include "views/core/text.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QLabel>
#include <QToolButton>

namespace warpline {

Banner::Banner(const char* name)
    : m_text(messageLabel(name, "warning"))
    , m_button(new QToolButton)
{
    // A frame measures its style's margins only once.
    setProperty("role", "banner");
    m_button->setProperty("role", "offer");
    m_button->setCursor(Qt::PointingHandCursor);
    // A copy, since accepting may put up another notice.
    connect(m_button, &QToolButton::clicked, this, [this] { std::invoke(std::function<void()>(m_accept)); });
    auto* dismiss = new QToolButton;
    dismiss->setText("Dismiss");
    dismiss->setProperty("role", "flat");
    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
    auto* layout = new QHBoxLayout(this);
    layout->addWidget(m_text, 1);
    layout->addWidget(m_button);
    layout->addWidget(dismiss);
    hide();
}

void Banner::showError(const QString& message, const QString& offer, std::function<void()> accept)
{
    // A command to run stands on a line of its own, and is then all that is wanted.
    const qsizetype command = message.lastIndexOf(":\n  ");
    const QString copied = command < 0 ? message : message.mid(command + 1).trimmed();
    m_accept = accept ? std::move(accept) : [copied] { QApplication::clipboard()->setText(copied); };
    m_button->setText(!offer.isEmpty() ? offer : command < 0 ? "Copy" : "Copy command");
    m_button->show();
    showAs("banner", "warning", message);
}

void Banner::showNotice(const QString& message, const QString& offer, std::function<void()> accept)
{
    m_accept = std::move(accept);
    m_button->setText(offer);
    m_button->setVisible(!offer.isEmpty());
    showAs("notice", "value", message);
}

bool Banner::isOffering(const QString& offer) const
{
    return isVisible() && m_button->text() == offer;
}

void Banner::showAs(const char* frameRole, const char* textRole, const QString& message)
{
    QStringList lines;
    for (const QString& line : message.split('\n').mid(0, 8))
        lines << displayText(line.toStdString(), 1000);
    m_text->setText(lines.join('\n'));
    changeRole(*this, frameRole);
    changeRole(*m_text, textRole);
    show();
}

} // namespace warpline
