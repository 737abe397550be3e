#include "model/view/kept_view.h"
#include "model/view/view_fit.h"
#include "tests/support/compare.h"
#include "tests/support/refusal.h"
#include "tests/support/scratch.h"
#include "tests/support/small_trace.h"
#include "tests/support/suite.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace warpline::test {

class SavedViewTest : public QObject {
    Q_OBJECT

    static Marker markerAt(std::int64_t time) { return {{Nanoseconds{time}, Nanoseconds{time}}, "", "note", "", true}; }

    static SavedView fullView()
    {
        return {.layout = {{{"timeline", 1, {{"pinned", "a \"b\"\n"}}}, {"timeline", 3}}, std::string(100, '[')},
                .range = TimeRange{Nanoseconds{5}, Nanoseconds{(std::int64_t{1} << 62) + 1}},
                .filter = {.ranks = {ProcessId{1}, ProcessId{9}},
                           .match = "é\\\\",
                           .hiddenFunctions = {"absent", "solve"},
                           .hiddenGroups = {"Gone", "MPI", "Mine"},
                           .duration = {Nanoseconds{1}, Nanoseconds{2}},
                           .messages = {{0, 4294967295}, {"ring"}, {0, ~std::uint64_t{0}}, {{}, Nanoseconds{7}}}},
                .annotations
                = {{{"Mine", "x+", {"main"}, 0x0000ff}, {"MPI"}}, {{"solve", 0xabcdef}}, {markerAt(9000)}}};
    }

    std::string refusal(const std::string& content) const
    {
        setContent(m_folder / "bad.wlview", content);
        return refusalOf([&] { readView(m_folder / "bad.wlview"); });
    }

    static std::string with(const std::string& members)
    {
        return R"({"format":"warpline-view","version":1,)" + members + "}";
    }

    ScratchFolder m_folder;
    SmallTrace m_small{2};
    std::filesystem::path m_trace;

private slots:
    void initTestCase()
    {
        m_trace = m_small.calls(0, "0+main 1000+solve 3000-solve 4000-main").calls(1, "0+solve 500-solve").anchor();
    }

    void init() { qputenv("XDG_DATA_HOME", (m_folder / QTest::currentTestFunction()).c_str()); }

    void everyFieldComesBack()
    {
        for (const SavedView& view : {fullView(), SavedView{}}) {
            writeView(m_folder / "a.wlview", view);
            QVERIFY(readView(m_folder / "a.wlview") == view);
        }
    }

    void bytesThatAreNoUtf8DoNotLoseTheSave()
    {
        SavedView view = fullView();
        view.annotations.markers[0].text = "a\xff";
        view.annotations.functionColors["\xc3"] = 1;
        writeView(m_folder / "\xfe.wlview", view);
        COMPARE_TEXT(readView(m_folder / "\xfe.wlview").annotations.markers[0].text, "a\uFFFD");
    }

    void aViewThatCouldNotBeReadAgainLeavesTheOldOne()
    {
        const std::filesystem::path file = m_folder / "good.wlview";
        writeView(file, fullView());
        QVERIFY_THROWS_EXCEPTION(Error, writeView(file, {.annotations = {.markers = {markerAt(-1)}}}));
        QVERIFY(readView(file) == fullView());
    }

    void aCrashInTheMiddleOfASaveLeavesTheOldView()
    {
        const std::filesystem::path file = m_folder / "crash.wlview";
        writeView(file, {});
        const pid_t child = fork();
        if (child == 0) {
            const rlimit hundredBytes{100, 100};
            std::signal(SIGXFSZ, [](int) { _exit(7); });
            setrlimit(RLIMIT_FSIZE, &hundredBytes);
            writeView(file, fullView());
            _exit(0);
        }
        int status = 0;
        waitpid(child, &status, 0);
        QCOMPARE(WEXITSTATUS(status), 7);
        QVERIFY(readView(file) == SavedView{});
    }

    void aBadFileIsRefusedWithItsNameAndThePlace()
    {
        const std::vector<std::pair<std::string, std::string>> cases{
            {"", "bad.wlview: line 1, column 1"},
            {"{\n  \"format\": ?", "line 2, column 13"},
            {"[\n1e999]", "line 2"},
            {std::string(1000000, '['), "line 1, column 33: it is nested"},
            {std::string(mostViewBytes + 1, ' '), "larger than 16 MiB"},
            {"[]", "at $: expected an object"},
            {"{}", "at $.format"},
            {R"({"format":"warpline-view","version":2,"range":"new"})", "version 2"},
            {with(R"("range":{"from_ns":5,"to_ns":5})"), "at $.range"},
            {with(R"("filter":{"ranks":[0,-1]})"), "at $.filter.ranks[1]"},
            {with(R"("filter":{"match":"+"})"), "at $.filter.match"},
            {with(R"("filter":{"messages":{"bytes":{"min":2,"max":1}}})"), "at $.filter.messages.bytes.max"},
            {with(R"("groups":[{"name":"a"},{"name":"b","color":"red"}])"), "at $.groups[1].color"},
            {with(R"("markers":[{"from_ns":1.5,"to_ns":2}])"), "at $.markers[0].from_ns"},
            {with(R"("panels":[{"name":"io","options":{"by":3}}])"), "at $.panels[0].options.by"},
            {with(R"("later":{"keys":[1]},"panels":[{"name":"pie","slices":2}])"), notRefused}};
        for (const auto& entry : cases)
            VERIFY_CONTAINS(refusal(entry.first), entry.second);
        QVERIFY_THROWS_EXCEPTION(Error, readView(m_folder.path()));
    }

    void whatAnotherTraceLacksIsNamed()
    {
        const Trace trace = Trace::open(m_trace);
        const FittedView fitted = fitView(fullView(), trace.definitions());
        QVERIFY(fitted.view.range == (TimeRange{Nanoseconds{5}, Nanoseconds{4001}}));
        QVERIFY(fitted.view.filter.ranks == std::vector{ProcessId{1}} && !fitted.lostRanks && !fitted.lostRange);
        COMPARE_IN("fit", fitted.view.filter.hiddenFunctions, std::vector<std::string>{"solve"});
        QVERIFY(fitted.view.filter.messages == fullView().filter.messages);
        QVERIFY(fitted.view.annotations == fullView().annotations);
        VERIFY_CONTAINS(misfitNotice(fitted.misfits),
                        "rank 9; function absent; group Gone; communicator ring; 1 marker");

        const FittedView lost
            = fitView({.range = TimeRange{Nanoseconds{4001}, Nanoseconds{5000}}, .filter = {{ProcessId{2}}}},
                      trace.definitions());
        QVERIFY(lost.lostRanks && lost.lostRange);
    }

    void aKeptViewThatCannotBeReadIsSetAsideEachTime()
    {
        KeptView kept(m_trace);
        QVERIFY(kept.path() == KeptView(m_trace.parent_path() / ".").path());
        std::string notice;
        kept.keep({}, notice);
        setContent(kept.path(), "{ damaged");
        QVERIFY(!kept.load(notice));
        VERIFY_CONTAINS(notice, "unread-1");
        setContent(kept.path(), R"({"format":"warpline-view","version":2})");
        kept.keep(fullView(), notice);
        VERIFY_CONTAINS(notice, "unread-2");
        COMPARE_TEXT(contentOf(filesUnder(keptViewFolder()).at(0)), "{ damaged");
        VERIFY_CONTAINS(contentOf(filesUnder(keptViewFolder()).at(1)), "\"version\":2");
    }

    void twoWindowsKeepEachOthersMarkersButARemovedOneGoes()
    {
        KeptView first(m_trace);
        KeptView second(m_trace);
        std::string notice;
        first.keep({.annotations = {.markers = {markerAt(1)}}}, notice);
        second.keep({.annotations = {.markers = {markerAt(2)}}}, notice);
        first.keep({.annotations = {.markers = {markerAt(3)}}}, notice);
        QVERIFY(readView(first.path()).annotations.markers == (std::vector{markerAt(3), markerAt(2)}));
    }
};

WARPLINE_SUITE(saved_view, SavedViewTest)

} // namespace warpline::test

#include "saved_view_test.moc"
