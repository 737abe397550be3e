#include "views/search/search_bar.h"

#include <QApplication>
#include <QBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

namespace warpline {

SearchBar::SearchBar(ViewState& state)
    : m_session(state)
    , m_text(new QLineEdit)
    , m_status(new QLabel)
    , m_error(new QLabel)
{
    setObjectName("search");
    setProperty("role", "card");
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    setStyleSheet("QToolButton:checked { background: palette(highlight); color: palette(highlighted-text); }"
                  "QToolButton:enabled:!checked { color: palette(text); }");
    const int line = state.scene().line();
    auto* row = new QHBoxLayout;
    row->setSpacing(line / 4);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(line / 3, line / 5, line / 4, line / 5);
    layout->setSpacing(line / 5);
    layout->addLayout(row);
    layout->addWidget(m_error);
    const auto addButton = [row](const QString& text, const QString& tip) {
        auto* button = new QToolButton;
        button->setText(text);
        button->setToolTip(tip);
        button->setAccessibleName(tip);
        button->setProperty("role", "flat");
        button->setFocusPolicy(Qt::TabFocus);
        row->addWidget(button);
        return button;
    };

    m_text->setPlaceholderText("Find a function or kernel");
    m_text->setAccessibleName("Find a function or kernel");
    m_text->setMaximumWidth(24 * line);
    row->addWidget(m_text, 1);
    m_case = addButton("Aa", "Match case");
    m_expression = addButton(".*", "Regular expression");
    for (QToolButton* button : {m_case, m_expression}) {
        button->setCheckable(true);
        button->setMinimumWidth(line * 3 / 2);
        connect(button, &QToolButton::toggled, this, &SearchBar::search);
    }
    m_forHits << addButton("↑", "Previous hit (Shift+F3)") << addButton("↓", "Next hit (F3)");
    row->addWidget(m_status, 1);
    m_forHits << addButton("Filter to These", "Hide all functions but those found");
    connect(addButton("×", "Close (Esc)"), &QToolButton::clicked, this, &SearchBar::dismiss);
    connect(m_forHits[0], &QToolButton::clicked, this, [this] { step(false); });
    connect(m_forHits[1], &QToolButton::clicked, this, [this] { step(true); });
    connect(m_forHits[2], &QToolButton::clicked, this, [this] {
        m_session.filterToThese();
        // So that Ctrl+Z undoes the filter, not the typing.
        returnFocus();
    });

    m_status->setObjectName("hits");
    m_status->setProperty("role", "muted");
    m_status->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_error->setObjectName("search-error");
    m_error->setProperty("role", "warning");
    m_error->setTextFormat(Qt::PlainText);
    m_error->setWordWrap(true);
    m_error->setMinimumWidth(1);

    m_text->installEventFilter(this);
    connect(m_text, &QLineEdit::textChanged, this, &SearchBar::search);
    connect(&m_session, &SearchSession::changed, this, &SearchBar::showStatus);
    showStatus();
    hide();
}

void SearchBar::open()
{
    if (QWidget* focus = QApplication::focusWidget(); !isAncestorOf(focus))
        m_focusBefore = focus;
    show();
    search();
    activateWindow();
    m_text->setFocus();
    m_text->selectAll();
}

void SearchBar::returnFocus()
{
    if (m_focusBefore && isAncestorOf(QApplication::focusWidget()))
        m_focusBefore->setFocus();
}

void SearchBar::dismiss()
{
    returnFocus();
    hide();
    m_session.setPattern({});
}

void SearchBar::step(bool forwards)
{
    if (m_text->text().isEmpty()) {
        open();
        return;
    }
    show();
    search();
    m_session.step(forwards);
}

void SearchBar::search()
{
    m_session.setPattern({m_text->text().toStdString(), m_expression->isChecked(), m_case->isChecked()});
}

void SearchBar::showStatus()
{
    m_status->setText(m_session.status());
    m_error->setText(m_session.error());
    m_error->setVisible(!m_session.error().isEmpty());
    for (QToolButton* button : std::as_const(m_forHits))
        button->setEnabled(m_session.hasHits());
}

bool SearchBar::eventFilter(QObject*, QEvent* event)
{
    if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress)
        return false;
    const auto* key = static_cast<QKeyEvent*>(event);
    if (key->key() != Qt::Key_Escape && key->key() != Qt::Key_Return && key->key() != Qt::Key_Enter)
        return false;
    // Accepting the override keeps Esc from the window, which would clear the selection: the hit that was looked for.
    event->accept();
    if (event->type() == QEvent::KeyPress && key->key() == Qt::Key_Escape)
        dismiss();
    else if (event->type() == QEvent::KeyPress)
        step(!key->modifiers().testFlag(Qt::ShiftModifier));
    return true;
}

} // namespace warpline
