#include "app/gui/launcher/shell_words.h"

#include "model/trace/child_process.h"

#include <utility>

namespace warpline {

// QProcess::splitCommand knows no single quotes, and wordexp would expand in the window's folder and environment.
std::optional<QStringList> splitShellWords(const QString& line)
{
    QStringList words;
    QString word;
    bool inWord = false;
    QChar quote;
    for (qsizetype i = 0; i < line.size(); ++i) {
        const QChar letter = line[i];
        if (quote.isNull() && letter.isSpace()) {
            if (std::exchange(inWord, false))
                words << std::exchange(word, {});
            continue;
        }
        inWord = true;
        const bool escapes = letter == '\\' && i + 1 < line.size()
            && (quote.isNull() || (quote == '"' && QStringView(u"\"\\$`").contains(line[i + 1])));
        if (escapes)
            word += line[++i];
        else if (quote.isNull() && (letter == '\'' || letter == '"'))
            quote = letter;
        else if (letter == quote)
            quote = {};
        else
            word += letter;
    }
    if (inWord)
        words << word;
    return quote.isNull() ? std::optional(words) : std::nullopt;
}

QString shellQuoted(const QString& word)
{
    return QString::fromStdString(quotedForShell(word.toStdString()));
}

QString shellJoined(QStringList words)
{
    for (QString& word : words)
        word = shellQuoted(word);
    return words.join(' ');
}

} // namespace warpline
