#include "views/profiles/profile_bars.h"

#include "model/report/units.h"
#include "views/core/text.h"

#include <algorithm>
#include <set>

namespace warpline {

namespace {

constexpr std::size_t functionsPerProfileBar = 20;

/// So few are easier to compare side by side.
constexpr std::size_t mostUnclusteredRanks = 8;

} // namespace

OptionSpec profileSplitOption()
{
    return {"by", "Split By", OptionKind::Choice, {{"group", "Groups"}, {"function", "Functions"}}};
}

OptionSpec profileClustersOption()
{
    OptionSpec spec{"clusters", "Clusters", OptionKind::Choice, {{"auto", "Automatic"}, {"off", "Each Process Alone"}}};
    for (const int count : {1, 2, 3, 4, 6, 8, 12, 16, 32})
        spec.choices.push_back({std::to_string(count), QString::number(count)});
    return spec;
}

ProfileBars makeProfileBars(const Trace& trace, const Scope& scope, const ChartOptions& options,
                            const std::stop_token& stop)
{
    const bool byFunction = options.get("by") == "function";
    const ProcessProfiles profiles = queryProcessProfiles(trace, scope, byFunction ? functionsPerProfileBar : 0, stop);
    ProfileBars bars{scope, profiles.segments};
    if (bars.segments.empty())
        return bars;
    const OptionSpec spec = profileClustersOption();
    const QString wanted = QString::fromStdString(spec.choices[chosenPlace(spec, options)].value);
    const bool alone = wanted == "off" || (wanted == "auto" && profiles.ranks.size() <= mostUnclusteredRanks);
    bars.clusters = clusterProcesses(profiles, alone ? profiles.ranks.size() : wanted.toUInt(), stop);
    for (const ProcessCluster& cluster : bars.clusters) {
        std::array<double, processPartCount> lengths{};
        for (std::size_t i = 0; i < bars.segments.size(); ++i) {
            const std::size_t part = indexOf(bars.segments[i].part);
            lengths[part] += cluster.mean[i];
            bars.longest[part] = std::max(bars.longest[part], lengths[part]);
        }
    }
    std::set<Group> groups;
    for (const ProfileSegment& segment : bars.segments)
        groups.insert(segment.group);
    bars.groups.assign(groups.begin(), groups.end());
    bars.note = "exclusive time · " + countText(profiles.ranks.size(), "rank");
    if (bars.clusters.size() < profiles.ranks.size())
        bars.note += " in " + countText(bars.clusters.size(), "cluster");
    return bars;
}

QString partTitle(ProcessPart part)
{
    constexpr std::array titles{"Main thread", "Other threads, mean", "GPU, summed"};
    return titles[indexOf(part)];
}

QString segmentLabel(const Definitions& definitions, const ProfileBars& bars, std::size_t segment)
{
    const ProfileSegment& own = bars.segments[segment];
    if (own.function != FunctionId::None)
        return functionLabel(definitions[own.function]);
    const bool isRest
        = segment > 0 && bars.segments[segment - 1].part == own.part && bars.segments[segment - 1].group == own.group;
    return (isRest ? "Other " : "") + displayText(definitions[own.group].name);
}

QString clusterLabel(const Definitions& definitions, const ProcessCluster& cluster)
{
    return displayText(cluster.ranks.size() == 1 ? definitions[cluster.ranks[0]].name : formatRanks(cluster.ranks));
}

} // namespace warpline
