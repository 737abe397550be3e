// Turns text from a trace into text that is safe to show, and figures into QStrings.
#pragma once

#include "model/trace/definitions.h"

#include <QFont>
#include <QStringList>

class QFontMetrics;
class QPainter;
class QRectF;

namespace warpline {

/// About `limit` bytes of `text`, on one line. Characters that would steer the layout or break XML are replaced.
QString displayText(std::string_view text, std::size_t limit = 200);

/// A function's short name, never empty.
QString functionLabel(const Function& function);

/// Qt guesses whether a tooltip is markup, so this makes it markup with everything escaped. Long lines are broken.
QString plainToolTip(const QStringList& lines);

/// For menus and buttons, which read "&" as a mnemonic.
QString withoutMnemonics(QString text);

QString durationText(Nanoseconds duration);
QString countText(std::uint64_t count, std::string_view noun);

/// "5.300 s + 30.0 ms".
QString rangeText(TimeRange range);

/// One line, centred vertically and elided to fit. It needs no clipping, which Qt's SVG writer lacks.
void drawElided(QPainter& painter, const QRectF& area, const QString& text, Qt::Alignment alignment = Qt::AlignLeft);

/// Puts line breaks into each word that is wider than `width` pixels, after an underscore where it can.
QString wrappedTo(const QString& text, const QFontMetrics& metrics, int width);

/// For code and commands, at the size of `font`.
QFont fixedWidthLike(const QFont& font);

} // namespace warpline
