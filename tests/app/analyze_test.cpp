// `warpline analyze`, run as a script would run it: without a display.
#include "tests/support/small_trace.h"
#include "tests/support/suite.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QRegularExpression>
#include <QTest>

#include <fmt/format.h>

namespace warpline::test {

class AnalyzeTest : public QObject {
    Q_OBJECT

    ScratchFolder m_folder;
    SmallTrace m_late{2};
    QByteArray m_out;

    int analyze(SmallTrace& trace, const QStringList& options = {})
    {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"})
            environment.remove(name);
        QProcess process;
        process.setProcessEnvironment(environment);
        process.start(WARPLINE_BINARY_DIR "/bin/warpline", QStringList{"analyze", trace.anchor().c_str()} + options);
        process.waitForFinished(-1);
        m_out = process.readAllStandardOutput();
        return process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1;
    }

    QByteArray page(const char* name)
    {
        QFile file(m_folder.path() / name);
        return analyze(m_late, {"-o", file.fileName()}) == 0 && file.open(QFile::ReadOnly) ? file.readAll() : "";
    }

private slots:
    /// Rank 1 waits for 9 of every 10 ms.
    void initTestCase()
    {
        for (OTF2_TimeStamp start = 0; start < 100'000'000; start += 10'000'000) {
            const OTF2_TimeStamp sent = start + 9'000'000;
            m_late.calls(0, fmt::format("{}+<script>%1& {}-<script>%1&", start, sent)).send(0, 1, sent, 8);
            m_late.calls(1, fmt::format("{}+MPI_Recv", start));
            OTF2_EvtWriter_MpiRecv(m_late.events(1), nullptr, sent + 10, 0, 0, 0, 8);
            m_late.calls(1, fmt::format("{}-MPI_Recv", sent + 20));
        }
    }

    void aHealthyRunSaysWhatWasChecked()
    {
        SmallTrace even(2);
        even.calls(0, "0+solve 1000-solve").calls(1, "0+solve 1000-solve");
        QCOMPARE(analyze(even), 0);
        QVERIFY(m_out.contains("No findings.\nChecked: late or overloaded ranks"));
        QCOMPARE(analyze(even, {"--format", "json"}), 0);
        QCOMPARE(m_out, "[]\n");
    }

    void aFindingHasItsCostAsTheMeanOverRanks()
    {
        QCOMPARE(analyze(m_late, {"--format", "json"}), 0);
        const QJsonArray rows = QJsonDocument::fromJson(m_out).array();
        QCOMPARE(rows.size(), 1);
        QCOMPARE(rows[0]["cost_ns"].toInteger(), 45'000'000);
        QCOMPARE(rows[0]["phase"].toString(), "steady state");
    }

    void thePageHoldsAllThatItShowsAndNamesStayText()
    {
        const QString html = page("report.html");
        QVERIFY(html.contains("<h3>1. ") && html.contains("<h2>Wait states") && html.endsWith("</html>\n"));
        QVERIFY(html.contains("&lt;script&gt;%1&amp;") && !html.contains("<script"));
        QCOMPARE(html.count("src=\"data:image/png"), 2);
        QVERIFY(!html.contains(QRegularExpression("href=|src=\"(?!data:)|url\\(")));
    }

    void thePageCanBeAPdf() { QVERIFY(page("report.PDF").startsWith("%PDF-")); }

    void aRefusedPageLeavesNoFile()
    {
        const std::filesystem::path file = m_folder.path() / "refused.html";
        QCOMPARE(analyze(m_late, {"--match", "(", "-o", file.c_str()}), 2);
        QVERIFY(!std::filesystem::exists(file));
    }
};

WARPLINE_SUITE(analyze, AnalyzeTest)

} // namespace warpline::test

#include "analyze_test.moc"
