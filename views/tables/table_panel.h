// Shows a Table that follows the range and the filter. A row leads to its longest instance.
#pragma once

#include "views/core/panel.h"
#include "views/tables/table_model.h"

class QTableView;

namespace warpline {

class TablePanel : public Panel {
public:
    TablePanel(ViewState& state, TableMaker makeTable);

    FigureMaker figureMaker() const override;
    QSize sizeHint() const override;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void addActionsAt(QMenu& menu, QPoint position) override;

private:
    void refresh();
    void fitColumns();
    void sortBy(int column);
    void markSelectedFunction();
    void goToLongest(int row, bool zoom);

    TableMaker m_makeTable;
    TableModel m_model;
    QTableView* m_view;
    Job m_tableJob{this, std::chrono::milliseconds(60)};
    Job m_longestJob{this};
};

} // namespace warpline
