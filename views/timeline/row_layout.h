// Which rows a timeline has, and where. Positions are in units of one lane's height, so a layout fits any size.
#pragma once

#include "model/query/scope.h"

#include <QString>

#include <optional>
#include <set>

namespace warpline {

enum class RowKind : std::uint8_t { Node, Process, Location, Lane };

/// Names a row that can be folded: its kind, and the id of its node, process or location.
using FoldKey = std::pair<RowKind, std::size_t>;
using Folds = std::set<FoldKey>;

struct Row {
    RowKind kind = RowKind::Location;
    QString label;
    QString note;
    int indent = 0;
    std::optional<FoldKey> fold;
    bool folded = false;
    std::vector<ProcessId> ranks;
    std::vector<LaneId> lanes; ///< None for a heading, and all that it hides for a folded row.
    double top = 0;
    double height = 1;

    bool isHeading() const { return fold && !folded && kind != RowKind::Location; }
};

class RowLayout {
public:
    RowLayout(const Definitions& definitions, const Filter& filter, const Folds& folds);

    const std::vector<Row>& rows() const { return m_rows; }
    double height() const { return m_rows.empty() ? 0 : m_rows.back().top + m_rows.back().height; }

    /// The first row that ends below `position`, or the number of rows.
    std::size_t indexAt(double position) const;

    /// The row that shows `lane`, folded or not. Null if the filter hides it.
    const Row* rowOf(LaneId lane) const;

private:
    using Locations = std::vector<LocationId>;

    void addProcess(const Definitions& definitions, ProcessId rank, const Locations& locations, int indent,
                    const Folds& folds);
    void addLocation(const Definitions& definitions, LocationId id, int indent, const Folds& folds);
    void add(Row row);
    void addToLastRow(const Definitions& definitions, const Locations& locations);

    struct Place {
        std::size_t firstRow = 0;
        std::uint32_t rowCount = 0;
    };

    std::vector<Row> m_rows;
    std::vector<Place> m_places; ///< By location.
};

} // namespace warpline
