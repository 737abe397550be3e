// Indexes of some ranks: the shards of a team, the previews of a build, and a part that the user chose.
#include "model/index/team.h"
#include "model/query/functions.h"
#include "model/query/messages.h"
#include "model/report/report.h"
#include "tests/model/random_trace.h"
#include "tests/support/compare.h"
#include "tests/support/small_trace.h"
#include "tests/support/suite.h"

#include <barrier>
#include <future>

namespace warpline::test {
namespace {

struct MeetingRoom {
    std::vector<std::string> said;
    std::string answer{};
    std::barrier<> barrier{std::ssize(said)};
};

class ThreadTeam : public Team {
public:
    ThreadTeam(MeetingRoom& room, std::size_t member)
        : m_room(room)
        , m_member(member)
    {
    }

    std::size_t member() const override { return m_member; }
    std::size_t size() const override { return m_room.said.size(); }

    std::string meet(std::string own, const Combine& combine) override
    {
        m_room.said[m_member] = std::move(own);
        m_room.barrier.arrive_and_wait();
        if (leads())
            m_room.answer = combine(m_room.said);
        m_room.barrier.arrive_and_wait();
        return m_room.answer;
    }

private:
    MeetingRoom& m_room;
    std::size_t m_member;
};

std::vector<Trace> openAsTeam(const std::filesystem::path& run, std::size_t size)
{
    MeetingRoom room{std::vector<std::string>(size)};
    std::vector<std::future<Trace>> members;
    for (std::size_t member = 0; member < size; ++member) {
        members.push_back(std::async(std::launch::async, [&, member] {
            ThreadTeam team(room, member);
            return Trace::open(run, {.team = &team});
        }));
    }
    std::vector<Trace> traces;
    for (std::future<Trace>& member : members)
        traces.push_back(member.get());
    return traces;
}

} // namespace

class SharesTest : public QObject {
    Q_OBJECT

    ScratchFolder m_folder;
    std::filesystem::path m_run = m_folder / "run";
    Truth m_truth = writeRandomTrace(m_run, 3, 300);
    Trace m_whole = Trace::open(m_run);

private slots:
    void sharesAreContiguousAndEven()
    {
        using Starts = std::vector<std::size_t>;
        QCOMPARE(shareOut(std::vector<std::uint64_t>(6, 50), 3), (Starts{0, 2, 4, 6}));
        QCOMPARE(shareOut(std::vector<std::uint64_t>{300, 100, 100, 100}, 2), (Starts{0, 1, 4}));
        QCOMPARE(shareOut(std::vector<std::uint64_t>(4, 0), 2), (Starts{0, 2, 4}));
        QCOMPARE(shareOut(std::vector<std::uint64_t>{7}, 3), (Starts{0, 0, 1, 1}));
        QCOMPARE(shareOut({}, 2), (Starts{0, 0, 0}));
    }

    void aTeamBuildsWhatOneBuilds()
    {
        for (const std::size_t size : {2, 3, 9}) {
            const ScratchCache cache;
            std::vector<Trace> traces = openAsTeam(m_run, size);
            QCOMPARE(filesUnder(cache.path()).size(), size);
            bool built = false;
            traces.push_back(Trace::open(m_run, {.progress = [&](double) { built = true; }}));
            QVERIFY(!built);
            for (const Trace& trace : {traces.front(), traces[size - 1], traces.back()}) {
                for (const Report& report : allReports())
                    COMPARE_IN(report.name, reportText(trace, report.name), reportText(m_whole, report.name));
            }
        }
    }

    void aLostShardIsBuiltAgain()
    {
        const ScratchCache cache;
        openAsTeam(m_run, 2);
        for (const std::filesystem::path& file : filesUnder(cache.path())) {
            if (file.stem().extension() == ".1")
                QVERIFY(std::filesystem::remove(file));
        }
        QCOMPARE(filesUnder(cache.path()).size(), 1);
        COMPARE_TEXT(reportText(Trace::open(m_run), "functions"), reportText(m_whole, "functions"));
    }

    void aPreviewHasTheTrueCallsOfTheLocationsThatItShows()
    {
        const ScratchCache cache;
        std::vector<Trace> previews;
        const Trace whole = Trace::open(
            m_run, {.preview = [&](const Trace& preview) { previews.push_back(preview); }, .previewInterval = {}});
        QVERIFY(!previews.empty() && !whole.definitions().loading);
        COMPARE_TEXT(reportText(whole, "waits"), reportText(m_whole, "waits"));
        for (const Trace& preview : previews) {
            const Definitions& definitions = preview.definitions();
            QVERIFY(definitions.loading && definitions.events > 0);
            std::uint64_t expected = 0;
            for (const TrueLane& lane : m_truth.lanes) {
                const bool shown = definitions[lane.id.location].lanes > 0;
                QVERIFY(!shown || !definitions.processes[lane.rank].absent);
                expected += shown ? lane.calls.size() : 0;
            }
            std::uint64_t calls = 0;
            for (const FunctionStatistics& row : queryFunctions(preview, {definitions.wholeRange()}))
                calls += row.calls;
            QCOMPARE(calls, expected);
        }
    }

    void someRanksHaveTheFiguresThatAFilterGives()
    {
        QVERIFY(m_truth.ranks >= 3);
        const Trace part = Trace::open(m_run, {.part = {"0,2"}});
        const Scope scope{m_whole.definitions().wholeRange(), {{ProcessId{0}, ProcessId{2}}}};
        QVERIFY(part.definitions().processes[1].absent && !part.definitions().processes[2].absent);
        QCOMPARE(part.definitions().problems.size(), m_whole.definitions().problems.size());
        QVERIFY(queryFunctions(part, {scope.range}) == queryFunctions(m_whole, scope));
        const auto matchedOf = [](const Trace& trace, const Scope& within) {
            std::vector<std::pair<std::uint64_t, Nanoseconds>> matched;
            visitMessages(trace, within,
                          [&](const Message& message) { matched.emplace_back(message.bytes, message.receiveTime); });
            return matched;
        };
        QVERIFY(!matchedOf(m_whole, scope).empty());
        QVERIFY(matchedOf(part, {scope.range}) == matchedOf(m_whole, scope));
        QVERIFY_THROWS_EXCEPTION(Error, Trace::open(m_run, {.part = {"900"}}));
    }
};

WARPLINE_SUITE(shares, SharesTest)

} // namespace warpline::test

#include "shares_test.moc"
