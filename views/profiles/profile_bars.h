// The process summary as it is painted: a row for each cluster, and a column of stacked bars for each part.
#pragma once

#include "model/query/process_profiles.h"
#include "views/core/chart_options.h"
#include "views/core/theme.h"

#include <QRect>

class QPainter;

namespace warpline {

OptionSpec profileSplitOption();
OptionSpec profileClustersOption();

struct ProfileBars {
    Scope scope;
    std::vector<ProfileSegment> segments;
    std::vector<ProcessCluster> clusters;
    std::array<double, processPartCount> longest{}; ///< The bar that fills each column; zero leaves the column out.
    std::vector<Group> groups;
    QString note;
};

ProfileBars makeProfileBars(const Trace& trace, const Scope& scope, const ChartOptions& options,
                            const std::stop_token& stop);

QString partTitle(ProcessPart part);

/// "MPI_Wait", "MPI" or "Other MPI".
QString segmentLabel(const Definitions& definitions, const ProfileBars& bars, std::size_t segment);

/// "Rank 3" or "0-3,7".
QString clusterLabel(const Definitions& definitions, const ProcessCluster& cluster);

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
