#include "tests/support/suite.h"
#include "views/core/time_axis.h"

#include <QTest>

namespace warpline::test {

using namespace std::chrono_literals;

class TimeAxisTest : public QObject {
    Q_OBJECT

private slots:
    void keepsNanosecondsApartAYearIntoATrace()
    {
        const Nanoseconds year = 8760h;
        const TimeAxis axis{{year, year + 10ns}, 100, 1000};
        QCOMPARE(axis.x(year + 3ns), 400.0);
        QCOMPARE(axis.timeAt(400), year + 3ns);
    }

    void clipsFarTimesToItsEdges()
    {
        const TimeAxis axis{{1h, 1h + 10ns}, 0, 1000};
        QCOMPARE(axis.x(0ns), 0.0);
        QCOMPARE(axis.x(Nanoseconds::max()), 1000.0);
        QCOMPARE(axis.timeAt(-1e9), 1h);
    }

    void putsTicksOnRoundTimes()
    {
        const TimeAxis axis{{130ns, 1000ns}, 0, 870};
        QCOMPARE(axis.step(150), 200ns);
        QCOMPARE(axis.ticks(200ns), (std::vector{200ns, 400ns, 600ns, 800ns}));
    }

    void zoomKeepsTheAnchorInPlace()
    {
        QCOMPARE(zoomRange({0ns, 1000ns}, 200ns, 0.5, {0ns, 1000ns}), (TimeRange{100ns, 600ns}));
    }

    void zoomStopsAtBothEnds()
    {
        const TimeRange whole{0ns, 1000ns};
        QCOMPARE(zoomRange({800ns, 900ns}, 850ns, 1e30, whole), whole);
        QCOMPARE(zoomRange(whole, 500ns, 1e-30, whole).length(), shortestRange);
        QVERIFY(zoomRange({0ns, shortestRange}, 0ns, 1.01, whole).length() > shortestRange);
    }

    void aRangeIsMovedInsideTheTrace()
    {
        QCOMPARE(clampRange({900ns, 1200ns}, {0ns, 1000ns}), (TimeRange{700ns, 1000ns}));
        QCOMPARE(clampRange({0ns, 0ns}, {0ns, 1ns}), (TimeRange{0ns, 1ns}));
    }
};

WARPLINE_SUITE(time_axis, TimeAxisTest)

} // namespace warpline::test

#include "time_axis_test.moc"
