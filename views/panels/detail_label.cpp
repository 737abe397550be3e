#include "views/panels/detail_label.h"

#include <QKeyEvent>

#include <utility>

namespace warpline {

namespace {

/// A label wraps only between words, and names and paths have none. So it is offered a break after punctuation.
QString breakable(const QString& text)
{
    QString result;
    int unbroken = 0;
    for (const QChar character : text) {
        result += character;
        unbroken = character.isSpace() ? 0 : unbroken + 1;
        if ((unbroken > 12 && QStringView(u"_/<(,").contains(character))
            || (unbroken > 24 && !character.isHighSurrogate())) {
            result += QChar(0x200b);
            unbroken = 0;
        }
    }
    return result;
}

} // namespace

DetailLabel::DetailLabel(const QString& text, const char* role, std::function<void()> action)
    : m_action(std::move(action))
{
    setTextFormat(Qt::PlainText);
    setText(breakable(text));
    setWordWrap(true);
    setAlignment(Qt::AlignLeft | Qt::AlignTop);
    setProperty("role", role);
    setMinimumWidth(1);
    if (m_action) {
        setCursor(Qt::PointingHandCursor);
        setFocusPolicy(Qt::TabFocus);
    }
}

void DetailLabel::mousePressEvent(QMouseEvent* event)
{
    if (m_action && event->button() == Qt::LeftButton)
        m_action();
}

void DetailLabel::keyPressEvent(QKeyEvent* event)
{
    if (m_action && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Space))
        m_action();
    else
        QLabel::keyPressEvent(event);
}

} // namespace warpline
