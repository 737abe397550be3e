#include "views/call_tree/tree_picture.h"

#include "views/core/panel.h"
#include "views/core/text.h"

#include <algorithm>

namespace warpline {

int TreePicture::visibleRows(const Scene& scene, const QRect& area) const
{
    return isFlame() ? area.height() / FlameLayout::rowHeight(scene) : TreeLayout(scene, rows, area, 0).visibleRows();
}

std::optional<int> TreePicture::rowOf(std::optional<PathKey> key) const
{
    for (int row = 0; key && row < static_cast<int>(rowCount()); ++row) {
        if (isFlame() ? std::ranges::count(flame.rows[row], *key, &FlameBox::key) > 0 : rows.rows[row].key == key)
            return row;
    }
    return std::nullopt;
}

void TreePicture::paint(QPainter& painter, const Scene& scene, const QRect& area, int firstRow,
                        std::optional<PathKey> marked) const
{
    if (rowCount() == 0)
        paintEmptyReason(painter, scene, area, emptyReason);
    else if (isFlame())
        FlameLayout(scene, *tree, flame, area, firstRow).paint(painter, marked);
    else
        TreeLayout(scene, rows, area, firstRow).paint(painter, rowOf(marked));
}

TreePicture makeTreePicture(const Trace& trace, const Scope& scope, const ChartOptions& options,
                            const std::stop_token& stop, std::shared_ptr<const CallTree> known)
{
    TreePicture picture{.scope = scope, .tree = std::move(known), .rows = {.view = treeViewOf(options)}};
    try {
        if (!picture.tree)
            picture.tree = std::make_shared<const CallTree>(queryCallTree(trace, scope, PathKind::Launch, stop));
    } catch (const TooManyPaths& error) {
        picture.emptyReason = error.what();
        return picture;
    }
    const CallTree& tree = *picture.tree;
    if (picture.isFlame())
        picture.flame = makeFlame(trace.definitions(), tree, options, stop);
    else
        picture.rows = makeTreeRows(trace.definitions(), tree, scope.filter, options, stop);
    picture.note = rangeText(scope.range) + " · " + countText(tree.size() - 1, "path");
    if (picture.rows.cut)
        picture.note += " · cut at " + countText(mostTreeRows, "row");
    const bool lacksGpu = picture.isFlame() && options.get("time") == "gpu";
    picture.emptyReason = lacksGpu ? "No GPU work in this range"
        : tree.size() > 1          ? "No host time in this range"
                                   : "No calls in this range";
    if (scope.filter != Filter{})
        picture.emptyReason += " with this filter";
    return picture;
}

} // namespace warpline
