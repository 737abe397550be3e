#include "app/gui/filters/checked_field.h"

#include "app/gui/appearance.h"
#include "views/core/text.h"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>

#include <climits>

namespace warpline {

CheckedField::CheckedField(const QString& name, const QStringList& hints)
    : m_complaint(plainLabel({}, "warning"))
{
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(fontMetrics().height() / 6);
    auto* row = new QHBoxLayout;
    row->setSpacing(fontMetrics().height() / 3);
    column->addLayout(row);
    for (const QString& hint : hints) {
        if (!m_edits.isEmpty())
            row->addWidget(plainLabel("to", "muted"));
        auto* field = new QLineEdit;
        field->setObjectName(m_edits.isEmpty() ? name : name + " to");
        field->setAccessibleName(field->objectName());
        field->setPlaceholderText(hint);
        field->setMaxLength(INT_MAX); // A list of ranks can be longer than Qt's default.
        connect(field, &QLineEdit::textChanged, m_complaint, &QWidget::hide);
        row->addWidget(field);
        m_edits.append(field);
    }
    m_complaint->setObjectName(name + " complaint");
    m_complaint->setWordWrap(true);
    m_complaint->setMinimumWidth(1); // A long word must not widen the dialog.
    column->addWidget(m_complaint);
    m_complaint->hide();
    if (!m_edits.isEmpty()) {
        setFocusPolicy(Qt::StrongFocus); // Or its label's mnemonic does nothing.
        setFocusProxy(m_edits.front());
    }
}

std::string CheckedField::text(int place) const
{
    const QString typed = edit(place)->text();
    return typed.trimmed().isEmpty() ? std::string() : typed.toStdString();
}

void CheckedField::setText(const std::string& text, int place)
{
    edit(place)->setText(QString::fromStdString(text));
    edit(place)->setCursorPosition(0);
    withdrawComplaint();
}

void CheckedField::withdrawComplaint()
{
    m_complaint->hide();
}

bool CheckedField::check(const std::function<void()>& use, bool takeFocus)
{
    try {
        use();
        withdrawComplaint();
        return true;
    } catch (const Error& error) {
        m_complaint->setText(displayText(error.what(), 300));
        m_complaint->show();
        if (takeFocus && !isAncestorOf(window()->focusWidget()))
            setFocus();
        return false;
    }
}

} // namespace warpline
