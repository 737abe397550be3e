#include "views/core/text.h"

#include "model/report/units.h"

#include <QFontDatabase>
#include <QPainter>

namespace warpline {

QString displayText(std::string_view text, std::size_t limit)
{
    std::size_t length = std::min(text.size(), limit);
    while (length < text.size() && (static_cast<unsigned char>(text[length]) & 0xc0) == 0x80)
        ++length;
    QString result = QString::fromUtf8(text.data(), static_cast<qsizetype>(length));
    for (QChar& character : result) {
        const char16_t code = character.unicode();
        const bool overridesDirection = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
        if (character.isSpace())
            character = u' ';
        else if (character.category() == QChar::Other_Control || overridesDirection || code >= 0xfffe)
            character = QChar::ReplacementCharacter;
    }
    return length < text.size() ? result + u'…' : result;
}

QString functionLabel(const Function& function)
{
    return function.shortName.empty() ? QString("(unnamed)") : displayText(function.shortName);
}

QString plainToolTip(const QStringList& lines)
{
    constexpr qsizetype columns = 90;
    QStringList pieces;
    for (const QString& line : lines) {
        for (qsizetype from = 0; from < line.size();) {
            qsizetype length = std::min(columns, line.size() - from);
            if (from + length < line.size() && line[from + length].isLowSurrogate())
                ++length;
            pieces << line.mid(from, length).toHtmlEscaped();
            from += length;
        }
    }
    return pieces.isEmpty() ? QString() : "<p style='white-space:pre'>" + pieces.join("<br>") + "</p>";
}

QString wrappedTo(const QString& text, const QFontMetrics& metrics, int width)
{
    QStringList words = text.split(u' ');
    for (QString& word : words) {
        QStringList pieces{QString()};
        for (const QChar character : std::as_const(word)) {
            if (!character.isLowSurrogate() && metrics.horizontalAdvance(pieces.back() + character) > width) {
                const qsizetype kept = pieces.back().lastIndexOf(u'_') + 1;
                const QString carried = kept > 0 ? pieces.back().mid(kept) : QString();
                pieces.back().chop(carried.size());
                pieces << carried;
            }
            pieces.back() += character;
        }
        word = pieces.join(u'\n');
    }
    return words.join(u' ');
}

QString withoutMnemonics(QString text)
{
    return text.replace('&', "&&");
}

QString durationText(Nanoseconds duration)
{
    return QString::fromStdString(formatDuration(duration));
}

QString countText(std::uint64_t count, std::string_view noun)
{
    return QString::fromStdString(formatCount(count, noun));
}

QString rangeText(TimeRange range)
{
    const Nanoseconds resolution = std::max(range.length() / 100, Nanoseconds{1});
    const QString from
        = range.from.count() == 0 ? "0 s" : QString::fromStdString(formatInstant(range.from, resolution));
    return from + " + " + durationText(range.length());
}

void drawElided(QPainter& painter, const QRectF& area, const QString& text, Qt::Alignment alignment)
{
    const QFontMetricsF metrics(painter.font());
    const QString shown = metrics.elidedText(text, Qt::ElideRight, area.width());
    if (shown.isEmpty())
        return;
    double x = area.left();
    if (alignment != Qt::AlignLeft)
        x += (area.width() - metrics.horizontalAdvance(shown)) / (alignment == Qt::AlignRight ? 1 : 2);
    painter.drawText(QPointF(x, qRound(area.center().y() + (metrics.ascent() - metrics.descent()) / 2)), shown);
}

QFont fixedWidthLike(const QFont& font)
{
    QFont fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    fixed.setPointSizeF(QFontInfo(font).pointSizeF());
    return fixed;
}

} // namespace warpline
