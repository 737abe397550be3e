// Which rows a timeline has, and where. Positions are in units of one lane's height, so a layout fits any size.
#pragma once

#include "views/timeline/row_facts.h"
#include "views/timeline/row_names.h"

#include <QStringList>

#include <optional>

namespace warpline {

struct Row {
    RowKind kind = RowKind::Location;
    RowKey key; ///< A lane or projection has that of its location.
    QString label;
    QString note;
    int indent = 0;
    bool foldable = false;
    bool folded = false;
    std::vector<ProcessId> ranks;
    std::vector<LaneId> lanes; ///< None for a heading, and all that it hides for a folded row.
    const ProjectedRow* projected = nullptr; ///< It lives as long as the layout.
    double top = 0;
    double height = 1;

    bool isHeading() const { return foldable && !folded && kind != RowKind::Location; }
};

class RowLayout {
public:
    RowLayout(const Definitions& definitions, const Filter& filter, const RowOptions& options = {},
              RowFacts facts = {});

    const std::vector<Row>& rows() const { return m_rows; }
    double height() const { return m_rows.empty() ? 0 : m_rows.back().top + m_rows.back().height; }

    /// The first so many rows are pinned, or belong to one that is.
    std::size_t pinnedRows() const { return m_pinnedRows; }
    double pinnedHeight() const { return m_pinnedRows < m_rows.size() ? m_rows[m_pinnedRows].top : height(); }
    bool isPinned(const Row& row) const { return &row < m_rows.data() + m_pinnedRows; }

    /// The first row that ends below `position`, or the number of rows.
    std::size_t indexAt(double position) const;

    /// The row that shows `lane`, folded or not. Null if it is hidden or filtered out.
    const Row* rowOf(LaneId lane) const;

    /// All ranks of the trace from top to bottom, as if none were pinned, hidden or filtered out.
    const std::vector<ProcessId>& rankOrder() const { return m_rankOrder; }

    /// Those of the options' hidden names that this trace has.
    const NameList& hidden() const { return m_hidden; }

    /// Whether a picture of the one fits the names of the other.
    bool hasSameRows(const RowLayout& other) const;

    /// "by time in MPI", "2 rows hidden".
    QStringList notes() const;
    QString emptyReason() const;

private:
    class Builder;

    struct Place {
        std::size_t firstRow = 0;
        std::uint32_t rowCount = 0;
    };

    RowFacts m_facts;
    std::vector<Row> m_rows;
    std::vector<Place> m_places; ///< By location.
    std::size_t m_pinnedRows = 0;
    std::vector<ProcessId> m_rankOrder;
    NameList m_hidden;
};

/// Each node's ranks together, and the nodes in the order of their first ranks.
std::vector<ProcessId> ranksByNode(const Definitions& definitions);

} // namespace warpline
