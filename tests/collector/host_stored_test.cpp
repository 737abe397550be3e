// Each released format has a recording of resources/example/jacobi.cu from a real GPU in stored/. Never replace one.
#include "tests/collector/recording_fixture.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QTest>

namespace warpline::test {

class HostStoredTest : public QObject {
    Q_OBJECT

private slots:
    void recordingOfAnEarlierReleaseOpensWhole_data()
    {
        QTest::addColumn<QString>("file");
        for (const QFileInfo& file : QDir(WARPLINE_STORED_DIR).entryInfoList({"*.tar.gz"}))
            QTest::newRow(qPrintable(file.baseName())) << file.filePath();
    }

    void recordingOfAnEarlierReleaseOpensWhole()
    {
        QFETCH(const QString, file);
        RecordingFixture run;
        QCOMPARE(run.run({"tar", "xf", file, "--one-top-level=run"}).status, 0);
        const QJsonObject info = run.info();
        QCOMPARE(info["problems"].toArray(), QJsonArray());
        QCOMPARE(info["processes"].toInt(), 4);
        QCOMPARE(info["gpu_streams"].toInt(), 8);
        QCOMPARE(info["copies"].toInt(), 744);
        QCOMPARE(run.report("message-list").size(), 360);
        QCOMPARE(rowWhere(run.report("collectives"), "operation", "allreduce")["count"].toInt(), 6);
        QCOMPARE(rowWhere(run.report("functions"), "name", "iteration")["calls"].toInt(), 240);
        const QJsonArray launches = run.report("launches");
        QCOMPARE(launches.size(), 508);
        QVERIFY(rowWhere(launches, "launch_ns", QJsonValue::Null).isEmpty());
    }
};

WARPLINE_SUITE(host_stored, HostStoredTest)

} // namespace warpline::test

#include "host_stored_test.moc"
