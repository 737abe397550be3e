// The window on a trace that is elsewhere, still loading, or open only in part.
#include "app/gui/exporter.h"
#include "app/gui/preview_page.h"
#include "model/query/counter_series.h"
#include "model/query/forwarding.h"
#include "tests/app/gui/window_driver.h"
#include "tests/support/scratch.h"
#include "tests/support/served.h"
#include "tests/support/suite.h"
#include "tests/views/sample_trace.h"
#include "views/core/query_panel.h"

#include <QApplication>
#include <QContextMenuEvent>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QTest>
#include <QThread>
#include <QToolButton>
#include <QToolTip>

#include <csignal>

namespace warpline::test {
namespace {

/// Counts the round trips that the window's own thread would wait for.
struct WatchedServer : Peers {
    explicit WatchedServer(Trace trace)
        : remote(std::move(trace))
    {
    }

    void ask(QueryAddress query, const Trace& trace, const void* arguments, void* results) const override
    {
        const bool kept = query == reinterpret_cast<QueryAddress>(queryNamedCounters);
        stalls += !kept && QThread::currentThread() == qApp->thread();
        remote.peers()->ask(query, trace, arguments, results);
    }

    Trace remote;
    mutable std::atomic<int> stalls = 0;
};

} // namespace

class WindowRemoteTest : public QObject {
    Q_OBJECT

    static bool pressButton(const QWidget& window, const QString& text)
    {
        for (QToolButton* button : window.findChildren<QToolButton*>()) {
            if (button->isVisible() && button->text() == text) {
                button->click();
                return true;
            }
        }
        return false;
    }

    /// Tells whether the dialog took them.
    static bool answerDialog(const QWidget& window, const std::map<QString, QString>& fields)
    {
        auto* dialog = window.findChildren<QDialog*>("open-dialog").constLast();
        for (const auto& [name, text] : fields)
            dialog->findChild<QLineEdit*>(name)->setText(text);
        dialog->accept();
        return !dialog->isVisible();
    }

    SampleTrace m_sample{{.ranks = 4}};

private slots:
    void init() { forgetSettings(); }

    void noInputMakesTheWindowWaitForTheServer()
    {
        LocalServer server(m_sample.open(), std::chrono::milliseconds(2));
        const auto watched = std::make_shared<WatchedServer>(server.connect());
        QWidget owner;
        Exporter exporter(&owner);
        Workspace workspace(Scene(Trace(watched->remote.definitions(), watched), {}, owner.font()), exporter);
        ViewState& state = workspace.state();
        int failures = 0;
        connect(&state, &ViewState::failed, [&] { ++failures; });
        workspace.resize(1600, 1000);
        workspace.show();
        workspace.arrange({});
        auto& timeline = *static_cast<TimelinePanel*>(workspace.focusProxy());
        QVERIFY(settle(timeline));

        QTest::mouseClick(&timeline, Qt::LeftButton, {}, pointAt(timeline, hostRow, 200us));
        QTRY_COMPARE(selectedName(state), "compute");
        state.selectNeighbour(true);
        QTRY_COMPARE(selectedName(state), "cudaLaunchKernel");
        toolTipAt(&timeline, pointAt(timeline, streamRow, 450us));
        QTRY_VERIFY(QToolTip::text().contains("saxpy"));
        drag(&timeline, pointAt(timeline, hostRow, 102us), pointAt(timeline, hostRow, 298us), Qt::LeftButton,
             Qt::ShiftModifier);
        QTRY_VERIFY(timeline.measurement() == (TimeRange{100us, 300us}));
        QContextMenuEvent menu(QContextMenuEvent::Mouse, pointAt(timeline, hostRow, 200us), {});
        QCoreApplication::sendEvent(&timeline, &menu);
        QTRY_COMPARE(
            timeline.findChildren<QMenu*>(Qt::FindDirectChildrenOnly).constLast()->actions().constFirst()->text(),
            "Zoom to This Call");
        QApplication::activePopupWidget()->close();
        state.select(MessageId{hostRow, 0});
        state.zoomToSelection();
        QTRY_COMPARE(state.range(), (TimeRange{492us, 708us}));
        QTRY_VERIFY(labelStarting(workspace, "MPI_Recv on"));

        for (const Chart& chart : allCharts()) {
            auto* panel
                = qobject_cast<QueryPanel*>(chart.placement == Placement::Strip ? nullptr : workspace.addChart(chart));
            if (!panel)
                continue;
            QTRY_VERIFY(!panel->isBusy());
            for (const int y : {2, 3, 5, 8}) {
                const QPoint point(panel->width() / 2, panel->height() * y / 10);
                QWidget* target = panel->childAt(point) ? panel->childAt(point) : panel;
                toolTipAt(target, target->mapFrom(panel, point));
                QTest::mouseClick(target, Qt::LeftButton, {}, target->mapFrom(panel, point));
                QTest::qWait(15);
            }
        }
        QCOMPARE(watched->stalls.load(), 0);
        QCOMPARE(failures, 0);
    }

    void aLostLinkKeepsTheViewUntilItIsReconnected()
    {
        // In the place of ssh: it runs the command here, and notes its process.
        const ScratchFolder folder;
        setContent(folder / "ssh", "echo $$ >\"$0.pid\"; shift 4; exec sh -c \"exec $1\"");
        const auto useSsh = [&](const std::string& command) { qputenv("WARPLINE_SSH", command.c_str()); };
        useSsh("sh " + (folder / "ssh").string());
        qputenv("WARPLINE_IDLE", "3");
        WindowDriver driver;
        QVERIFY(driver.choose({"File", "Open Remote"}));
        QVERIFY(!answerDialog(driver.window, {{"host", "-oBad"}, {"trace", m_sample.path()}}));
        QVERIFY(answerDialog(driver.window, {{"host", "login"}}));
        QVERIFY2(driver.waitForTrace(), qPrintable(driver.error()));
        QVERIFY(driver.state().trace().isRemote());

        ::kill(std::stoi(contentOf(folder / "ssh.pid")), SIGKILL);
        QTRY_VERIFY(driver.state().trace().linkState().loss);
        driver.state().zoomTo({100us, 200us});
        QTRY_VERIFY(driver.error().startsWith("The link to login was lost"));
        QVERIFY(!driver.timeline().frame().pictures.empty());

        useSsh("false");
        QVERIFY(pressButton(driver.window, "Reconnect"));
        QTRY_VERIFY(!driver.window.isLoading());
        QVERIFY2(driver.error().startsWith("Cannot open the trace on login"), qPrintable(driver.error()));
        useSsh("sh " + (folder / "ssh").string());
        QVERIFY(pressButton(driver.window, "Reconnect"));
        QVERIFY(driver.waitForTrace());
        QCOMPARE(driver.timeline().frame().view.scope.range, (TimeRange{100us, 200us}));
        QCOMPARE(driver.error(), "");
    }

    void aPreviewCanBeZoomedAndGrowsInPlace()
    {
        const ScratchCache cache;
        std::vector<Trace> previews;
        const Trace whole = Trace::open(
            m_sample.path().toStdString(),
            {.preview = [&](const Trace& preview) { previews.push_back(preview); }, .previewInterval = {}});
        PreviewPage page(Scene(previews.at(0), {}, QApplication::font()));
        page.resize(1000, 600);
        page.show();
        QVERIFY(QTest::qWaitForWindowActive(&page));
        const auto& timeline = *page.findChild<TimelinePanel*>();
        QVERIFY(settle(timeline) && !timeline.frame().pictures.empty() && !page.zoom());
        QTest::keyClick(page.windowHandle(), Qt::Key_W);
        const std::optional<TimeRange> zoom = page.zoom();
        QVERIFY(zoom);
        page.growTo(whole);
        QVERIFY(settle(timeline));
        QCOMPARE(timeline.frame().pictures.size(), 5);
        QVERIFY(timeline.updatesEnabled() && page.zoom() == zoom);
    }

    void aPartLeavesTheViewOfTheWholeAsItWas()
    {
        WindowDriver driver;
        QVERIFY(driver.open(m_sample.path()));
        driver.state().zoomTo({300us, 600us});
        QVERIFY(driver.choose({"File", "Open a Part"}));
        QVERIFY(!answerDialog(driver.window, {{"ranks", "one"}}));
        QVERIFY(answerDialog(driver.window, {{"ranks", "0"}}));
        QVERIFY(driver.waitForTrace());
        QCOMPARE(driver.state().definitions().wholeRange(), (TimeRange{300us, 600us}));
        QVERIFY(driver.state().definitions().processes[1].absent);
        QCOMPARE(driver.error(), "");
        driver.state().zoomTo({400us, 410us});
        driver.state().setAnnotations({.markers = {{.range = {405us, 405us}, .text = "Here", .own = true}}});

        QVERIFY(pressButton(driver.window, "Open the whole trace"));
        QVERIFY(driver.waitForTrace());
        QVERIFY(driver.state().definitions().part.isWhole());
        QCOMPARE(driver.state().range(), (TimeRange{300us, 600us}));
        QCOMPARE(driver.state().annotations().markers.size(), 1);
        QCOMPARE(driver.error(), "");
    }
};

WARPLINE_SUITE(window_remote, WindowRemoteTest)

} // namespace warpline::test

#include "window_remote_test.moc"
#include <csignal>
