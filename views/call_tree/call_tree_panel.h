// The call tree in the window: folding, sorting, focusing, and the ways from a path to its calls.
#pragma once

#include "views/call_tree/tree_picture.h"
#include "views/profiles/canvas_panel.h"

namespace warpline {

class CallTreePanel : public CanvasPanel {
public:
    explicit CallTreePanel(ViewState& state);

    const TreePicture& picture() const { return m_picture; }
    std::optional<int> markedRow() const { return m_picture.rowOf(m_marked); }
    TreeLayout treeLayout() const { return {scene(), m_picture.rows, canvas(), firstRow()}; }

    /// Only while the picture has rows.
    FlameLayout flameLayout() const { return {scene(), *m_picture.tree, m_picture.flame, canvas(), firstRow()}; }

protected:
    void refresh() override;
    void paintCanvas(QPainter& painter) override;
    QStringList tipAt(QPoint position) const override;
    void press(QPoint position, bool again) override;
    void fit() override;
    void addActionsAt(QMenu& menu, QPoint position) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// A row or a box.
    struct Target {
        CallPath path;
        PathFigures figures;
        PathKey key;
    };

    std::optional<Target> targetAt(QPoint position) const;
    Target targetOfRow(int row) const;
    const FlameBox* flameBoxAt(QPoint position) const;
    void choose(const Target& target, bool zoom);
    void followSelection();
    void setOpen(int row, bool open);
    void foldAll(bool open);
    void sortBy(TreeColumn column);
    void focusOn(std::uint32_t node);

    TreePicture m_picture;
    std::vector<GroupEdit> m_pictureGroups;
    TreeView m_view = TreeView::TopDown;
    std::optional<CallId> m_followed;
    std::optional<PathKey> m_marked;
    bool m_scrollsToMarked = false;
    Job m_pathJob{this};
};

} // namespace warpline
