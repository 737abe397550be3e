// Every query that travels: over shards beside one index, and with damaged arguments.
#include "model/query/blended_rows.h"
#include "model/query/collective_batches.h"
#include "model/remote/linked_peers.h"
#include "model/remote/query_list.h"
#include "model/remote/session.h"
#include "model/remote/spared_rows.h"
#include "tests/model/every_query.h"
#include "tests/model/random_trace.h"
#include "tests/support/compare.h"
#include "tests/support/mutation.h"
#include "tests/support/scratch.h"
#include "tests/support/served.h"
#include "tests/support/suite.h"

#include <set>

namespace warpline::test {
namespace {

/// A rank of a server, as its first rank sees it.
struct RankInProcess {
    RankInProcess(const Trace& trace, std::size_t member, std::size_t members)
    {
        const std::size_t ranks = trace.definitions().processes.size();
        served.setOpened(
            {trace.withShare({member, members, ranks * member / members, ranks * (member + 1) / members})});
    }

    remote::ServedTrace served;
    std::shared_ptr<remote::Link> link = std::make_shared<remote::Link>([this](const std::string& message) {
        const std::scoped_lock lock(mutex);
        session.receive(message);
    });
    std::mutex mutex;
    remote::Session session{served, remote::Session::Asker::FirstRank,
                            [this](const std::string& message) { link->receive(message); }};
};

} // namespace

class RemoteQueriesTest : public QObject {
    Q_OBJECT

    ScratchFolder m_folder;
    Truth m_truth = writeRandomTrace(m_folder / "run", 3, 300);
    Trace m_trace = Trace::open(m_folder / "run");

    std::vector<Scope> scopes() const
    {
        const TimeRange whole = m_trace.definitions().wholeRange();
        return {{whole},
                {{whole.to / 3, whole.to / 2}, {.ranks = {ProcessId{0}, ProcessId{2}}}},
                {whole, {.hiddenGroups = {"Application"}, .duration = {Nanoseconds{20}}}}};
    }

private slots:
    void theseTestsAskEveryQuery()
    {
        std::set<std::string> asked;
        for (const remote::Request& request : everyRequest(m_trace, scopes().front()))
            asked.insert(request.query);
        for (const remote::ListedQuery& query : remote::listedQueries())
            COMPARE_IN(query.name, asked.contains(std::string(query.name)), query.forClients);
    }

    void shardsAnswerAsOneIndexDoes()
    {
        for (const std::size_t members : {2, 7}) {
            // Each opening has its own kept results, as each process would.
            std::list<RankInProcess> ranks;
            std::vector<std::shared_ptr<remote::Link>> links;
            const Trace first = Trace::open(m_folder / "run");
            for (std::size_t member = 0; member < members; ++member)
                links.push_back(
                    ranks.emplace_back(member == 0 ? first : Trace::open(m_folder / "run"), member, members).link);
            const Trace sharded = first.withShare({}, std::make_shared<remote::LinkedPeers>(links));
            for (const Scope& scope : scopes()) {
                for (const remote::Request& request : everyRequest(m_trace, scope)) {
                    QVERIFY2(answerTo(request, sharded) == answerTo(request, m_trace),
                             fmt::format("{} over {} in {}", request.query, members, describe(scope)).c_str());
                }
            }
        }
    }

    void crowdedRowsGetWiderPixelsUntilTheyFit()
    {
        RowsQuery query{m_trace.definitions().wholeRange(), 1200};
        for (const TrueLane& lane : m_truth.lanes)
            query.rows.push_back({lane.id});
        QCOMPARE(querySparedRows(m_trace, query, mostRowBytesOfAFrame).step, 1);
        LocalServer server(m_trace);
        const Trace remote = server.connect();
        const std::uint64_t before = remote.linkState().bytesMoved;
        const SparedRows spared = querySparedRows(remote, query, 500);
        QVERIFY(spared.step > 1);
        QCOMPARE_LT(remote.linkState().bytesMoved - before, 800U);
        query.width /= spared.step;
        const auto coarse = queryBlendedRows(m_trace, query);
        for (std::size_t row = 0; row < coarse.size(); ++row) {
            QCOMPARE(spared.pictures[row].runs.size(), coarse[row].runs.size());
            for (std::size_t i = 0; i < coarse[row].runs.size(); ++i) {
                QCOMPARE(spared.pictures[row].runs[i].x, coarse[row].runs[i].x * 1200 / query.width);
                QCOMPARE(spared.pictures[row].runs[i].function, coarse[row].runs[i].function);
            }
        }
    }

    void damagedArgumentsAreAnsweredOrRefused()
    {
        std::mt19937_64 random(1);
        int answered = 0;
        int refused = 0;
        for (remote::Request request : everyRequest(m_trace, scopes()[1])) {
            const std::string sound = request.arguments;
            for (int round = 0; round < 60; ++round) {
                request.arguments = mutated(sound, random);
                try {
                    answerTo(request, m_trace);
                    ++answered;
                } catch (const std::exception&) {
                    ++refused;
                }
            }
        }
        QVERIFY(answered > 200 && refused > 200);
    }

    void batchesHoldTheInstancesThatMatchingFinds()
    {
        using Members = std::vector<std::pair<std::size_t, std::uint32_t>>;
        const auto add
            = [](std::multiset<Members>& all, const CommunicatorInstances& some, std::size_t first, std::size_t last) {
                  for (; first < last; ++first) {
                      Members members;
                      for (const CollectiveShare& share : some[first])
                          members.emplace_back(indexOf(share.location), share.row);
                      all.insert(members);
                  }
              };
        std::size_t orderly = 0;
        for (const RandomTrace& random : randomTraces()) {
            std::multiset<Members> expected;
            for (const CommunicatorInstances& some : matchCollectives(random.trace.index()))
                add(expected, some, 0, some.size());
            const CollectivePlan plan = planCollectives(random.trace, 1);
            orderly += plan.orderly.size();
            std::mutex mutex;
            std::multiset<Members> batched;
            visitCollectiveBatches(random.trace, plan,
                                   [&](const CommunicatorInstances& some, std::size_t first, std::size_t last) {
                                       const std::scoped_lock lock(mutex);
                                       add(batched, some, first, last);
                                   });
            QVERIFY(batched == expected);
        }
        QVERIFY(orderly > 0);
    }
};

WARPLINE_SUITE(remote_queries, RemoteQueriesTest)

} // namespace warpline::test

#include "remote_queries_test.moc"
