// Between lists of words and lines in the quoting of a POSIX shell.
#pragma once

#include <QStringList>

#include <optional>

namespace warpline {

/// Honours quotes and backslashes, and expands nothing. Empty if a quote is left open.
std::optional<QStringList> splitShellWords(const QString& line);

QString shellQuoted(const QString& word);
QString shellJoined(QStringList words);

} // namespace warpline
