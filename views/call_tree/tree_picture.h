// All that the call tree chart paints, for its panel and its exports alike.
#pragma once

#include "views/call_tree/flame_layout.h"
#include "views/call_tree/tree_layout.h"

namespace warpline {

struct TreePicture {
    bool isFlame() const { return rows.view == TreeView::Flame; }
    std::size_t rowCount() const { return isFlame() ? flame.rows.size() : rows.rows.size(); }
    int visibleRows(const Scene& scene, const QRect& area) const;
    std::optional<int> rowOf(std::optional<PathKey> key) const;
    void paint(QPainter& painter, const Scene& scene, const QRect& area, int firstRow = 0,
               std::optional<PathKey> marked = {}) const;

    Scope scope;
    std::shared_ptr<const CallTree> tree; ///< Null if there are too many paths.
    TreeRows rows;
    Flame flame;
    QString note;
    QString emptyReason;
};

/// `known` is the tree of this scope, if the caller has it.
TreePicture makeTreePicture(const Trace& trace, const Scope& scope, const ChartOptions& options,
                            const std::stop_token& stop, std::shared_ptr<const CallTree> known = {});

} // namespace warpline
