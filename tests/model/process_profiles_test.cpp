#include "model/query/messages.h"
#include "model/query/process_profiles.h"
#include "model/query/traffic.h"
#include "tests/model/random_trace.h"
#include "tests/support/compare.h"
#include "tests/support/small_trace.h"
#include "tests/support/suite.h"

#include <map>
#include <span>

namespace warpline::test {
namespace {

/// By rank, part and name.
using ProfileSums = std::map<std::tuple<std::size_t, std::size_t, std::string>, Time>;

ProfileSums trueProfiles(const RandomTrace& random, const Scope& scope, ProfileSums& counts)
{
    ProfileSums sums;
    for (const TrueLane& lane : random.truth.lanes) {
        const std::size_t part = std::min<std::size_t>(indexOf(lane.id.location) % 4, 2);
        std::vector<const TrueCall*> stack;
        const auto keeps = [&](const TrueCall& call) {
            return keepsRank(scope, lane.rank) && keepsName(scope, call.function) && overlaps(scope, call)
                && scope.filter.duration.contains(Nanoseconds{call.end - call.start});
        };
        for (const TrueCall& call : lane.calls) {
            stack.resize(call.depth);
            const Time inside = std::max<Time>(
                std::min(call.end, scope.range.to.count()) - std::max(call.start, scope.range.from.count()), 0);
            if (keeps(call)) {
                sums[{lane.rank, part, call.function}] += inside;
                ++counts[{0, part, call.function}];
            }
            if (!stack.empty() && keeps(*stack.back()))
                sums[{lane.rank, part, stack.back()->function}] -= inside;
            stack.push_back(&call);
        }
    }
    std::erase_if(sums, [](const auto& entry) { return entry.second == 0; });
    return sums;
}

std::array<double, processPartCount> barsOfProcess(const ProcessProfiles& profiles, std::size_t place)
{
    std::array<double, processPartCount> bars{};
    for (std::size_t i = 0; i < profiles.segments.size(); ++i)
        bars[indexOf(profiles.segments[i].part)] += profiles.times[place][i];
    return bars;
}

void checkProfiles(const RandomTrace& random, const Scope& scope)
{
    const ProcessProfiles profiles = queryProcessProfiles(random.trace, scope, 1000);
    const ProcessProfiles coarse = queryProcessProfiles(random.trace, scope, 2);
    ProfileSums found;
    for (std::size_t place = 0; place < profiles.ranks.size(); ++place) {
        for (std::size_t i = 0; i < profiles.segments.size(); ++i) {
            const ProfileSegment segment = profiles.segments[i];
            if (const Time time = std::llround(profiles.times[place][i]); time > 0)
                found[{indexOf(profiles.ranks[place]), indexOf(segment.part), random.nameOf(segment.function)}] = time;
        }
        COMPARE_IN(describe(scope), barsOfProcess(coarse, place), barsOfProcess(profiles, place));
    }
    ProfileSums counts;
    COMPARE_IN(describe(scope), found, trueProfiles(random, scope, counts));
    if (profiles.segments.empty())
        return;
    const std::size_t place = scope.range.from.count() % profiles.segments.size();
    const ProfileSegment segment = profiles.segments[place];
    COMPARE_IN(describe(scope),
               static_cast<Time>(listProfileSegment(random.trace, scope, profiles.segments, place).instances.total),
               (counts[{0, indexOf(segment.part), random.nameOf(segment.function)}]));
}

/// One segment, with these times.
std::string clustersText(const std::vector<double>& times, std::size_t count)
{
    ProcessProfiles profiles{{ProfileSegment{}}};
    for (const double time : times) {
        profiles.ranks.push_back(static_cast<ProcessId>(profiles.ranks.size()));
        profiles.times.push_back({time});
    }
    std::vector<std::string> texts;
    for (const ProcessCluster& cluster : clusterProcesses(profiles, count))
        texts.push_back(fmt::format("{}: {} {} {}", formatRanks(cluster.ranks), cluster.least[0], cluster.mean[0],
                                    cluster.most[0]));
    return fmt::to_string(fmt::join(texts, " | "));
}

} // namespace

class ProcessProfilesTest : public QObject {
    Q_OBJECT

private slots:
    void profilesMatchBruteForce()
    {
        for (const RandomTrace& random : std::span(randomTraces()).first(4)) {
            int number = 0;
            for (Scope scope : random.scopes) {
                if (++number % 3 == 0)
                    scope.filter.duration = {Nanoseconds{20}, Nanoseconds{number * 20}};
                if (!QTest::currentTestFailed())
                    checkProfiles(random, scope);
            }
        }
    }

    void otherThreadsAreAveragedApartFromTheMainOne()
    {
        SmallTrace small;
        const OTF2_LocationRef first = small.writer().addThread(0, "first");
        const OTF2_LocationRef second = small.writer().addThread(0, "second");
        small.calls(0, "0+main 100-main").calls(first, "0+work 60-work").calls(second, "0+work 20-work");
        const Trace trace = small.open();
        const ProcessProfiles profiles = queryProcessProfiles(trace, {trace.definitions().wholeRange()}, 0);
        COMPARE_IN("bars", barsOfProcess(profiles, 0), (std::array<double, 3>{100, 40, 0}));
    }

    void similarProcessesAreClustered()
    {
        const std::vector<double> times{100, 98, 50, 102, 52, 10};
        COMPARE_TEXT(clustersText(times, 0), "0-1,3: 98 100 102 | 2,4: 50 51 52 | 5: 10 10 10");
        COMPARE_TEXT(clustersText({100, 98, 10}, 2), "0-1: 98 99 100 | 2: 10 10 10");
        COMPARE_TEXT(clustersText({7, 7, 7}, 2), "0-2: 7 7 7");
        COMPARE_TEXT(clustersText({7, 7}, 2), "0: 7 7 7 | 1: 7 7 7");
        COMPARE_TEXT(clustersText({}, 0), "");
    }

    void oneOutlierAmongThousandsStandsAlone()
    {
        std::vector<double> times(10'000, 100);
        times[4321] = 80;
        COMPARE_TEXT(clustersText(times, 0), "0-4320,4322-9999: 100 100 100 | 4321: 80 80 80");
    }

    void trafficMatchesBruteForce()
    {
        forEachScope([](const RandomTrace& random, const Scope& scope) {
            // Senders in pairs; receivers alone, and without rank 0.
            RankBins senders{{}, (random.truth.ranks + 1) / 2};
            RankBins receivers{{}, random.truth.ranks - 1};
            for (std::uint32_t rank = 0; rank < random.truth.ranks; ++rank) {
                senders.bins.push_back(rank / 2);
                receivers.bins.push_back(rank == 0 ? RankBins::outside : rank - 1);
            }
            std::vector<Traffic> expected(senders.count * receivers.count);
            std::vector<Time> sentInFirst;
            for (const TrueMessage& message : random.truth.messages) {
                if (message.receiver == 0 || !startsIn(scope, message.sent) || !keepsRank(scope, message.sender)
                    || !keepsRank(scope, message.receiver)
                    || !(keepsName(scope, message.sendCall.function) || keepsName(scope, message.receiveCall.function)))
                    continue;
                const std::size_t cell = message.sender / 2 * receivers.count + message.receiver - 1;
                Traffic& sum = expected[cell];
                ++sum.count;
                sum.bytes += message.bytes;
                if (message.received >= message.sent)
                    sum = {sum.count, sum.bytes, sum.timed + 1, sum.timedBytes + message.bytes,
                           sum.time + Nanoseconds{message.received - message.sent}};
                if (cell == 0)
                    sentInFirst.push_back(message.sent);
            }
            QVERIFY2(queryTraffic(random.trace, scope, senders, receivers) == expected, describe(scope).c_str());
            std::vector<Time> listed;
            const Instances instances = queryTrafficInstances(random.trace, scope, senders, receivers, 0);
            listed.reserve(instances.first.size());
            for (const Instance& instance : instances.first)
                listed.push_back(queryMessage(random.trace, std::get<MessageId>(instance)).sendTime.count());
            std::ranges::sort(sentInFirst);
            COMPARE_IN(describe(scope), listed, sentInFirst);
        });
    }
};

WARPLINE_SUITE(process_profiles, ProcessProfilesTest)

} // namespace warpline::test

#include "process_profiles_test.moc"
