#include "app/gui/launcher/output_view.h"

#include <QRegularExpression>
#include <QScrollBar>

namespace warpline {

namespace {

constexpr qsizetype mostPendingLetters = 100'000;

/// Without colour codes and control characters. After a carriage return, as in a progress bar, the last text wins.
QString printableLine(const QString& line)
{
    static const QRegularExpression control(R"(\e\[[0-?]*[ -/]*[@-~]?|[\x00-\x08\x0b-\x1f\x7f])");
    return line.section('\r', -1, -1, QString::SectionSkipEmpty).remove(control);
}

} // namespace

OutputView::OutputView()
{
    setReadOnly(true);
    setMaximumBlockCount(keptLines);
    setPlaceholderText("No output yet");
    m_timer.setSingleShot(true);
    m_timer.setInterval(80);
    connect(&m_timer, &QTimer::timeout, this, &OutputView::flush);

    // The range also grows after a flush, as long lines are wrapped.
    QScrollBar* bar = verticalScrollBar();
    connect(bar, &QScrollBar::rangeChanged, this, &OutputView::followEnd, Qt::QueuedConnection);
    connect(bar, &QScrollBar::actionTriggered, this,
            [this, bar] { m_follows = bar->sliderPosition() == bar->maximum(); });
}

void OutputView::reset()
{
    clear();
    m_decoder.resetState();
    m_pending.clear();
    m_openLine.clear();
    m_follows = true;
}

void OutputView::receive(const QByteArray& bytes)
{
    m_pending += QString(m_decoder(bytes));
    if (m_pending.size() > 2 * mostPendingLetters)
        m_pending = "\n[…]\n" + m_pending.right(mostPendingLetters);
    if (!m_timer.isActive())
        m_timer.start();
}

void OutputView::flush()
{
    QStringList lines;
    for (QString line : (m_openLine + std::exchange(m_pending, {})).split('\n')) {
        if (line.size() > 2)
            line.remove(0, line.lastIndexOf('\r', -3) + 1);
        for (qsizetype at = 0; at == 0 || at < line.size(); at += longestLine)
            lines << line.mid(at, longestLine);
    }
    m_openLine = lines.last();
    lines = lines.last(std::min<qsizetype>(lines.size(), keptLines));
    for (QString& line : lines)
        line = printableLine(line);

    QTextCursor cursor(document());
    cursor.movePosition(QTextCursor::End);
    cursor.movePosition(QTextCursor::StartOfBlock, QTextCursor::KeepAnchor);
    cursor.insertText(lines.join('\n'));
    followEnd();
}

void OutputView::followEnd()
{
    if (m_follows)
        verticalScrollBar()->setValue(verticalScrollBar()->maximum());
}

} // namespace warpline
