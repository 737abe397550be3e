// Shows a source file with line numbers and one line marked. Only the lines in sight are highlighted and laid out.
#pragma once

#include "views/core/view_state.h"
#include "views/panels/source_file.h"

#include <QStringListModel>
#include <QTableView>

namespace warpline {

class SourceView : public QTableView {
public:
    explicit SourceView(const ViewState& state);

    const SourceFile& file() const { return m_file; }
    void setFile(SourceFile file);

    /// Marks a line, counted from 1, and scrolls to it. Zero marks none.
    void markLine(qint64 line);
    qint64 markedLine() const { return m_marked; }

    /// Those that the user has selected, or else the marked one.
    void copyLines() const;

protected:
    bool event(QEvent* event) override;

private:
    void scrollToMark();

    SourceFile m_file;
    qint64 m_marked = 0;
    QStringListModel* m_lines;
};

} // namespace warpline
