// A panel that paints its own chart, under a row of tabs for its chief option, and may scroll by rows.
#pragma once

#include "views/core/query_panel.h"

class QScrollBar;

namespace warpline {

/// "12.3%".
QString shareText(double part, double whole);

class CanvasPanel : public QueryPanel {
public:
    CanvasPanel(ViewState& state, OptionSpec tabs);

    /// Where the chart is painted.
    QRect canvas() const;
    QRect tabRect(std::size_t place) const;
    QSize sizeHint() const override;

protected:
    virtual void paintCanvas(QPainter& painter) = 0;
    virtual QStringList tipAt(QPoint position) const = 0;

    /// The left button, on the canvas. `again` is the second press of a double-click.
    virtual void press(QPoint position, bool again) = 0;

    /// Adapts to the size of the canvas.
    virtual void fit() = 0;

    void setScrollRange(std::size_t rows, int visibleRows);
    int firstRow() const;
    void scrollTo(int row);

    /// Selects the call, and zooms to it or brings it into sight.
    void goToCall(CallId id, bool zoom);

    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    OptionSpec m_tabs;
    QScrollBar* m_scrollBar;
};

} // namespace warpline
