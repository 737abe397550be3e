// Each released format has a recording of resources/example/jacobi.cu from a real GPU in stored/. stored/modules has
// journals of the test programs for the other kinds of record, with CUPTI's stand-in for the GPU. Never replace one.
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

    void journalsOfEveryModuleOpenWhole_data()
    {
        QTest::addColumn<int>("events");
        QTest::addColumn<QString>("report");
        QTest::addColumn<QString>("column");
        QTest::addColumn<int>("sum");
        QTest::newRow("cuda") << 77 << "launches"
                              << "duration_ns" << 2'150'000;
        QTest::newRow("gpu-counters") << 36 << "counters"
                                      << "max" << 4000;
        QTest::newRow("kernel-counters") << 61 << "kernels"
                                         << "dram__bytes_read.sum" << 3000;
        QTest::newRow("messages") << 1210 << "messages"
                                  << "count" << 133;
        QTest::newRow("nccl") << 77 << "message-list"
                              << "bytes" << 30;
        QTest::newRow("nvtx") << 12 << "functions"
                              << "calls" << 4;
        QTest::newRow("openmp") << 356 << "functions"
                                << "calls" << 175;
        QTest::newRow("ranges") << 28 << "functions"
                                << "calls" << 12;
        QTest::newRow("sampling") << 0 << "sampled-lines"
                                  << "samples" << 2;
        QTest::newRow("windows") << 176 << "io"
                                 << "bytes" << 112;
    }

    void journalsOfEveryModuleOpenWhole()
    {
        const QString sample = QTest::currentDataTag();
        QFETCH(const QString, report);
        QFETCH(const QString, column);
        RecordingFixture run;
        const QString file = WARPLINE_STORED_DIR "/modules/journals-version-1.tar.gz";
        QCOMPARE(run.run({"tar", "xf", file, sample}).status, 0);
        std::filesystem::rename(run.scratch() / sample.toStdString(), run.folder());
        const QJsonObject info = run.info();
        QVERIFY(rowWhere(info["problems"].toArray(), "kind", "damaged-journal").isEmpty());
        if (sample != "sampling") // How frames merge into calls depends on the symbols of this machine's C library.
            QTEST(info["events"].toInt(), "events");
        int sum = 0;
        for (const QJsonValue row : run.report(report))
            sum += row[column].toInt();
        QTEST(sum, "sum");
    }
};

WARPLINE_SUITE(host_stored, HostStoredTest)

} // namespace warpline::test

#include "host_stored_test.moc"
