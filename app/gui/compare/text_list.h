// A list whose few rows are given as text.
#pragma once

#include "views/core/text.h"
#include "views/panels/list_view.h"

namespace warpline {

class TextListModel : public ListModel {
public:
    struct Line {
        QStringList cells;
        QStringList toolTip;
        std::optional<std::size_t> series; ///< For a swatch.
    };

    TextListModel(const ViewState& state, std::vector<ListColumn> columns)
        : m_state(state)
        , m_columns(std::move(columns))
    {
    }

    void setLines(std::vector<Line> lines)
    {
        beginResetModel();
        m_lines = std::move(lines);
        endResetModel();
    }

    const std::vector<ListColumn>& columns() const override { return m_columns; }

    int rowCount(const QModelIndex& parent = {}) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_lines.size());
    }

    QVariant data(const QModelIndex& index, int role) const override
    {
        if (!index.isValid())
            return {};
        const Line& line = m_lines[index.row()];
        if (role == Qt::DecorationRole && index.column() == 0 && line.series)
            return m_state.scene().theme.seriesColor(*line.series);
        if (role == Qt::ToolTipRole)
            return plainToolTip(line.toolTip);
        return role == Qt::DisplayRole ? QVariant(line.cells.value(index.column())) : QVariant();
    }

private:
    const ViewState& m_state;
    std::vector<ListColumn> m_columns;
    std::vector<Line> m_lines;
};

} // namespace warpline
