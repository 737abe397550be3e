#include "views/panels/source_view.h"
#include "views/core/text.h"

#include <QClipboard>
#include <QFontDatabase>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>

#include <algorithm>

namespace warpline {

namespace {

QColor sourceColor(const Theme& theme, SourceToken token)
{
    switch (token) {
    case SourceToken::Keyword:
        return theme.accent();
    case SourceToken::Literal:
        return theme.dark ? 0x8fd19eU : 0x1e7a3cU;
    case SourceToken::Comment:
        return theme.muted();
    case SourceToken::Directive:
        return theme.dark ? 0xc9a7f5U : 0x8241c4U;
    default:
        return theme.text();
    }
}

/// In characters, with a margin on each side.
qsizetype sourceGutter(const SourceFile& file)
{
    return QString::number(file.lines.size()).size() + 3;
}

class SourceDelegate : public QStyledItemDelegate {
public:
    SourceDelegate(const ViewState& state, SourceView* view)
        : QStyledItemDelegate(view)
        , m_state(state)
        , m_view(view)
        , m_font(fixedWidthLike(state.scene().font))
    {
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const Theme& theme = m_state.scene().theme;
        const SourceFile& file = m_view->file();
        const bool marked = index.row() + 1 == m_view->markedLine();
        if (option.state.testFlag(QStyle::State_Selected))
            painter->fillRect(option.rect, theme.border());
        else if (marked)
            painter->fillRect(option.rect, theme.highlight());
        if (marked)
            painter->fillRect(QRect(option.rect.topLeft(), QSize(3, option.rect.height())), theme.accent());

        painter->save();
        painter->setFont(m_font);
        const QFontMetricsF metrics(m_font);
        QPointF at(option.rect.left(), option.rect.top() + 1 + qRound(metrics.ascent()));
        const auto write = [&](const QString& text, const QColor& color) {
            painter->setPen(color);
            painter->drawText(at, text);
            at.rx() += metrics.horizontalAdvance(text);
        };
        write(QString::number(index.row() + 1).rightJustified(sourceGutter(file) - 2) + "  ",
              marked ? theme.text() : theme.muted());
        bool inComment = file.inComment[index.row()];
        for (const SourceSpan& span : sourceSpans(file.lines[index.row()], file.language, inComment))
            write(span.text, sourceColor(theme, span.token));
        painter->restore();
    }

private:
    const ViewState& m_state;
    const SourceView* m_view;
    QFont m_font;
};

} // namespace

SourceView::SourceView(const ViewState& state)
    : m_lines(new QStringListModel(this))
{
    setModel(m_lines);
    setItemDelegate(new SourceDelegate(state, this));
    setFont(fixedWidthLike(state.scene().font));
    setFrameShape(QFrame::NoFrame);
    setShowGrid(false);
    setTabKeyNavigation(false);
    setEditTriggers(NoEditTriggers);
    setSelectionMode(ContiguousSelection);
    setHorizontalScrollMode(ScrollPerPixel);
    horizontalHeader()->hide();
    horizontalHeader()->setStretchLastSection(true);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setDefaultSectionSize(QFontMetrics(fixedWidthLike(state.scene().font)).height() + 2);
    connect(&state, &ViewState::sceneChanged, viewport(), qOverload<>(&QWidget::update));
}

void SourceView::setFile(SourceFile file)
{
    m_file = std::move(file);
    m_lines->setStringList(m_file.lines);
    qsizetype longest = 0;
    for (const QString& line : std::as_const(m_file.lines))
        longest = std::max(longest, line.size());
    const double character = QFontMetricsF(font()).horizontalAdvance(u'0');
    horizontalHeader()->setMinimumSectionSize(
        qRound(character * static_cast<double>(sourceGutter(m_file) + longest + 1)));
    horizontalHeader()->resizeSection(0, horizontalHeader()->minimumSectionSize());
}

void SourceView::markLine(qint64 line)
{
    m_marked = line <= m_file.lines.size() ? line : 0;
    clearSelection();
    scrollToMark();
    viewport()->update();
}

void SourceView::scrollToMark()
{
    // A function's text follows its first line, so that one goes near the top.
    const int above = std::min(3, viewport()->height() / verticalHeader()->defaultSectionSize() / 3);
    executeDelayedItemsLayout();
    verticalScrollBar()->setValue(static_cast<int>(m_marked) - 1 - above);
    horizontalScrollBar()->setValue(0);
}

void SourceView::copyLines() const
{
    const QItemSelection chosen = selectionModel()->selection();
    qsizetype first = chosen.isEmpty() ? m_marked - 1 : chosen.front().top();
    qsizetype last = first;
    for (const QItemSelectionRange& range : chosen) {
        first = std::min<qsizetype>(first, range.top());
        last = std::max<qsizetype>(last, range.bottom());
    }
    if (first >= 0)
        QGuiApplication::clipboard()->setText(m_file.lines.mid(first, last - first + 1).join(u'\n') + u'\n');
}

bool SourceView::event(QEvent* event)
{
    const bool key = event->type() == QEvent::ShortcutOverride || event->type() == QEvent::KeyPress;
    if (!key || !static_cast<QKeyEvent*>(event)->matches(QKeySequence::Copy))
        return QTableView::event(event);
    // Accepting the override keeps the keys from the window, which would copy the selected call's name.
    event->accept();
    if (event->type() == QEvent::KeyPress)
        copyLines();
    return true;
}

} // namespace warpline
