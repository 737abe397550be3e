// Each new cluster starts at the process that is farthest from all before, so an outlier gets one of its own instead
// of vanishing in a mean. Nothing is random, and the cost is processes × clusters × segments.
#include "model/query/process_profiles.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace warpline {
namespace {

/// Profiles are close if their segments differ, all together, by no more than this share of the longest bar.
constexpr double closeProfileShare = 0.05;
constexpr int clusterRefinements = 4;

double profileDistance(const std::vector<double>& first, const std::vector<double>& second)
{
    return std::transform_reduce(first.begin(), first.end(), second.begin(), 0.0, std::plus{},
                                 [](double a, double b) { return std::abs(a - b); });
}

double longestProfileBar(const ProcessProfiles& profiles)
{
    double longest = 0;
    for (const std::vector<double>& times : profiles.times) {
        std::array<double, processPartCount> bars{};
        for (std::size_t i = 0; i < times.size(); ++i)
            bars[indexOf(profiles.segments[i].part)] += times[i];
        longest = std::max(longest, std::ranges::max(bars));
    }
    return longest;
}

/// The nearest centre of each process, of those offered so far.
struct NearestCentres {
    explicit NearestCentres(std::size_t processes)
        : labels(processes)
        , distances(processes, HUGE_VAL)
    {
    }

    void offer(const ProcessProfiles& profiles, const std::vector<double>& centre)
    {
        for (std::size_t i = 0; i < labels.size(); ++i) {
            if (const double distance = profileDistance(profiles.times[i], centre); distance < distances[i]) {
                distances[i] = distance;
                labels[i] = offered;
            }
        }
        ++offered;
    }

    std::vector<std::size_t> labels;
    std::vector<double> distances;
    std::size_t offered = 0;
};

std::vector<ProcessCluster> clustersByLabel(const ProcessProfiles& profiles, const std::vector<std::size_t>& labels)
{
    std::vector<ProcessCluster> clusters;
    std::map<std::size_t, std::size_t> placeOfLabel;
    for (std::size_t i = 0; i < labels.size(); ++i) {
        const std::vector<double>& times = profiles.times[i];
        const auto [entry, added] = placeOfLabel.try_emplace(labels[i], clusters.size());
        if (added)
            clusters.push_back({{}, std::vector<double>(times.size()), times, times});
        ProcessCluster& cluster = clusters[entry->second];
        cluster.ranks.push_back(profiles.ranks[i]);
        for (std::size_t segment = 0; segment < times.size(); ++segment) {
            cluster.mean[segment] += times[segment];
            cluster.least[segment] = std::min(cluster.least[segment], times[segment]);
            cluster.most[segment] = std::max(cluster.most[segment], times[segment]);
        }
    }
    for (ProcessCluster& cluster : clusters) {
        for (double& time : cluster.mean)
            time /= static_cast<double>(cluster.ranks.size());
    }
    return clusters;
}

} // namespace

std::vector<ProcessCluster> clusterProcesses(const ProcessProfiles& profiles, std::size_t count,
                                             const std::stop_token& stop)
{
    const std::size_t processes = profiles.ranks.size();
    NearestCentres nearest(processes);
    if (count >= processes) {
        std::iota(nearest.labels.begin(), nearest.labels.end(), 0);
        return clustersByLabel(profiles, nearest.labels);
    }
    const double close = count == 0 ? closeProfileShare * longestProfileBar(profiles) : 0;
    while (nearest.offered < (count == 0 ? mostAutomaticClusters : count)) {
        throwIfStopped(stop);
        const auto farthest = std::ranges::max_element(nearest.distances);
        if (*farthest <= close)
            break;
        nearest.offer(profiles, profiles.times[farthest - nearest.distances.begin()]);
    }
    std::vector<ProcessCluster> clusters = clustersByLabel(profiles, nearest.labels);
    for (int round = 0; round < clusterRefinements; ++round) {
        throwIfStopped(stop);
        nearest = NearestCentres(processes);
        for (const ProcessCluster& cluster : clusters)
            nearest.offer(profiles, cluster.mean);
        clusters = clustersByLabel(profiles, nearest.labels);
    }
    return clusters;
}

} // namespace warpline
