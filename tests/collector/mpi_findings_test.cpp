#include "tests/collector/mpi_run.h"
#include "tests/support/suite.h"

#include <QJsonDocument>
#include <QTest>

namespace warpline::test {

class MpiFindingsTest : public QObject {
    Q_OBJECT

    /// Those of the steady state: what MPI's own start costs depends on the machine.
    static QJsonArray findingsOf(const QString& fault, const QString& state)
    {
        MpiRun run;
        const RunOutcome recorded = run.recordRanks(3, "faults", {fault, state});
        const RunOutcome analysed = run.run({warplineProgram(), "analyze", "run", "--format", "json"});
        if (recorded.status != 0 || analysed.status != 0)
            return {QJsonObject{{"kind", "failed: " + recorded.err + analysed.err}}};
        QJsonArray findings;
        for (const QJsonValue finding : QJsonDocument::fromJson(analysed.out.toUtf8()).array()) {
            if (finding["phase"] == "steady state")
                findings.append(finding);
        }
        return findings;
    }

private slots:
    void initTestCase_data() { MpiRun::addRowForEachMpi(); }

    void thePlantedFaultIsFoundAndGoesWhenMended_data()
    {
        QTest::addColumn<QString>("kind");
        QTest::addColumn<QString>("title");
        QTest::newRow("overloaded") << "late-rank"
                                    << "Rank 1 is overloaded";
        QTest::newRow("overloaded-neighbour") << "late-rank"
                                              << "Rank 1 is overloaded";
        QTest::newRow("moving") << "late-rank"
                                << "The imbalance moves";
        QTest::newRow("late-sender") << "late-sender"
                                     << "Messages are sent late";
        QTest::newRow("late-receiver") << "late-receiver"
                                       << "Receives are posted late";
    }

    void thePlantedFaultIsFoundAndGoesWhenMended()
    {
        if (!MpiRun().has("faults"))
            QSKIP("This MPI is not installed");
        QFETCH(QString, kind);
        QFETCH(QString, title);
        const QJsonArray planted = findingsOf(QTest::currentDataTag(), "planted");
        QVERIFY(!planted.isEmpty());
        const QJsonObject top = planted.first().toObject();
        QCOMPARE(top["kind"].toString(), kind);
        QVERIFY2(top["title"].toString().startsWith(title), qPrintable(top["title"].toString()));
        QVERIFY2(top["sentence"].toString().contains("in solve"), qPrintable(top["sentence"].toString()));
        QCOMPARE(findingsOf(QTest::currentDataTag(), "mended"), QJsonArray());
    }
};

WARPLINE_SUITE(mpi_findings, MpiFindingsTest)

} // namespace warpline::test

#include "mpi_findings_test.moc"
