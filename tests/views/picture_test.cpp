#include "tests/support/suite.h"
#include "tests/views/sample_trace.h"
#include "views/charts/chart.h"
#include "views/core/text.h"
#include "views/export/picture.h"

#include <QFontMetrics>
#include <QTest>
#include <QXmlStreamReader>

namespace warpline::test {

class PictureTest : public QObject {
    Q_OBJECT

    PictureRequest requestFor(const Chart& chart) const
    {
        const Trace trace = m_sample.open();
        return {trace, {trace.definitions().wholeRange()}, chart.title, chart.figureWith({})};
    }

    QByteArray written(const QString& name, const PictureRequest& request) const
    {
        QFile file(m_sample.scratch(name));
        writePicture(file.fileName().toStdString(), request);
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }

    SampleTrace m_sample;

private slots:
    void everyChartIsWrittenInEveryFormat()
    {
        for (const Chart& chart : allCharts()) {
            QCOMPARE(QImage::fromData(written("a.png", requestFor(chart))).width(), 1600);
            QVERIFY(written("a.PDF", requestFor(chart)).startsWith("%PDF"));
            QVERIFY(written("a.svg", requestFor(chart)).contains(chart.title));
        }
    }

    void anSvgHasRulerLegendAndNamesAsText()
    {
        QXmlStreamReader xml(written("a.svg", requestFor(findChart("timeline"))));
        QStringList texts;
        while (!xml.atEnd()) {
            if (xml.readNext() == QXmlStreamReader::Characters)
                texts << xml.text().toString().trimmed();
        }
        QVERIFY(!xml.hasError());
        for (const char* text : {"200 µs", "MPI", "Rank 1", "saxpy", "warmed up", markupName})
            QVERIFY2(texts.contains(text), text);
    }

    void anEmptyTimelineSaysWhy()
    {
        PictureRequest request = requestFor(findChart("timeline"));
        QVERIFY(!written("a.svg", request).contains("No calls"));
        request.scope.filter.match = "absent";
        QVERIFY(written("a.svg", request).contains("No calls here match the function filter"));
    }

    void boxesFallInTheSamePlaceAtEveryScale()
    {
        PictureRequest request = requestFor(findChart("timeline"));
        request.theme.dark = true;
        const QImage plain = renderPicture(request);
        QCOMPARE(plain.pixelColor(0, 0), request.theme.base());
        for (const double scale : {1.5, 2.0}) {
            request.scale = scale;
            const QImage fine = renderPicture(request).scaled(plain.size());
            int same = 0;
            for (int y = 0; y < plain.height(); ++y)
                same += fine.pixel(1570, y) == plain.pixel(1570, y) ? 1 : 0;
            QVERIFY(same > plain.height() * 8 / 10);
        }
    }

    void theSmallestPictureHoldsAnyChart()
    {
        for (const Chart& chart : allCharts()) {
            PictureRequest request = requestFor(chart);
            request.width = request.height = 100;
            QCOMPARE(renderPicture(request).size(), QSize(100, 100));
        }
    }

    void anUnwritablePictureIsAnError()
    {
        QVERIFY_THROWS_EXCEPTION(Error, written("missing/a.png", requestFor(findChart("kernels"))));
        QVERIFY_THROWS_EXCEPTION(Error, written("a.gif", requestFor(findChart("kernels"))));
    }

    void aLongWordIsWrappedToItsColumn()
    {
        const QFontMetrics metrics{QFont()};
        const int width = metrics.horizontalAdvance("CUDA_STREAM_R");
        QCOMPARE(wrappedTo("CUDA_STREAM_REF of it", metrics, width), "CUDA_STREAM_\nREF of it");
        QCOMPARE(wrappedTo("000000", metrics, metrics.horizontalAdvance("0000")), "0000\n00");
    }

    void namesAreCutBetweenCharactersAndKeptOnOneLine()
    {
        QCOMPARE(displayText("aµµ", 2), "aµ…");
        QCOMPARE(displayText("a\nb\x01"), "a b\uFFFD");
    }
};

WARPLINE_SUITE(picture, PictureTest)

} // namespace warpline::test

#include "picture_test.moc"
