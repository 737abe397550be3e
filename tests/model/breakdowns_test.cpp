// The queries behind the table charts, against brute force.
#include "model/query/collectives.h"
#include "model/query/function_groups.h"
#include "model/query/io.h"
#include "model/query/kernel_classes.h"
#include "model/query/message_classes.h"
#include "model/query/operation_calls.h"
#include "model/query/projected_ranges.h"
#include "model/query/transfer_classes.h"
#include "tests/model/random_trace.h"
#include "tests/support/compare.h"
#include "tests/support/small_trace.h"
#include "tests/support/suite.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace warpline::test {
namespace {

using Spans = std::vector<std::pair<Time, Time>>;

bool keepsCallOfRank(const Scope& scope, std::uint32_t rank, const TrueCall& call)
{
    return keepsRank(scope, rank) && keepsTrueCall(scope, call);
}

Time leastOfSizeClass(std::uint64_t bytes)
{
    Time least = bytes > 0 ? 1 : 0;
    while (least > 0 && static_cast<std::uint64_t>(2 * least) <= bytes)
        least *= 2;
    return least;
}

void checkListing(const Trace& trace, const Listing& listing, Spans expected)
{
    const auto spanOf = [&](const Instance& instance) {
        if (const auto* id = std::get_if<CallId>(&instance)) {
            const Call call = queryCall(trace, *id);
            return Spans::value_type{call.start.count(), call.end.count()};
        }
        const Message message = queryMessage(trace, std::get<MessageId>(instance));
        return Spans::value_type{message.sendTime.count(), message.receiveTime.count()};
    };
    Spans listed(listing.instances.first.size());
    std::ranges::transform(listing.instances.first, listed.begin(), spanOf);
    QCOMPARE(listing.instances.total, expected.size());
    QVERIFY(std::ranges::is_sorted(listed, {}, &Spans::value_type::first));
    std::ranges::sort(listed);
    std::ranges::sort(expected);
    COMPARE_IN("a listing", listed, expected);
    const auto length = [](const Spans::value_type& span) { return span.second - span.first; };
    QCOMPARE(listing.longest.has_value(), !expected.empty());
    if (listing.longest)
        QCOMPARE(length(spanOf(*listing.longest)), length(std::ranges::max(expected, {}, length)));
}

Time lengthOfAll(const Spans& spans)
{
    Time sum = 0;
    for (const auto& [from, to] : spans)
        sum += to - from;
    return sum;
}

void checkKernelClass(const Trace& trace, const Scope& scope, KernelSplit split, const KernelClassStatistics& row,
                      const std::vector<TrueOperation>& kernels)
{
    Spans spans;
    Spans queues;
    std::vector<Time> durations;
    for (const TrueOperation& kernel : kernels) {
        spans.emplace_back(kernel.call.start, kernel.call.end);
        queues.emplace_back(kernel.launch, kernel.call.start);
        durations.push_back(kernel.call.end - kernel.call.start);
    }
    std::ranges::sort(durations);
    QCOMPARE(row.calls, kernels.size());
    QCOMPARE(row.total.count(), lengthOfAll(spans));
    QCOMPARE(row.medianNs, (durations[(row.calls - 1) / 2] + durations[row.calls / 2]) / 2.0);
    QCOMPARE(row.durations.min.count(), durations.front());
    QCOMPARE(row.durations.max.count(), durations.back());
    QCOMPARE(row.queued, row.calls);
    QCOMPARE(row.queueTotal.count(), lengthOfAll(queues));
    QCOMPARE(std::reduce(row.durations.counts.begin(), row.durations.counts.end()), row.calls);
    for (std::size_t bin = 0; bin < DurationHistogram::bins; ++bin) {
        const Bounds<Nanoseconds> bounds = row.durations.boundsOf(bin);
        const auto inside = [&](Time duration) { return bounds.contains(Nanoseconds(duration)); };
        QCOMPARE(static_cast<Time>(row.durations.counts[bin]), std::ranges::count_if(durations, inside));
    }
    if (row.key.grid[0] % 100 == 0)
        checkListing(trace, listKernels(trace, scope, split, row.key), spans);
}

} // namespace

class BreakdownsTest : public QObject {
    Q_OBJECT

private slots:
    void nestedCallsOfAGroupCountOnce()
    {
        forEachFilteredScope([](const RandomTrace& random, const Scope& scope) {
            const Trace& trace = random.trace;
            const Definitions& definitions = trace.definitions();
            std::map<std::string, Group> groupOf;
            for (std::size_t i = 0; i < definitions.functions.size(); ++i)
                groupOf[random.nameOf(static_cast<FunctionId>(i))] = definitions.functions[i].shownGroup();
            std::map<Group, Spans> calls;
            std::map<Group, Time> inclusive;
            for (const TrueLane& lane : random.truth.lanes) {
                std::map<Group, Time> coveredTo;
                for (const TrueCall& call : lane.calls) {
                    if (!overlaps(scope, call) || !keepsCallOfRank(scope, lane.rank, call))
                        continue;
                    const Group group = groupOf.at(call.function);
                    const Time from = std::max({call.start, scope.range.from.count(), coveredTo[group]});
                    coveredTo[group] = std::max(std::min(call.end, scope.range.to.count()), from);
                    inclusive[group] += coveredTo[group] - from;
                    calls[group].emplace_back(call.start, call.end);
                }
            }
            const auto rows = queryFunctionGroups(trace, scope);
            COMPARE_IN(describe(scope), rows.size(), calls.size());
            for (const FunctionGroupStatistics& row : rows) {
                COMPARE_IN(describe(scope), row.inclusive.count(), inclusive[row.group]);
                QCOMPARE(row.calls, calls[row.group].size());
                QVERIFY(row.exclusive <= row.inclusive);
                if (row.calls < 2000) {
                    checkListing(trace, listCallsOf(trace, functionsShownIn(definitions, row.group), scope),
                                 calls[row.group]);
                }
            }
        });
    }

    void aLongListingKeepsTheEarliestAndKnowsTheLongest()
    {
        SmallTrace run(2);
        constexpr std::uint64_t each = 3 * mostInstances;
        const OTF2_RegionRef step = run.writer().region("step");
        for (const OTF2_LocationRef rank : {0, 1}) {
            OTF2_EvtWriter* out = run.events(rank);
            for (std::uint64_t i = 0; i < each; ++i) {
                OTF2_EvtWriter_Enter(out, nullptr, 2 * i, step);
                OTF2_EvtWriter_Leave(out, nullptr, 2 * i + 1, step);
            }
        }
        const Trace trace = run.calls(1, "900000+step 900005-step").open();
        const auto functions = functionsShownIn(trace.definitions(), Group::Application);
        const Listing listing = listCallsOf(trace, functions, {trace.definitions().wholeRange()});
        QCOMPARE(listing.instances.total, 2 * each + 1);
        QCOMPARE(listing.instances.first.size(), mostInstances);
        QVERIFY(listing.instances.first.back() == Instance(CallId{{LocationId{1}}, mostInstances - 2}));
        QVERIFY(listing.longest == Instance(CallId{{LocationId{1}}, 2 * each}));
    }

    void kernelsSplitByShapeDeviceAndStream()
    {
        forEachFilteredScope([](const RandomTrace& random, const Scope& scope) {
            for (const auto split : {KernelSplit::None, KernelSplit::Shape, KernelSplit::Device, KernelSplit::Stream}) {
                const auto keyOf = [&](std::uint64_t blocks, std::size_t rank, LocationId stream) {
                    return std::array<std::uint64_t, 4>{0, blocks, rank, indexOf(stream)}.at(indexOf(split));
                };
                std::map<std::pair<std::string, std::uint64_t>, std::vector<TrueOperation>> expected;
                for (const TrueOperation& kernel : random.truth.operations) {
                    if (kernel.direction == Direction::Unknown && startsIn(scope, kernel.call.start)
                        && keepsCallOfRank(scope, kernel.rank, kernel.call))
                        expected[{kernel.call.function, keyOf(kernel.amount, kernel.rank, kernel.lane.location)}]
                            .push_back(kernel);
                }
                const auto rows = queryKernelClasses(random.trace, scope, split);
                COMPARE_IN(describe(scope), rows.size(), expected.size());
                for (const KernelClassStatistics& row : rows) {
                    const std::uint64_t key = keyOf(row.key.grid[0], indexOf(row.key.rank), row.key.stream);
                    checkKernelClass(random.trace, scope, split, row,
                                     expected.at({random.nameOf(row.key.function), key}));
                }
            }
        });
    }

    void aKernelBelongsToTheInnermostRangeAroundItsLaunch_data()
    {
        QTest::addColumn<int>("paradigm");
        QTest::newRow("NVTX") << int{OTF2_PARADIGM_CUDA};
        QTest::newRow("OpenACC") << int{OTF2_PARADIGM_OPENACC};
        QTest::newRow("Kokkos") << int{OTF2_PARADIGM_KOKKOS};
    }

    void aKernelBelongsToTheInnermostRangeAroundItsLaunch()
    {
        QFETCH(int, paradigm);
        const bool nvtx = paradigm == OTF2_PARADIGM_CUDA;
        SmallTrace run;
        Otf2Writer& writer = run.writer();
        const OTF2_LocationRef stream = writer.addStream(0, 0, "CUDA[0:7]");
        const auto cuda = [&](const char* name, const char* file) {
            return writer.region(name, OTF2_PARADIGM_CUDA, OTF2_REGION_ROLE_FUNCTION, file);
        };
        const auto range = [&](const char* name, Time from, Time to, const auto& inside) {
            const OTF2_RegionRef region
                = nvtx ? cuda(name, "NVTX") : writer.region(name, static_cast<OTF2_Paradigm>(paradigm));
            OTF2_EvtWriter_Enter(run.events(0), nullptr, from, region);
            inside();
            OTF2_EvtWriter_Leave(run.events(0), nullptr, to, region);
        };
        const auto kernel = [&](OTF2_LocationRef where, Time from, Time duration) {
            OTF2_EvtWriter_Enter(run.events(where), nullptr, from, cuda("k", "CUDA_KERNEL"));
            OTF2_EvtWriter_Leave(run.events(where), nullptr, from + duration, cuda("k", "CUDA_KERNEL"));
        };
        const auto launch = [&](Time time, Time duration) {
            const OTF2_RegionRef call
                = writer.region("cudaLaunchKernel", OTF2_PARADIGM_CUDA, OTF2_REGION_ROLE_WRAPPER, "CUDART");
            OTF2_AttributeList* attributes = OTF2_AttributeList_New();
            OTF2_AttributeList_AddLocationRef(attributes, writer.attribute("CUDA_STREAM_REF", OTF2_TYPE_LOCATION),
                                              stream);
            OTF2_EvtWriter_Enter(run.events(0), attributes, time, call);
            OTF2_AttributeList_Delete(attributes);
            OTF2_EvtWriter_Leave(run.events(0), nullptr, time + 10, call);
            kernel(stream, time + 50, duration);
        };
        launch(0, 1);
        range("outer", 100, 700, [&] {
            launch(110, 2);
            range("inner", 200, 230, [&] {
                run.calls(0, "205+helper");
                launch(210, 4);
                run.calls(0, "225-helper");
            });
            launch(400, 8);
            launch(500, 16);
        });
        kernel(writer.addStream(0, 0, "CUDA[0:8]"), 800, 32);
        const Trace trace = run.calls(0, "900+end 901-end").open();

        std::map<std::string, std::array<Time, 2>> figures;
        const Scope whole{trace.definitions().wholeRange()};
        QCOMPARE(queryKernelClasses(trace, whole, nvtx ? KernelSplit::Construct : KernelSplit::Range).size(), 2U);
        QCOMPARE(queryProjections(trace, {}).streams.at(LocationId{1}).size(), 2U);
        for (const auto& row : queryKernelClasses(trace, whole, nvtx ? KernelSplit::Range : KernelSplit::Construct)) {
            const std::string none = row.key.launchUnknown ? "unknown" : "none";
            figures[row.key.range == FunctionId::None ? none : trace.definitions()[row.key.range].name]
                = {row.total.count(), static_cast<Time>(row.queued)};
        }
        const decltype(figures) expected{{"none", {1, 1}}, {"outer", {26, 3}}, {"inner", {4, 1}}, {"unknown", {32, 0}}};
        COMPARE_IN("time and queued kernels", figures, expected);
    }

    void transfersSplitByDirectionAndSize()
    {
        forEachFilteredScope([](const RandomTrace& random, const Scope& scope) {
            for (const TransferSplit split : {TransferSplit{true, false}, {false, true}, {true, true}}) {
                std::map<TransferClass, std::pair<Spans, std::uint64_t>> expected;
                for (const TrueOperation& copy : random.truth.operations) {
                    if (copy.direction == Direction::Unknown || !startsIn(scope, copy.call.start)
                        || !keepsCallOfRank(scope, copy.rank, copy.call))
                        continue;
                    TransferClass key{split.byDirection ? copy.direction : Direction::Unknown};
                    if (split.bySize)
                        key.size = leastOfSizeClass(copy.amount);
                    expected[key].first.emplace_back(copy.call.start, copy.call.end);
                    expected[key].second += copy.amount;
                }
                const auto rows = queryTransferClasses(random.trace, scope, split);
                COMPARE_IN(describe(scope), rows.size(), expected.size());
                for (const TransferClassStatistics& row : rows) {
                    const auto& own = expected[row.key];
                    QCOMPARE(row.count, own.first.size());
                    QCOMPARE(row.bytes, own.second);
                    QCOMPARE(row.total.count(), lengthOfAll(own.first));
                    checkListing(random.trace, listTransfers(random.trace, scope, split, row.key), own.first);
                }
            }
        });
    }

    void messagesSplitBySizeTagAndCommunicator()
    {
        forEachFilteredScope([](const RandomTrace& random, const Scope& scope) {
            const auto& communicators = random.trace.definitions().communicators;
            for (const auto split : {MessageSplit::Size, MessageSplit::Tag, MessageSplit::Communicator}) {
                std::map<Time, std::pair<Spans, std::uint64_t>> expected;
                for (const TrueMessage& message : random.truth.messages) {
                    if (!startsIn(scope, message.sent) || !keepsTrueMessage(scope, message))
                        continue;
                    const std::array<Time, 3> keys{
                        leastOfSizeClass(message.bytes), message.tag,
                        std::ranges::find(communicators, message.communicator, &Communicator::name)
                            - communicators.begin()};
                    expected[keys.at(indexOf(split))].first.emplace_back(message.sent, message.received);
                    expected[keys.at(indexOf(split))].second += message.bytes;
                }
                const auto rows = queryMessageClasses(random.trace, scope, split);
                COMPARE_IN(describe(scope), rows.size(), expected.size());
                for (const MessageClassStatistics& row : rows) {
                    const auto& own = expected[static_cast<Time>(row.key)];
                    QCOMPARE(row.count, own.first.size());
                    QCOMPARE(row.bytes, own.second);
                    QCOMPARE(row.total.count(), lengthOfAll(own.first));
                    checkListing(random.trace, listMessageClass(random.trace, scope, split, row.key), own.first);
                }
            }
        });
    }

    void unmatchedAndBackwardMessagesHaveNoTime()
    {
        SmallTrace run(2);
        run.send(0, 1, 0, 100).receive(1, 0, 20, 100).receive(1, 0, 30, 110).send(0, 1, 50, 110).send(0, 1, 90, 120);
        const Trace trace = run.open();
        const Scope scope{trace.definitions().wholeRange()};
        const auto rows = queryMessageClasses(trace, scope, MessageSplit::Size);
        QCOMPARE(rows.size(), 1U);
        const MessageClassStatistics& row = rows[0];
        COMPARE_IN("counts", (std::array{row.key, row.count, row.bytes, row.timed, row.timedBytes}),
                   (std::array<std::uint64_t, 5>{64, 3, 330, 1, 100}));
        QVERIFY(row.total == Nanoseconds{20} && row.min == row.total && row.max == row.total);
        const Listing listing = listMessageClass(trace, scope, MessageSplit::Size, 64);
        QCOMPARE(listing.instances.total, 3U);
        QVERIFY(listing.longest == listing.instances.first[0]);
    }

    void collectivesAndFileOperationsLeadToTheirCallsAndBack()
    {
        forEachFilteredScope([](const RandomTrace& random, const Scope& scope) {
            const Trace& trace = random.trace;
            const auto callsOf
                = [&](const std::vector<TruePart>& parts, StringId operation, const std::string& object) {
                      Spans spans;
                      for (const TruePart& part : parts) {
                          if (part.operation == trace.definitions()[operation] && part.object == object
                              && startsIn(scope, part.call.start) && keepsCallOfRank(scope, part.rank, part.call))
                              spans.emplace_back(part.call.start, part.call.end);
                      }
                      return spans;
                  };
            const auto longestOf
                = [&](const Listing& listing) { return queryCall(trace, std::get<CallId>(listing.longest.value())); };
            for (const CollectiveStatistics& row : queryCollectives(trace, scope)) {
                const CollectiveKey key{row.operation, row.communicator};
                const Listing listing = listCollectiveCalls(trace, scope, key);
                checkListing(
                    trace, listing,
                    callsOf(random.truth.collectives, row.operation, trace.definitions()[row.communicator].name));
                QVERIFY(collectivesEndingIn(trace, longestOf(listing)) == std::vector{key});
            }
            for (const IoStatistics& row : queryIo(trace, scope)) {
                const IoSelector key{row.file, row.operation};
                const Listing listing = listIoCalls(trace, scope, key);
                checkListing(trace, listing, callsOf(random.truth.io, row.operation, trace.definitions()[row.file]));
                QVERIFY(ioEndingIn(trace, longestOf(listing)) == std::vector{key});
            }
        });
    }

    void aCallWithManyCollectivesIsListedOnce()
    {
        SmallTrace run;
        run.calls(0, "0+main");
        constexpr Time barriers = 40'000;
        for (Time time = 0; time < barriers; ++time) {
            OTF2_EvtWriter_MpiCollectiveBegin(run.events(0), nullptr, time);
            OTF2_EvtWriter_MpiCollectiveEnd(run.events(0), nullptr, time + 1, OTF2_COLLECTIVE_OP_BARRIER, 0,
                                            OTF2_COLLECTIVE_ROOT_NONE, 0, 0);
        }
        const Trace trace = run.calls(0, "50000-main").open();
        const Scope scope{trace.definitions().wholeRange()};
        const CollectiveStatistics row = queryCollectives(trace, scope).at(0);
        checkListing(trace, listCollectiveCalls(trace, scope, {row.operation, row.communicator}), {{0, 50'000}});
    }
};

WARPLINE_SUITE(breakdowns, BreakdownsTest)

} // namespace warpline::test

#include "breakdowns_test.moc"
