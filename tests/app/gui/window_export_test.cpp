#include "app/gui/render_command.h"
#include "tests/app/gui/window_driver.h"
#include "tests/support/suite.h"
#include "tests/views/sample_trace.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QTest>

namespace warpline::test {

class WindowExportTest : public QObject {
    Q_OBJECT

    QByteArray contents(const QString& name) const
    {
        QFile file(m_sample.scratch(name));
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }

    SampleTrace m_sample;

private slots:
    void theTimelineIsSavedAsItsNameAsks()
    {
        WindowDriver driver;
        QVERIFY(driver.open(m_sample.path()));
        driver.state().zoomTo({100us, 300us});
        driver.press(Qt::Key_E, Qt::ControlModifier);
        QVERIFY(driver.answerFileDialog(m_sample.scratch("zoomed.svg")));
        QTRY_VERIFY(contents("zoomed.svg").contains("compute"));
        QVERIFY(!contents("zoomed.svg").contains("saxpy"));
        driver.press(Qt::Key_E, Qt::ControlModifier);
        QVERIFY(driver.answerFileDialog(m_sample.scratch("plain")));
        QTRY_VERIFY(contents("plain.png").startsWith("\x89PNG"));
    }

    void everyChartCanBeCopied()
    {
        WindowDriver driver;
        QVERIFY(driver.open(m_sample.path()));
        for (const Chart& chart : allCharts()) {
            QApplication::clipboard()->setText("no picture");
            driver.window.workspace()->showPanel(QString::fromStdString(std::string(chart.name)));
            QVERIFY(driver.choose({"File", "Export", chart.title, "Copy Picture"}));
            QTRY_VERIFY(!QApplication::clipboard()->image().isNull());
        }
    }

    void theKernelTableIsSavedForTheRangeWithFullNames()
    {
        WindowDriver driver;
        QVERIFY(driver.open(m_sample.path()));
        driver.state().zoomTo({620us, 800us});
        QVERIFY(driver.choose({"File", "Export", "Kernels", "Export Table"}));
        QVERIFY(driver.answerFileDialog(m_sample.scratch("kernels.csv")));
        QTRY_VERIFY(contents("kernels.csv").contains(saxpyName));
        QVERIFY(contents("kernels.csv").contains(",1,50000,"));
    }

    void theVisibleRangeIsSavedAsATrace()
    {
        WindowDriver driver;
        QVERIFY(driver.open(m_sample.path()));
        driver.state().zoomTo({0us, 300us});
        QVERIFY(driver.choose({"File", "Export", "Trace"}));
        QVERIFY(driver.answerFileDialog(m_sample.scratch("part.json")));
        QTRY_VERIFY(contents("part.json").contains(R"("end_ns":300000)"));
    }

    void aFailedExportSaysWhy()
    {
        WindowDriver driver;
        QVERIFY(driver.open(m_sample.path()));
        driver.press(Qt::Key_E, Qt::ControlModifier);
        QVERIFY(driver.answerFileDialog(m_sample.scratch("picture.gif")));
        QTRY_VERIFY(driver.error().contains("picture.gif"));
    }

    void anExportNeverReplacesTheTrace()
    {
        WindowDriver driver;
        QVERIFY(driver.open(m_sample.path()));
        const QByteArray before = contents("sample/traces.def");
        QVERIFY(driver.choose({"File", "Export", "Kernels", "Export Table"}));
        driver.window.findChild<QFileDialog*>()->setOption(QFileDialog::DontConfirmOverwrite);
        QVERIFY(driver.answerFileDialog(m_sample.scratch("sample/traces.def")));
        QTRY_VERIFY(driver.error().contains("part of the trace"));
        QCOMPARE(contents("sample/traces.def"), before);
    }

    void renderTakesChartSizeAndTheme()
    {
        RenderRequest request{
            {m_sample.path().toStdString()}, m_sample.scratch("r.png").toStdString(), "kernels", 640, 200, true};
        renderChart(request);
        const QImage image(m_sample.scratch("r.png"));
        QCOMPARE(image.size(), QSize(640, 200));
        QCOMPARE(image.pixelColor(0, 0), Theme{.dark = true}.base());
        request.chart = "pie";
        QVERIFY_THROWS_EXCEPTION(Error, renderChart(request));
    }
};

WARPLINE_SUITE(window_export, WindowExportTest)

} // namespace warpline::test

#include "window_export_test.moc"
