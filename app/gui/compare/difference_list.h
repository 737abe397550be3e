// The table of differences between two runs, with a bar for each change: to the right if slower, to the left if faster.
#pragma once

#include "model/analysis/comparison.h"
#include "views/panels/list_view.h"

namespace warpline {

class DifferenceModel : public ListModel {
public:
    enum Column : std::uint8_t { Name, Kind, BaseCalls, NewCalls, BaseTime, NewTime, Change, Share, Bar };

    explicit DifferenceModel(const ViewState& state);

    /// Its rows are in the order on show.
    const RunComparison& comparison() const { return m_comparison; }
    void setComparison(RunComparison comparison);

    /// From -1 to 1.
    double barLength(int row) const;

    const std::vector<ListColumn>& columns() const override { return m_columns; }
    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    void sortRows();

    const ViewState& m_state;
    std::vector<ListColumn> m_columns;
    RunComparison m_comparison;
    Nanoseconds m_largestChange{};
    int m_sortColumn = Bar;
    Qt::SortOrder m_sortOrder = Qt::DescendingOrder;
};

ListView* createDifferenceList(const ViewState& state, DifferenceModel& model);

} // namespace warpline
