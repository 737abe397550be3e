// Lays out HTML on A4 pages.
#pragma once

#include <QByteArray>
#include <QString>

namespace warpline {

/// The width of a page's text, in the pixels of the HTML.
inline constexpr int pagedPdfWidth = 960;

/// Takes the HTML that QTextDocument understands. May be called on any thread.
QByteArray pagedPdf(const QString& html);

} // namespace warpline
