// A program's live output as plain text. It keeps only the end, so a flood costs neither memory nor responsiveness.
#pragma once

#include <QPlainTextEdit>
#include <QStringDecoder>
#include <QTimer>

namespace warpline {

class OutputView : public QPlainTextEdit {
public:
    static constexpr int keptLines = 2000;
    static constexpr qsizetype longestLine = 500; ///< Longer ones are broken.

    OutputView();

    void reset();
    void receive(const QByteArray& bytes);

    /// Shows at once what has been received.
    void flush();

private:
    void followEnd();

    bool m_follows = true; ///< Until the user scrolls up to read.
    QStringDecoder m_decoder{QStringDecoder::System};
    QString m_pending;
    QString m_openLine; ///< The last line as it came: an escape sequence or a "\r\n" may be only half there.
    QTimer m_timer;
};

} // namespace warpline
