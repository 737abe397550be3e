// The process summary as it is painted: a row for each cluster, and a column of stacked bars for each part.
#pragma once

#include "model/query/process_profiles.h"
#include "views/core/chart_options.h"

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

} // namespace warpline
