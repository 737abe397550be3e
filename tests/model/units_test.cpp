#include "model/query/scope.h"
#include "model/report/units.h"
#include "model/trace/errors.h"
#include "tests/support/suite.h"

#include <QTest>

namespace warpline::test {

class UnitsTest : public QObject {
    Q_OBJECT

private slots:
    void durationsHaveThreeDigitsAndCarryIntoTheNextUnit()
    {
        QCOMPARE(formatDuration(0.0), "0 ns");
        QCOMPARE(formatDuration(350.0), "350 ns");
        QCOMPARE(formatDuration(999.6), "1.00 µs");
        QCOMPARE(formatDuration(9'996.0), "10.0 µs");
        QCOMPARE(formatDuration(Nanoseconds{787'900}), "788 µs");
        QCOMPARE(formatDuration(Nanoseconds{-3'760'000}), "-3.76 ms");
        QCOMPARE(formatDuration(7200e9), "7200 s");
    }

    void instantsShowTheDigitsOfTheirResolution()
    {
        QCOMPARE(formatInstant(Nanoseconds{5'311'455'123}, Nanoseconds{1000}), "5.311 455 s");
        QCOMPARE(formatInstant(Nanoseconds{5'311'455'123}), "5.311 455 123 s");
        QCOMPARE(formatInstant(Nanoseconds{1'050'000}, Nanoseconds{50'000}), "1.05 ms");
        QCOMPARE(formatInstant(Nanoseconds{-1'500}), "-1.500 µs");
        QCOMPARE(formatInstant(Nanoseconds{0}), "0 ns");
    }

    void sizesAndCountsReadAsWords()
    {
        QCOMPARE(formatBytes(0), "0 B");
        QCOMPARE(formatBytes(8192), "8.19 kB");
        QCOMPARE(formatCount(1'248), "1,248");
        QCOMPARE(formatCount(1, "rank"), "1 rank");
        QCOMPARE(formatCount(2, "copy"), "2 copies");
        QCOMPARE(formatCount(0, "process"), "0 processes");
        QCOMPARE(formatCount(3, "launch"), "3 launches");
        QCOMPARE(formatMagnitude(950), "950");
        QCOMPARE(formatMagnitude(41.2e6), "41.2 M");
        QCOMPARE(formatExtent({8, 4, 1}), "8x4x1");
        QCOMPARE(formatExtent({}), "");
    }

    void timesAreReadExactly()
    {
        QCOMPARE(parseTime("1.5s").count(), 1'500'000'000);
        QCOMPARE(parseTime("20ms").count(), 20'000'000);
        QCOMPARE(parseTime("0.7us").count(), 700);
        QCOMPARE(parseTime("350ns").count(), 350);
        QCOMPARE(parseTime("9007199.254740993s").count(), 9'007'199'254'740'993);
        for (const char* bad : {"", "5", "s", "-1s", "1,5s", "1.5 hours", "99999999999s"})
            QVERIFY_THROWS_EXCEPTION(Error, parseTime(bad));
    }

    void rankListsAreSortedAndClippedToTheTrace()
    {
        QCOMPARE(formatRanks(parseRanks("7,0-3,2", 8)), "0-3,7");
        QCOMPARE(formatRanks(parseRanks("2-18446744073709551615", 4)), "2-3");
        for (const char* bad : {"", "a", "3-1", "1-", "-1", "1,,2", "8"})
            QVERIFY_THROWS_EXCEPTION(Error, parseRanks(bad, 8));
    }
};

WARPLINE_SUITE(units, UnitsTest)

} // namespace warpline::test

#include "units_test.moc"
