// The comparison window, opened and worked as a user would.
#include "app/gui/compare/comparison_view.h"
#include "app/gui/compare/comparison_window.h"
#include "app/gui/compare/run_strip.h"
#include "tests/app/gui/window_driver.h"
#include "tests/support/small_trace.h"
#include "tests/support/suite.h"

#include <QApplication>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QTest>

namespace warpline::test {

class WindowCompareTest : public QObject {
    Q_OBJECT

private slots:
    void couplesAlignsAndListsTwoRuns()
    {
        SmallTrace base;
        SmallTrace next;
        base.calls(0, "0+main 1000+solve 2000-solve 4000-main");
        next.calls(0, "0+main 2000+solve 3000-solve 3000+solve 7000-solve 8000-main");
        WindowDriver driver;
        QVERIFY(driver.open(QString::fromStdString(base.anchor())));
        QVERIFY(driver.choose({"File", "Compare With"}));
        QVERIFY(driver.answerFileDialog(QString::fromStdString(next.anchor())));
        std::unique_ptr<ComparisonWindow> window;
        for (QWidget* widget : QApplication::topLevelWidgets()) {
            if (auto* found = qobject_cast<ComparisonWindow*>(widget))
                window.reset(found);
        }
        QVERIFY(window);
        QTRY_VERIFY_WITH_TIMEOUT(!window->isLoading(), 30'000);
        QVERIFY2(window->view(), qPrintable(window->findChild<QLabel*>("error")->text()));
        ComparisonView& view = *window->view();
        QTRY_VERIFY(!view.isBusy());
        auto* list = view.findChild<ListView*>("differences");
        QCOMPARE(columnTexts(*list, DifferenceModel::Name), QStringList({"solve", "main"}));

        // Half the run has half the pixels.
        TimelinePanel& upper = view.strip(0).timeline();
        TimelinePanel& lower = view.strip(1).timeline();
        QVERIFY(settle(upper) && settle(lower));
        QVERIFY(std::abs(2 * upper.plot().width() - lower.plot().width()) <= 2);

        QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualRect(list->model()->index(0, 0)).center());
        QTRY_VERIFY(view.state(1).selection().call);
        QCOMPARE(view.state(0).selection().call->start.count(), 1000);
        QCOMPARE(view.state(1).selection().call->start.count(), 3000);

        drag(&lower, pointAt(lower, {}, Nanoseconds{100}), pointAt(lower, {}, Nanoseconds{900}));
        QVERIFY(view.state(1).range().length() < Nanoseconds{1000});
        QVERIFY(view.state(0).range() == view.state(1).range());
        QTRY_COMPARE(columnTexts(*list, DifferenceModel::Name), QStringList{"main"});

        view.alignByFunction();
        auto* search = view.findChild<QDialog*>()->findChild<QLineEdit*>();
        QTest::keyClicks(search, "solve");
        QTest::keyClick(search, Qt::Key_Return);
        QTRY_VERIFY(view.state(1).range().from - view.state(0).range().from == Nanoseconds{1000});

        // The shorter run does not hold back the zoom.
        turnWheel(&upper, upper.plot().center(), {0, -2400}, Qt::ControlModifier);
        QVERIFY(view.state(1).range() == view.state(1).definitions().wholeRange());

        for (const int side : {0, 1}) {
            const Nanoseconds time{500 + side};
            view.state(side).setAnnotations({.markers = {{.range = {time, time}, .text = "warm", .own = true}}});
        }
        view.alignByMarker();
        for (int asked = 0; asked < 2; ++asked)
            QTest::keyClick(view.findChildren<QDialog*>().last()->findChild<QLineEdit*>(), Qt::Key_Return);
        QCOMPARE(view.zoom().anchor(0).count(), 500);
        QCOMPARE(view.zoom().anchor(1).count(), 501);

        QVERIFY(driver.choose({"View", "Theme", "Dark"}));
        QTRY_VERIFY(view.state(1).scene().theme.dark);
    }

    void namesTheTraceThatItCannotOpen()
    {
        SmallTrace base;
        const ScratchFolder folder;
        setContent(folder / "notes.json", "no trace");
        ComparisonWindow window(
            {TraceRequest{{base.calls(0, "0+main 10-main").anchor()}}, TraceRequest{{folder / "notes.json"}}});
        window.show();
        QTRY_VERIFY_WITH_TIMEOUT(!window.isLoading(), 30'000);
        QVERIFY(!window.view());
        QVERIFY(window.findChild<QLabel*>("error")->text().contains("notes.json"));
    }
};

WARPLINE_SUITE(window_compare, WindowCompareTest)

} // namespace warpline::test

#include "window_compare_test.moc"
