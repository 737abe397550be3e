// Where the rows and bars of the process summary lie, and their painting.
#pragma once

#include "views/core/theme.h"
#include "views/profiles/profile_bars.h"

#include <QRect>

class QPainter;

namespace warpline {

struct ProfileSpot {
    std::size_t cluster = 0;
    std::optional<std::size_t> segment; ///< Empty on the label.
};

class ProfileLayout {
public:
    ProfileLayout(const Scene& scene, const ProfileBars& bars, const QRect& area, int firstRow);

    static int heightFor(const Scene& scene, std::size_t rows);
    int visibleRows() const;
    QRect rowRect(std::size_t cluster) const;
    QRect labelRect(std::size_t cluster) const;

    /// One for each segment. One that has any time is at least a pixel wide.
    std::vector<QRect> segmentRects(std::size_t cluster) const;

    std::optional<ProfileSpot> spotAt(QPoint position) const;
    void paint(QPainter& painter, const std::optional<ProfileSpot>& marked = {}) const;

private:
    void paintRow(QPainter& painter, std::size_t cluster) const;

    const Scene& m_scene;
    const ProfileBars& m_bars;
    QRect m_area;
    int m_firstRow;
    int m_rowHeight;
    int m_labelWidth;
    std::array<QRect, processPartCount> m_headings;
};

} // namespace warpline
