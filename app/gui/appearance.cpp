#include "app/gui/appearance.h"

#include "app/gui/settings.h"
#include "views/core/text.h"

#include <QApplication>
#include <QFontDatabase>
#include <QLabel>
#include <QPushButton>
#include <QStyle>

namespace warpline {

namespace {

constexpr const char* styleRules = R"(
QMainWindow::separator { background: @window; width: 6px; height: 6px; }
QMenuBar, QToolBar { background: @base; border: none; }
QMenuBar::item:selected { background: @highlight; }
QToolBar { border-bottom: 1px solid @border; padding: 2px 6px 5px 6px; spacing: 5px; }
QToolBar QToolButton { border: 1px solid @border; border-radius: 4px; padding: 2px 7px; background: @base; }
QToolBar QToolButton:hover { background: @highlight; }
QToolButton::menu-indicator { image: none; }
QToolBar QToolButton[role="chip"] { background: @highlight; color: @accent; border: none; border-radius: 9px; }
QMainWindow > QTabBar::tab { color: @muted; padding: 2px 8px 3px 8px; border: 1px solid transparent; border-top: none; }
QMainWindow > QTabBar::tab:hover { color: @text; }
QMainWindow > QTabBar::tab:selected { background: @base; color: @text; border-color: @border;
    border-bottom: 2px solid @accent; }
QMainWindow > QTabBar::tear { width: 0; }
QMainWindow > QTabBar QToolButton { background: @window; border: none; }
QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }
QDockWidget { border: 2px solid @handle; }
QStatusBar::item { border: none; }
QScrollBar { background: @base; border: none; }
QScrollBar:vertical { width: 12px; }
QScrollBar:horizontal { height: 12px; }
QScrollBar::handle { background: @handle; border-radius: 3px; margin: 3px; }
QScrollBar::handle:vertical { min-height: 24px; }
QScrollBar::handle:horizontal { min-width: 24px; }
QScrollBar::handle:hover { background: @muted; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
QCheckBox::indicator:unchecked, QAbstractItemView::indicator:unchecked {
    background: @base; border: 1px solid @handle; width: 12px; height: 12px; }
QToolTip { background: @base; color: @text; border: 1px solid @border; padding: 3px; }
QTabBar[role="pages"]::tab { color: @muted; font-weight: 600; padding: 2px 8px; border-bottom: 2px solid transparent; }
QTabBar[role="pages"]::tab:hover { color: @text; }
QTabBar[role="pages"]::tab:selected { color: @text; border-bottom-color: @accent; }
[role="page"] { background: @base; }
[role="card"] { background: @base; border: 1px solid @border; }
[role="body"] { background: @base; border: 1px solid @border; border-top: none; }
[role="footer"] { border-top: 1px solid @border; }
[role="banner"] { background: @base; border: 1px solid @warning; margin: 6px 6px 0 6px; }
[role="notice"] { background: @highlight; border: 1px solid @border; margin: 6px 6px 0 6px; }
QToolButton[role="offer"] { background: @base; border: 1px solid @accent; border-radius: 4px; padding: 2px 8px; }
QToolButton[role="offer"]:hover { background: @accent; color: @base; }
[role="heading"] { font-weight: 600; }
[role="muted"] { color: @muted; }
[role="warning"] { color: @warning; }
[role="alarm"] { color: @warning; font-weight: 600; }
[role="link"] { color: @accent; }
[role="link"]:hover, [role="link"]:focus { text-decoration: underline; }
QToolButton[role="flat"], QToolButton[role="warning"] { border: none; border-radius: 3px; padding: 0 3px; }
QToolButton[role="flat"] { color: @muted; }
QToolButton[role="flat"]:hover, QToolButton[role="warning"]:hover { background: @highlight; }
QPushButton[role="primary"], QPushButton[role="secondary"] { border-radius: 5px; padding: 8px 18px; }
QPushButton[role="primary"] { background: @accent; color: @base; border: 1px solid @accent; font-weight: 600; }
QPushButton[role="primary"]:disabled { background: @handle; border-color: @handle; }
QPushButton[role="secondary"] { background: @base; border: 1px solid @border; }
QPushButton[role="recent"] { border: none; border-radius: 4px; padding: 5px 8px; text-align: left; }
QPushButton[role="secondary"]:hover, QPushButton[role="secondary"]:focus,
QPushButton[role="recent"]:hover, QPushButton[role="recent"]:focus { background: @highlight; }
)";

QPalette paletteOf(const Theme& theme)
{
    QPalette palette(theme.band(), theme.window());
    palette.setColor(QPalette::Base, theme.base());
    palette.setColor(QPalette::AlternateBase, theme.band());
    palette.setColor(QPalette::Highlight, theme.accent());
    palette.setColor(QPalette::HighlightedText, theme.base());
    palette.setColor(QPalette::PlaceholderText, theme.muted());
    palette.setColor(QPalette::Link, theme.accent());
    for (const QPalette::ColorRole role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, theme.text());
        palette.setColor(QPalette::Disabled, role, mixColors(theme.base().rgb(), theme.muted().rgb(), 0.6));
    }
    return palette;
}

bool desktopIsDark()
{
    // An empty palette gives way to the desktop's own.
    QApplication::setPalette(QPalette());
    return QApplication::palette().color(QPalette::Window).lightness() < 128;
}

void applyFontSize(int points)
{
    static const QFont desktop = QApplication::font();
    QFont font = desktop;
    if (points > 0)
        font.setPointSize(points);
    if (font != QApplication::font())
        QApplication::setFont(font);
}

} // namespace

Theme applyChosenTheme()
{
    const Settings settings;
    applyFontSize(settings.fontSize());
    const ThemeChoice choice = settings.theme();
    const Theme theme{.dark = choice == ThemeChoice::Desktop ? desktopIsDark() : choice == ThemeChoice::Dark,
                      .colorBlind = settings.colorBlind()};
    const std::initializer_list<std::pair<const char*, QColor>> colors{
        {"@window", theme.window()},
        {"@base", theme.base()},
        {"@border", theme.border()},
        {"@text", theme.text()},
        {"@muted", theme.muted()},
        {"@accent", theme.accent()},
        {"@highlight", theme.highlight()},
        {"@warning", theme.warning()},
        {"@handle", mixColors(theme.base().rgb(), theme.muted().rgb(), 0.45)}};
    QString rules = styleRules;
    for (const auto& color : colors)
        rules.replace(color.first, color.second.name());
    QApplication::setPalette(paletteOf(theme));
    qApp->setStyleSheet(rules);
    return theme;
}

QLabel* plainLabel(const QString& text, const char* role)
{
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setProperty("role", role);
    return label;
}

QLabel* messageLabel(const char* name, const char* role)
{
    QLabel* label = plainLabel({}, role);
    label->setObjectName(name);
    label->setWordWrap(true);
    label->setMinimumWidth(1);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

QPushButton* roleButton(const QString& text, const char* role)
{
    auto* button = new QPushButton(text);
    button->setProperty("role", role);
    button->setCursor(Qt::PointingHandCursor);
    return button;
}

void changeRole(QWidget& widget, const char* role)
{
    widget.setProperty("role", role);
    widget.style()->unpolish(&widget);
    widget.style()->polish(&widget);
}

QFont fixedWidthFont()
{
    return fixedWidthLike(QApplication::font());
}

} // namespace warpline
