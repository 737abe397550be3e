// The built `warpline`, run as a script would run it.
#include "model/report/report.h"
#include "tests/support/compare.h"
#include "tests/support/small_trace.h"
#include "tests/support/suite.h"

#include <QImage>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

namespace warpline::test {
namespace {

constexpr const char* exampleFolder = WARPLINE_BINARY_DIR "/share/warpline/example";

struct Outcome {
    int status;
    std::string out;
    std::string errors;

    QJsonDocument json() const { return QJsonDocument::fromJson(out.c_str()); }
};

/// Without a display, and in a locale that writes decimal commas.
Outcome runWarpline(const std::vector<std::string>& arguments, const std::function<void(QProcess&)>& prepare = {})
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"})
        environment.remove(name);
    environment.insert("LC_ALL", "de_DE.UTF-8");
    QStringList words;
    for (const std::string& argument : arguments)
        words.push_back(QString::fromStdString(argument));
    QProcess process;
    process.setProcessEnvironment(environment);
    if (prepare)
        prepare(process);
    process.start(WARPLINE_BINARY_DIR "/bin/warpline", words);
    const bool ended = process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit;
    return {ended ? process.exitCode() : -1, process.readAllStandardOutput().toStdString(),
            process.readAllStandardError().toStdString()};
}

} // namespace

class CommandLineTest : public QObject {
    Q_OBJECT

    ScratchFolder m_folder;
    SmallTrace m_small{2};
    std::string m_trace;

private slots:
    void initTestCase()
    {
        m_small.calls(0, "0+main 1000+solve 3000-solve").send(0, 1, 3000, 64).calls(0, "4000-main");
        m_trace = m_small.calls(1, "0+solve 500-solve").receive(1, 0, 3500, 64).anchor();
    }

    void convertCutsATraceAndNamesWhatDiffers()
    {
        for (const char* name : {"cut", "cut.json.gz"}) {
            const Outcome outcome
                = runWarpline({"convert", m_trace, "-o", m_folder / name, "--from", "2us", "--ranks", "0"});
            QCOMPARE(outcome.status, 0);
            COMPARE_TEXT(outcome.out, "");
            VERIFY_CONTAINS(outcome.errors, "note: Time zero is the source's 2");
            COMPARE_TEXT(runWarpline({"stats", m_folder / name}).out,
                         runWarpline({"stats", m_trace, "--from", "2us", "--ranks", "0"}).out);
        }
    }

    void compareFailsOnlyOnASlowdownBeyondTheLimit()
    {
        SmallTrace slow(2);
        const std::string slower
            = slow.calls(0, "0+main 1000+solve 3000-solve 4400-main").calls(1, "0+solve 500-solve").anchor();
        const Outcome failed = runWarpline({"compare", m_trace, slower, "--fail-above", "5%", "--format", "json"});
        QCOMPARE(failed.status, 1);
        VERIFY_CONTAINS(failed.errors, "(+10.0%), which is above the limit of 5%");
        QCOMPARE(failed.json()[0]["change_ns"].toInt(), 400);
        QCOMPARE(runWarpline({"compare", m_trace, slower}).status, 0);
        QCOMPARE(runWarpline({"compare", m_trace, slower, "--fail-above", "5%", "--from=2s", "--to=3s"}).status, 2);
        VERIFY_CONTAINS(runWarpline({"stats", m_trace, "--from=2s", "--to=3s"}).errors, "past the end of the trace");
        QCOMPARE(runWarpline({"compare", m_trace, slower, "--fail-above", "10%"}).status, 0);
        QCOMPARE(runWarpline({"compare", slower, m_trace, "--fail-above", "5%"}).status, 0);
        QCOMPARE(runWarpline({"compare", m_trace, slower, "--fail-above", "0%", "--match", "solve"}).status, 0);
        QCOMPARE(runWarpline({"compare", m_trace, slower, "--fail-above", "5%", "--match", "main"}).status, 1);
        QCOMPARE(runWarpline({"compare", m_trace, slower, "--fail-above", "5%", "--match", "mian"}).status, 2);
        QCOMPARE(runWarpline({"compare", m_trace, slower, "--fail-above", "five"}).status, 2);
        QCOMPARE(runWarpline({"compare", m_trace, slower, "-o", slower}).status, 2);

        std::filesystem::remove(std::filesystem::path(slower).replace_extension() / "0.evt");
        const Outcome incomplete = runWarpline({"compare", m_trace, slower, "--fail-above", "5%"});
        QCOMPARE(incomplete.status, 2);
        VERIFY_CONTAINS(incomplete.errors, "incomplete (missing-event-file)");
    }

    void convertRefusesWhatItCannotOrMustNotWrite()
    {
        const std::string output = m_folder / "refused";
        QCOMPARE(runWarpline({"convert", m_trace}).status, 2);
        QCOMPARE(runWarpline({"convert", m_trace, "-o", m_trace}).status, 2);
        QCOMPARE(runWarpline({"convert", m_trace, "-o", output + "/below"}).status, 2);
        QCOMPARE(runWarpline({"convert", m_trace, "-o", output, "--from", "1s", "--to", "2s"}).status, 2);
        QVERIFY(!std::filesystem::exists(output));
    }

    void statsTakesAViewAndFlagsReplaceItsParts()
    {
        const std::string view = m_folder / "stats.wlview";
        const auto rows = [&](const std::string& members, std::vector<std::string> flags) {
            setContent(view, R"({"format": "warpline-view", "version": 1, )" + members + "}");
            flags.insert(flags.begin(), {"stats", m_trace, "--format", "csv", "--view", view});
            const Outcome outcome = runWarpline(flags);
            return outcome.status == 0 ? outcome.errors + outcome.out.substr(outcome.out.find('\n') + 1)
                                       : "refused: " + outcome.errors;
        };
        const std::string narrowed
            = R"("range": {"from_ns": 0, "to_ns": 2000}, "groups": [{"name": "Mine", "match": "^s"}],
            "filter": {"ranks": [0], "match": "^(main|solve)$", "hidden_functions": ["main"]})";
        COMPARE_TEXT(rows(narrowed, {}), "solve,solve,Mine,1,1000,1000\r\n");
        COMPARE_TEXT(rows(narrowed, {"--to", "4us", "--ranks", "0-1"}), "solve,solve,Mine,2,2500,2500\r\n");
        COMPARE_TEXT(rows(narrowed, {"--ranks", "0-1", "--max-duration", "1us"}), "solve,solve,Mine,1,500,500\r\n");
        COMPARE_TEXT(rows(narrowed, {"--hide-group", "Mine"}), "");
        COMPARE_TEXT(rows(narrowed, {"--hide", "main", "--hide", "solve"}), "");
        VERIFY_CONTAINS(rows(narrowed, {"--hide", "mian"}), "refused");
        VERIFY_CONTAINS(rows(R"("filter": {"ranks": [1, 5]})", {}),
                        "warning: Part of the view does not fit this trace: rank 5");
        VERIFY_CONTAINS(rows(R"("filter": {"ranks": [5]})", {}), "refused");
        VERIFY_CONTAINS(rows(R"("filter": {"ranks": [5]})", {"--ranks", "1"}), "1,500,500");
        VERIFY_CONTAINS(rows(R"("range": {"from_ns": 9000, "to_ns": 9001})", {}), "refused");
        VERIFY_CONTAINS(rows(R"("range": 3)", {}), "stats.wlview: at $.range");
        VERIFY_CONTAINS(runWarpline({m_trace, "--view", view}).errors, "stats.wlview: at $.range");
    }

    void messageFlagsNarrowAReport()
    {
        const auto count = [&](const char* flag, const char* value) {
            return runWarpline({"stats", m_trace, "--report", "messages", "--format", "json", flag, value})
                .json()
                .array()
                .size();
        };
        QCOMPARE(count("--min-bytes", "64"), 1);
        QCOMPARE(count("--max-bytes", "63B"), 0);
        QCOMPARE(count("--tags", "99"), 0);
        QCOMPARE(count("--max-message-time", "500ns"), 1);
        QCOMPARE(count("--min-message-time", "501ns"), 0);
    }

    void renderTakesOptionsFromTheViewAndFromFlags()
    {
        const std::string view = m_folder / "render.wlview";
        const std::string picture = m_folder / "options.svg";
        const auto drawn = [&](std::vector<std::string> flags) {
            flags.insert(flags.begin(), {"render", "-o", picture, "--chart", "functions"});
            flags.push_back(m_trace);
            const Outcome outcome = runWarpline(flags);
            return outcome.status == 0 ? contentOf(picture) : outcome.errors;
        };
        setContent(view, R"({"format": "warpline-view", "version": 1,
            "panels": [{"name": "functions", "options": {"by": "group"}}, {"name": "functions"}]})");
        const std::string byGroup = drawn({"--option", "by=group"});
        QVERIFY(byGroup != drawn({}) && byGroup == drawn({"--view", view}));
        QVERIFY(drawn({"--view", view, "--option", "by=function"}) == drawn({}));
        VERIFY_CONTAINS(drawn({"--option", "by=age"}), "Choose one of: function, group");
        VERIFY_CONTAINS(drawn({"--option", "age=3"}), "no option 'age'. Choose one of: ");
    }

    void renderRefusesANameThatTheTraceLacks()
    {
        const auto errorsOf = [&](const std::string& chart, const std::string& option) {
            return runWarpline({"render", m_trace, "-o", m_folder / "a.svg", "--chart", chart, "--option", option})
                .errors;
        };
        VERIFY_CONTAINS(errorsOf("counters", "counters=Time in Application;typo"),
                        "Choose one of: Time in Application");
        VERIFY_CONTAINS(errorsOf("call-stack", "location=7"), "Name a rank");
        VERIFY_CONTAINS(errorsOf("matrix", "senders=1-0"), "Write it like 0-3");
        COMPARE_TEXT(errorsOf("counters", "counters=Time in Application"), "");
        COMPARE_TEXT(errorsOf("matrix", "senders=0-1"), "");
    }

    void infoDescribesASoundTrace()
    {
        const Outcome outcome = runWarpline({"info", m_trace, "--format", "json"});
        QCOMPARE(outcome.status, 0);
        COMPARE_TEXT(outcome.errors, "");
        const QJsonDocument info = outcome.json();
        QCOMPARE(info["format"], "otf2");
        QCOMPARE(info["duration_ns"], 4000);
        QCOMPARE(info["processes"], 2);
        QCOMPARE(info["locations"], 2);
        QCOMPARE(info["gpu_streams"], 0);
        QCOMPARE(info["events"], 12);
        QCOMPARE(info["messages"], 1);
        QCOMPARE(info["problems"], QJsonArray());
    }

    void aDamagedTraceWarnsAndSucceeds()
    {
        SmallTrace damaged;
        const Outcome outcome = runWarpline({"info", damaged.calls(0, "0+a 5-b 9-a").anchor(), "--format", "json"});
        QCOMPARE(outcome.status, 0);
        VERIFY_CONTAINS(outcome.errors, "stray-leave");
        QCOMPARE(outcome.json()["problems"][0]["kind"], "stray-leave");
        QCOMPARE(outcome.json()["problems"][0]["count"], 1);
    }

    void optionsNarrowAReport()
    {
        const Outcome outcome = runWarpline({"stats", m_trace, "--format", "csv", "--from", "0.2us", "--to", "1500ns",
                                             "--ranks", "0", "--match", "^so"});
        COMPARE_TEXT(outcome.out,
                     "name,raw_name,group,calls,inclusive_ns,exclusive_ns\r\nsolve,solve,Application,1,500,500\r\n");
    }

    void theFormatFollowsTheExtension()
    {
        const Outcome outcome = runWarpline({"stats", m_trace, "--report", "message-list", "-o", m_folder / "ü b.CSV"});
        QCOMPARE(outcome.status, 0);
        COMPARE_TEXT(outcome.out, "");
        COMPARE_TEXT(contentOf(m_folder / "ü b.CSV"),
                     "sender,receiver,tag,communicator,bytes,send_ns,receive_ns\r\n0,1,0,world,64,3000,3500\r\n");
    }

    void noOutputReplacesAFileOfTheTrace()
    {
        for (const auto& file : filesUnder(std::filesystem::path(m_trace).parent_path())) {
            const std::string before = contentOf(file);
            const std::string link = m_folder / "link.png";
            std::filesystem::create_symlink(file, link);
            VERIFY_CONTAINS(runWarpline({"stats", m_trace, "-o", file}).errors, "part of the trace");
            QCOMPARE(runWarpline({"render", m_trace, "-o", link}).status, 2);
            QVERIFY(contentOf(file) == before);
            std::filesystem::remove(link);
        }
    }

    void aReplacedFileKeepsItsPermissions()
    {
        using std::filesystem::perms;
        const std::string file = m_folder / "private.csv";
        setContent(file, "old");
        std::filesystem::permissions(file, perms::owner_read | perms::owner_write);
        QCOMPARE(runWarpline({"stats", m_trace, "-o", file}).status, 0);
        QVERIFY(std::filesystem::status(file).permissions() == (perms::owner_read | perms::owner_write));
    }

    void namingStandardOutputKeepsTheLogBehindIt()
    {
        const std::string log = m_folder / "job.log";
        setContent(log, "earlier\n");
        runWarpline({"stats", m_trace, "--report", "kernels", "--format", "json", "-o", "/dev/stdout"},
                    [&](QProcess& process) { process.setStandardOutputFile(log.c_str(), QIODevice::Append); });
        COMPARE_TEXT(contentOf(log), "earlier\n[]\n");
    }

    void aDisplayThatCannotBeOpenedIsAnErrorAndNoCrash()
    {
        const Outcome outcome = runWarpline({m_trace}, [](QProcess& process) {
            QProcessEnvironment environment = process.processEnvironment();
            environment.insert("QT_QPA_PLATFORM", "absent");
            process.setProcessEnvironment(environment);
        });
        QCOMPARE(outcome.status, 2);
        VERIFY_CONTAINS(outcome.errors, "Cannot open the display");
    }

    void aReportThatDoesNotApplyHasNoRows()
    {
        COMPARE_TEXT(runWarpline({"stats", m_trace, "--report", "kernels", "--format", "json"}).out, "[]\n");
    }

    void theExampleIsSoundAndFillsTheMpiAndGpuReports()
    {
        for (const char* name :
             {"functions", "kernels", "launches", "transfers", "messages", "message-list", "collectives"}) {
            const Outcome outcome = runWarpline({"stats", exampleFolder, "--report", name, "--format", "json"});
            COMPARE_TEXT(outcome.errors, "");
            const QJsonObject row = outcome.json()[0].toObject();
            for (const std::string_view column : findReport(name).columns)
                COMPARE_IN(fmt::format("{} {}", name, column), row.contains(QLatin1StringView(column.data())), true);
        }
    }

    void renderNeedsNoDisplay()
    {
        for (const std::string chart : {"timeline", "overview", "functions", "kernels"}) {
            const std::string file = m_folder / (chart + ".png");
            const Outcome outcome = runWarpline(
                {"render", exampleFolder, "-o", file, "--chart", chart, "--size", "800x400", "--theme", "dark"});
            COMPARE_TEXT(outcome.errors, "");
            const QImage image(file.c_str());
            QCOMPARE(image.size(), QSize(800, 400));
            QVERIFY(image.pixelColor(0, 0).lightness() < 100);
        }
        QCOMPARE(runWarpline({"render", m_trace, "-o", m_folder / "a.svg"}).status, 0);
        VERIFY_CONTAINS(contentOf(m_folder / "a.svg"), ">solve<");
        QCOMPARE(runWarpline({"render", m_trace, "-o", m_folder / "a.pdf"}).status, 0);
        QVERIFY(contentOf(m_folder / "a.pdf").starts_with("%PDF"));
    }

    void aDamagedIndexIsRebuiltUnseen()
    {
        const ScratchCache cache;
        const std::vector<std::string> command{"stats", exampleFolder, "--report", "message-list", "--format", "csv"};
        const std::string expected = runWarpline(command).out;
        const auto file = filesUnder(cache.path()).at(0);
        const std::string whole = contentOf(file);
        for (std::size_t step = 0; step < 40; ++step) {
            std::string damaged = whole;
            damaged[whole.size() * step / 40] ^= 0x10;
            setContent(file, damaged);
            const Outcome outcome = runWarpline(command);
            COMPARE_TEXT(outcome.errors + outcome.out, expected);
        }
    }

    void mistakesEndWithStatusTwoAndTheCulprit()
    {
        const std::string picture = m_folder / "unwanted.png";
        const std::vector<std::pair<std::vector<std::string>, std::string>> mistakes{
            {{"info"}, "TRACE"},
            {{"info", ""}, "empty"},
            {{"inof", m_trace}, "inof"},
            {{m_trace}, "display"},
            {{"info", m_folder / "absent"}, "absent"},
            {{"info", m_trace, "--format", "xml"}, "xml"},
            {{"stats", m_trace, "--report", "kernel"}, "kernels"},
            {{"stats", m_trace, "--from", "5"}, "'5'"},
            {{"stats", m_trace, "--from", "2us", "--to", "1us"}, "--from"},
            {{"stats", m_trace, "--ranks", "7"}, "7"},
            {{"stats", m_trace, "--match", "(", "--format", "csv"}, "'('"},
            {{"stats", m_trace, "-o", m_folder / "absent/a.csv"}, "absent/a.csv"},
            {{"render", m_trace, "-o", m_folder / "a.gif"}, "a.gif"},
            {{"render", m_trace, "-o", m_folder / "absent/a.png"}, "absent/a.png"},
            {{"render", m_trace, "-o", picture, "--size", "0x0"}, "--size"},
            {{"render", m_trace, "-o", picture, "--size", "800"}, "1600x900"},
            {{"render", m_trace, "-o", picture, "--size", "800x600x2"}, "1600x900"},
            {{"render", m_trace, "-o", picture, "--chart", "pie"}, "timeline"},
            {{"render", m_folder / "absent", "-o", picture}, "absent"},
        };
        for (const auto& [arguments, culprit] : mistakes) {
            const Outcome outcome = runWarpline(arguments);
            COMPARE_IN(arguments, outcome.status, 2);
            COMPARE_TEXT(outcome.out, "");
            VERIFY_CONTAINS(outcome.errors, culprit);
        }
        QVERIFY(!std::filesystem::exists(picture));
    }
};

WARPLINE_SUITE(command_line, CommandLineTest)

} // namespace warpline::test

#include "command_line_test.moc"
