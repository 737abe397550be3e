// Shows a SummaryTable that follows the range and the filter. A row leads to its longest instance and to a list of them
// all.
#pragma once

#include "views/core/query_panel.h"
#include "views/tables/table_chart.h"
#include "views/tables/table_model.h"

class QTableView;

namespace warpline {

class TablePanel : public QueryPanel {
public:
    TablePanel(ViewState& state, TableFiller fill);

    QSize sizeHint() const override;

protected:
    void refresh() override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    void addActionsAt(QMenu& menu, QPoint position) override;

private:
    /// It outlasts a refresh, which may come while a menu is open.
    struct HeldRow {
        std::shared_ptr<const SummaryTable> table;
        std::size_t row = 0;
    };
    enum class Arrival : std::uint8_t { Reveal, Zoom, Source };

    void showTable(SortedTable sorted);
    void fitColumns();
    void sortBy(int column);
    void markSelection(bool scroll);
    void markRows(const std::vector<std::size_t>& rows, bool scroll);

    // In table_panel_input.cpp. Points are the viewport's.
    HeldRow rowAt(const QModelIndex& index) const { return {m_model.sorted().table, m_model.rowAt(index)}; }
    std::optional<std::size_t> filledBinAt(QPoint point) const;
    bool handlePointer(QEvent* event);
    void goToLongest(const HeldRow& target, Arrival arrival);
    void listInstances(const HeldRow& target, std::optional<std::size_t> bin = {});
    void addFilterActions(QMenu& menu, const HeldRow& target);

    TableFiller m_fill;
    ChartOptions m_filledWith; ///< The options that the table on show was filled with, less its order.
    std::vector<GroupEdit> m_filledGroups;
    TableModel m_model;
    QTableView* m_view;
    Job m_longestJob{this};
    Job m_markJob{this};
};

} // namespace warpline
