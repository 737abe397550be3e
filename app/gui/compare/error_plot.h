// Errors on a logarithmic scale. What has no logarithm lies in bands of its own: zero below, and NaN, infinite and
// unpaired values above.
#pragma once

#include "app/gui/compare/value_findings.h"
#include "views/core/view_state.h"

#include <QWidget>

namespace warpline {

struct ErrorPoint {
    double x = 0;
    double error = 0;
    ErrorKind kind = ErrorKind::Agrees;
    std::size_t series = 0;
};

struct ErrorPicture {
    QString title;
    QString note;
    QString emptyReason;
    std::vector<ErrorPoint> points;
    double end = 1; ///< Of the horizontal axis, which starts at 0.
    std::function<QString(double)> xLabel;
    std::function<QStringList(std::size_t)> toolTip;
};

class ErrorPlot : public QWidget {
    Q_OBJECT

public:
    explicit ErrorPlot(const ViewState& state);

    const ErrorPicture& picture() const { return m_picture; }
    void setPicture(ErrorPicture picture);
    void setNote(const QString& note);
    void markPoint(std::optional<std::size_t> point);

    /// Shades a part of the horizontal axis, unless it is all of it.
    void setSpan(double from, double to);

    QPointF positionOf(const ErrorPoint& point) const;

signals:
    void pointChosen(std::size_t point);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    QRectF area() const;
    double xOf(double x) const;
    double yOf(double exponent) const;
    double bandY(ErrorKind kind) const;
    std::optional<std::size_t> pointAt(QPointF position) const;
    void paintAxes(QPainter& painter) const;
    void paintPoints(QPainter& painter) const;

    const ViewState& m_state;
    ErrorPicture m_picture;
    int m_low = 0; ///< Powers of ten, like the next.
    int m_high = 0;
    bool m_hasNotFinite = false;
    bool m_hasUnpaired = false;
    std::optional<std::size_t> m_marked;
    std::optional<std::pair<double, double>> m_span;
};

} // namespace warpline
