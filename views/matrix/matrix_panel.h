// The communication matrix in the window: zooming into a block, and the way from a cell to its messages.
#pragma once

#include "views/matrix/matrix_layout.h"
#include "views/profiles/canvas_panel.h"

class QToolButton;

namespace warpline {

class MatrixPanel : public CanvasPanel {
public:
    explicit MatrixPanel(ViewState& state);

    const MatrixData& matrix() const { return m_data; }
    MatrixLayout matrixLayout() const { return {scene(), m_data, canvas()}; }
    std::optional<QPoint> selectedCell() const;

protected:
    void refresh() override;
    void paintCanvas(QPainter& painter) override;
    QStringList tipAt(QPoint position) const override;
    void press(QPoint position, bool again) override;
    void fit() override;
    void addActionsAt(QMenu& menu, QPoint position) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QString cellTitle(QPoint cell) const;
    InstanceFinder finderOf(QPoint cell) const;
    QRect draggedCells() const;
    void showBlock(const std::string& senders, const std::string& receivers);
    void zoomAround(double factor, QPointF share);

    MatrixData m_data;
    std::size_t m_mostBins = 0;
    std::optional<QPoint> m_pressed;
    std::optional<QPoint> m_dragged;
    int m_wheelAngle = 0;
    QToolButton* m_showAll;
};

} // namespace warpline
