// Message matching and the message queries, against brute force.
#include "model/query/details.h"
#include "tests/model/random_trace.h"
#include "tests/support/compare.h"
#include "tests/support/suite.h"

#include <set>

namespace warpline::test {
namespace {

std::set<std::uint64_t> sizesOfLines(const Trace& trace, const MessageLines& lines)
{
    std::set<std::uint64_t> sizes;
    for (const MessageLine& line : lines.lines)
        sizes.insert(queryMessage(trace, line.id).bytes);
    return sizes;
}

} // namespace

class MessagesTest : public QObject {
    Q_OBJECT

private slots:
    void eachSendMeetsTheReceivePostedForIt()
    {
        for (const RandomTrace& random : randomTraces()) {
            const auto callOf = [&](const std::optional<CallId>& id) {
                const Call call = queryCall(random.trace, id.value());
                return std::tuple(random.nameOf(call.function), call.start.count(), call.end.count());
            };
            const auto tupleOf = [](const TrueCall& call) { return std::tuple(call.function, call.start, call.end); };
            visitMessages(random.trace, random.scopes[0], [&](const Message& message) {
                const TrueMessage& expected = random.truth.messages.at(message.bytes - 1);
                QCOMPARE(indexOf(message.sender), expected.sender);
                QCOMPARE(indexOf(message.receiver), expected.receiver);
                QCOMPARE(random.trace.definitions()[message.communicator].name, expected.communicator);
                QCOMPARE(message.tag, expected.tag);
                QCOMPARE(message.sendTime.count(), expected.sent);
                QCOMPARE(message.receiveTime.count(), expected.received);
                COMPARE_IN(message.bytes, callOf(message.sendCall), tupleOf(expected.sendCall));
                COMPARE_IN(message.bytes, callOf(message.receivePostCall), tupleOf(expected.postCall));
                COMPARE_IN(message.bytes, callOf(message.receiveCall), tupleOf(expected.receiveCall));
                QCOMPARE(std::get<0>(callOf(message.sendDoneCall)),
                         expected.sendCall.function == "MPI_Send" ? "MPI_Send" : "MPI_Test");
                for (const CallId end : {*message.sendCall, *message.receiveCall}) {
                    const CallDetails details = queryCallDetails(random.trace, end);
                    QCOMPARE(details.messages.size(), 1);
                    QCOMPARE(details.messages[0].id, message.id);
                }
            });
        }
    }

    void aMessageBelongsToTheWindowOfItsSend()
    {
        forEachFilteredScope([](const RandomTrace& random, const Scope& scope) {
            using Pairs = std::map<std::pair<std::size_t, std::size_t>, std::pair<std::uint64_t, std::uint64_t>>;
            Pairs expectedPairs;
            std::multiset<std::uint64_t> expectedSizes;
            for (const TrueMessage& message : random.truth.messages) {
                if (!keepsTrueMessage(scope, message) || !startsIn(scope, message.sent))
                    continue;
                expectedSizes.insert(message.bytes);
                auto& own = expectedPairs[{message.sender, message.receiver}];
                own = {own.first + 1, own.second + message.bytes};
            }
            Pairs pairs;
            for (const PairStatistics& row : queryMessagePairs(random.trace, scope)) {
                QCOMPARE(row.unmatched, 0);
                pairs[{indexOf(row.sender), indexOf(row.receiver)}] = {row.count, row.bytes};
            }
            COMPARE_IN(describe(scope), pairs, expectedPairs);

            std::multiset<std::uint64_t> sizes;
            std::vector<Nanoseconds> times;
            visitMessages(random.trace, scope, [&](const Message& message) {
                sizes.insert(message.bytes);
                times.push_back(message.sendTime);
            });
            COMPARE_IN(describe(scope), sizes, expectedSizes);
            QVERIFY(std::ranges::is_sorted(times));
        });
    }

    void linesAreThoseThatCrossTheWindow()
    {
        forEachFilteredScope([](const RandomTrace& random, const Scope& scope) {
            std::set<std::uint64_t> expected;
            for (const TrueMessage& message : random.truth.messages) {
                if (keepsTrueMessage(scope, message) && message.sent < scope.range.to.count()
                    && message.received >= scope.range.from.count())
                    expected.insert(message.bytes);
            }
            const MessageLines all = queryMessageLines(random.trace, {scope, 100'000, 0});
            COMPARE_IN(describe(scope), sizesOfLines(random.trace, all), expected);
            QCOMPARE(all.total, expected.size());

            const MessageLines thinned = queryMessageLines(random.trace, {scope, 50, 10});
            COMPARE_IN(describe(scope), thinned.total, expected.size());
            QVERIFY(thinned.lines.size() <= 100);
            QVERIFY(std::ranges::includes(expected, sizesOfLines(random.trace, thinned)));
            QVERIFY(thinned.lines.size() == expected.size() || thinned.density.size() == 10);
        });
    }

    void zoomingInOnlyAddsLines()
    {
        const RandomTrace& random = randomTraces().back();
        Scope scope = random.scopes[0];
        for (; scope.range.to.count() > 100; scope.range.to /= 2) {
            const Scope half{{scope.range.from, scope.range.to / 2}};
            const auto closer = sizesOfLines(random.trace, queryMessageLines(random.trace, {half, 50, 0}));
            for (const MessageLine& line : queryMessageLines(random.trace, {scope, 50, 0}).lines)
                QVERIFY(line.sendTime >= half.range.to || closer.contains(queryMessage(random.trace, line.id).bytes));
        }
    }
};

WARPLINE_SUITE(messages, MessagesTest)

} // namespace warpline::test

#include "messages_test.moc"
