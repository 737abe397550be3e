// The values of two real recordings in the comparison window.
#include "app/gui/compare/comparison_view.h"
#include "app/gui/compare/comparison_window.h"
#include "app/gui/compare/divergence_marks.h"
#include "app/gui/compare/values_view.h"
#include "app/gui/launcher/run_request.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

#include <QLabel>
#include <QLineEdit>
#include <QProcess>
#include <QTest>
#include <QToolButton>

namespace warpline::test {

class ValuesViewTest : public QObject {
    Q_OBJECT

private slots:
    void findsAPlantedErrorAndFollowsTheTolerance()
    {
        const ScratchFolder folder;
        for (const QString name : {"base", "new"}) {
            const RunRequest run{.program = WARPLINE_VALUES_SOLVER,
                                 .arguments = name == "new" ? "faulty" : "",
                                 .output = QString::fromStdString(folder / name.toStdString()),
                                 .values = true};
            QCOMPARE(QProcess::execute(recorderPath(), run.recordArguments(false)), 0);
        }
        ComparisonWindow window({TraceRequest{{folder / "base"}}, TraceRequest{{folder / "new"}}});
        window.show();
        QTRY_VERIFY_WITH_TIMEOUT(!window.isLoading(), 30'000);
        auto* view = window.findChild<ValuesView*>();
        QVERIFY(view);
        QTRY_VERIFY(!view->isBusy());
        const auto* outcome = view->findChild<QLabel*>("valuesOutcome");
        QVERIFY2(outcome->text().contains("“<b>field”, occurrence 7 on rank 0, element 420"),
                 qPrintable(outcome->text()));
        QCOMPARE(outcome->textFormat(), Qt::PlainText);
        QVERIFY(view->marks(1).marks().back().first);
        QVERIFY(!view->findChild<ErrorPlot*>("errorOverElements")->picture().points.empty());

        auto* button = view->findChild<QToolButton*>("valuesButton");
        button->click();
        const ViewState& state = window.view()->state(1);
        QTRY_VERIFY(state.selection().call == view->marks(1).marks().back().call);
        QVERIFY(state.range().contains(state.selection().call->start));
        QVERIFY(state.range().length() < state.definitions().duration);
        QVERIFY(state.annotations().markers.empty());

        auto* plot = view->findChild<ErrorPlot*>("errorOverTime");
        const auto missing = std::ranges::find(plot->picture().points, ErrorKind::Unpaired, &ErrorPoint::kind);
        QVERIFY(missing != plot->picture().points.end());
        QTest::mouseClick(plot, Qt::LeftButton, {}, plot->positionOf(*missing).toPoint());
        QTRY_VERIFY(!state.selection().call && window.view()->state(0).selection().call);

        auto* absolute = view->findChild<QLineEdit*>("absolute-tolerance");
        QTest::keyClicks(absolute, "1e-");
        QTest::keyClick(absolute, Qt::Key_Return);
        QVERIFY(outcome->text().contains("must be a number") && view->marks(1).marks().empty());
        QTest::keyClicks(absolute, "3");
        QTest::keyClick(absolute, Qt::Key_Return);
        button->click();
        QVERIFY(outcome->text().contains("stopped") && !view->isBusy());
        button->click();
        QTRY_VERIFY(outcome->text().contains("“sum”, occurrence 19"));
    }
};

WARPLINE_SUITE(values_view, ValuesViewTest)

} // namespace warpline::test

#include "values_view_test.moc"
