// A list of calls, messages or markers in the look of the charts' tables. Its cost follows the rows in sight.
#pragma once

#include "views/core/view_state.h"

#include <QAbstractTableModel>
#include <QTableView>

namespace warpline {

struct ListColumn {
    QString title;
    int lines = 0; ///< Its least width, in heights of a line of text.
    int stretch = 0; ///< Its part of the spare width. Columns without one hold numbers, and are right-aligned.
};

/// Qt::DecorationRole may give a QColor, for a swatch.
class ListModel : public QAbstractTableModel {
public:
    virtual const std::vector<ListColumn>& columns() const = 0;

    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
};

class ListView : public QTableView {
    Q_OBJECT

public:
    ListView(const ViewState& state, ListModel& model);

    /// Shown while there are no rows.
    void setEmptyReason(const QString& reason);

    /// Highlights a row and scrolls to it, without a signal. -1 highlights none.
    void markRow(int row);

    /// -1 if there is none.
    int markedRow() const;

signals:
    /// By a click or by the arrow keys.
    void rowChosen(int row);

    /// By Return, or by a double-click on a cell that cannot be edited.
    void rowOpened(int row);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void fitColumns();

    const ViewState& m_state;
    const ListModel& m_model;
    QString m_emptyReason;
};

} // namespace warpline
