// Panels, saved views, preferences and the sheet of shortcuts.
#include "app/gui/panel_frame.h"
#include "app/gui/settings.h"
#include "app/gui/view_keeper.h"
#include "app/options/options.h"
#include "tests/app/gui/window_driver.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"
#include "tests/views/sample_trace.h"

#include <QApplication>
#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenuBar>
#include <QPushButton>
#include <QTabBar>
#include <QTest>
#include <QToolButton>
#include <QTreeWidget>

namespace warpline::test {

class WindowWorkspaceTest : public QObject {
    Q_OBJECT

    Workspace& workspace() const { return *m_driver->window.workspace(); }

    const Workspace::Entry* entry(const QString& title) const
    {
        const auto found = std::ranges::find(workspace().entries(), title, &Workspace::Entry::title);
        return found != workspace().entries().end() ? &*found : nullptr;
    }

    static QAction* actionOf(const Workspace::Entry* owner, const QString& text)
    {
        const QList<QAction*> actions = owner->panel->actions();
        return *std::ranges::find(actions, text, &QAction::text);
    }

    /// Titles, options and, for the panels in sight, places.
    QStringList arrangement() const
    {
        QCoreApplication::processEvents();
        QStringList lines;
        for (const Workspace::Entry& panel : workspace().entries()) {
            QString line = panel.title + (panel.dock && panel.dock->isFloating() ? " floats" : "");
            if (panel.panel->isVisible() && !panel.card->isWindow())
                QDebug(&line) << panel.card->geometry();
            for (const auto& option : panel.panel->options().values)
                line += QString::fromStdString(' ' + option.first + '=' + option.second);
            if (panel.isOpen())
                lines << line;
        }
        lines.sort();
        return lines;
    }

    bool reopen(const QString& path)
    {
        m_driver->window.close();
        m_driver = std::make_unique<WindowDriver>(WindowDriver::KeptViews::Use);
        return m_driver->open(path);
    }

    void mark(const char* text) const
    {
        m_driver->state().setAnnotations({.markers = {{{5us, 5us}, "", text, "", true}}});
    }

    SampleTrace m_sample;
    std::unique_ptr<WindowDriver> m_driver;

private slots:
    void init()
    {
        forgetSettings();
        m_driver = std::make_unique<WindowDriver>();
        QVERIFY(m_driver->open(m_sample.path()));
    }

    void cleanup() { m_driver.reset(); }

    void everyChartOpensTwiceInASmallWindowAndTimeAxesLineUp()
    {
        for (const Chart& chart : allCharts()) {
            QVERIFY(std::ranges::count(chartNames, chart.name) == 1);
            for (int i = 0; i < 2 && chart.placement != Placement::Strip; ++i) {
                QVERIFY(m_driver->choose({"Chart", chart.title}));
                QCoreApplication::processEvents();
                const Workspace::Entry& added = workspace().entries().back();
                QVERIFY2(added.chart == &chart && added.panel->isVisible(), chart.title);
                QVERIFY2(added.panel->width() >= 300 && added.panel->height() >= 90, chart.title);
                const Panel* centre = entry("Timeline")->panel;
                if (added.placement == Placement::UnderCentre) {
                    QCOMPARE(added.panel->width(), centre->width());
                    QCOMPARE(added.panel->mapToGlobal(QPoint()).x(), centre->mapToGlobal(QPoint()).x());
                }
            }
        }
        QCOMPARE(m_driver->window.size(), QSize(1280, 720));
        const QStringList before = arrangement();
        QVERIFY(reopen(m_sample.path()));
        QCOMPARE(arrangement(), before);
        QCOMPARE(m_driver->error(), "");
    }

    void theDocksMakeRoomForATallChartAndGiveWayInASmallerWindow()
    {
        const int line = m_driver->state().scene().line();
        QVERIFY(m_driver->choose({"Chart", "Call Tree"}));
        QTRY_VERIFY(entry("Call Tree")->panel->height() >= 11 * line);

        m_driver->window.resize(1920, 1400);
        QTRY_VERIFY(workspace().height() > 1200);
        for (const char* title : {"Call Stack", "Radar"})
            QVERIFY(m_driver->choose({"Chart", title}));
        m_driver->window.resize(1280, 900);
        QTRY_VERIFY(workspace().height() < 900);
        QTRY_VERIFY(entry("Timeline")->card->height() > entry("Radar")->card->height());
    }

    void aPanelThatFloatsLeavesItsPlace()
    {
        const Workspace::Entry* kernels = entry("Kernels");
        const QPoint docked = kernels->panel->mapToGlobal(QPoint());
        actionOf(kernels, "Float or Dock")->trigger();
        QTRY_VERIFY((kernels->panel->mapToGlobal(QPoint()) - docked).manhattanLength() > 100);
        QCOMPARE(kernels->dock->grab().toImage().pixel(0, 50), m_driver->state().scene().theme.muted().rgb());
        actionOf(kernels, "Float or Dock")->trigger();
        QTRY_COMPARE(kernels->panel->mapToGlobal(QPoint()).x(), docked.x());
    }

    void aLinkLeavesRowsHiddenThatAnotherTimelineShows()
    {
        QVERIFY(m_driver->choose({"Chart", "Timeline"}));
        m_driver->click(streamRow, 450us);
        entry("Timeline")->panel->setOption("rows", "threads");
        m_driver->state().revealSelection();
        QCOMPARE(entry("Timeline")->panel->options().get("rows"), "threads");
        entry("Timeline 2")->panel->setOption("rows", "threads");
        m_driver->state().revealSelection();
        QCOMPARE(entry("Timeline")->panel->options().get("rows"), "");
        QCOMPARE(entry("Timeline 2")->panel->options().get("rows"), "threads");
    }

    void aDuplicateHasTheSameOptionsAndClosingDeletesIt()
    {
        entry("Functions")->panel->setOption("any", "thing");
        actionOf(entry("Functions"), "Duplicate")->trigger();
        const QPointer<Panel> copy = entry("Functions 2")->panel;
        QVERIFY(copy->options() == entry("Functions")->panel->options());
        // A covered tab runs no queries.
        QTRY_VERIFY(!entry("Functions")->panel->isVisible());
        for (QTabBar* tabs : workspace().findChildren<QTabBar*>()) {
            if (tabs->isVisible() && tabs->tabText(0) == "Functions")
                QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(0).center());
        }
        QTRY_VERIFY(entry("Functions")->panel->isVisible() && !copy->isVisible());
        QTest::mouseClick(entry("Functions 2")->dock->titleBarWidget()->findChildren<QToolButton*>().back(),
                          Qt::LeftButton);
        QTRY_VERIFY(!copy && !entry("Functions 2"));
    }

    void aKeyGoesToTheCurrentPanelAndElseToTheTimeline()
    {
        QVERIFY(m_driver->choose({"Chart", "Timeline"}));
        const auto lines = [this](const char* title) { return actionOf(entry(title), "Message Lines")->isChecked(); };
        m_driver->press(Qt::Key_L);
        QVERIFY(lines("Timeline") && !lines("Timeline 2"));
        entry("Selection")->panel->setFocus();
        m_driver->press(Qt::Key_L);
        QVERIFY(!lines("Timeline") && !lines("Timeline 2"));
    }

    void noChartTakesAKeyOfTheMenus()
    {
        QList<QKeySequence> keys;
        for (const QAction* menu : m_driver->window.menuBar()->actions()) {
            for (const QAction* action : menu->menu()->actions())
                keys << action->shortcuts();
        }
        for (const Chart& chart : allCharts())
            workspace().showPanel(QString::fromStdString(std::string(chart.name)));
        for (const Workspace::Entry& panel : workspace().entries()) {
            for (const QAction* action : panel.options + panel.exports)
                QVERIFY2(!keys.contains(action->shortcut()), qPrintable(action->text()));
        }
    }

    void aRequestedPanelComesToTheFront()
    {
        emit m_driver->state().panelRequested("problems");
        QTRY_VERIFY(entry("Problems")->panel->isVisible());
        QVERIFY(m_driver->choose({"Chart", "Kernels"}));
        emit m_driver->state().panelRequested("problems");
        QTRY_VERIFY(entry("Problems")->panel->isVisible());
    }

    void aListDoesNotCoverTheChartThatAskedForIt()
    {
        entry("Kernels")->panel->setFocus();
        emit m_driver->state().panelRequested("instances");
        QTRY_VERIFY(entry("Instances")->panel->isVisible() && entry("Kernels")->panel->isVisible());
    }

    void theViewIsKeptSoonAndComesBack()
    {
        const auto traceFiles = filesUnder(m_sample.scratch("sample").toStdString());
        mark("slow");
        QTRY_VERIFY(contentOf(KeptView(m_sample.path().toStdString()).path()).find("slow") != std::string::npos);
        m_driver->state().zoomTo({100us, 300us});
        m_driver->state().setFilter({.ranks = {ProcessId{1}}});
        entry("Functions")->dock->close();
        entry("Selection")->dock->close();
        actionOf(entry("Kernels"), "Float or Dock")->trigger();
        const QStringList before = arrangement();
        const Scope scope = m_driver->state().scope();
        QVERIFY(reopen(m_sample.scratch("sample")));
        QCOMPARE(arrangement(), before);
        QVERIFY(m_driver->state().scope() == scope && !m_driver->state().canUndo());
        QVERIFY(filesUnder(m_sample.scratch("sample").toStdString()) == traceFiles);
        QVERIFY(m_driver->choose({"View", "Reset Panels"}));
        QVERIFY(entry("Functions") && entry("Selection")->isOpen() && !entry("Kernels")->dock->isFloating());

        Settings().setRestoresViews(false);
        QVERIFY(reopen(m_sample.path()));
        QVERIFY(m_driver->state().filter() == Filter{} && m_driver->state().annotations().markers.size() == 1);
    }

    void aNewRecordingInThePlaceOfTheOldOneKeepsAllButTheRange()
    {
        mark("slow");
        m_driver->state().zoomTo({100us, 300us});
        QVERIFY(m_driver->choose({"Chart", "Radar"}));
        const SampleTrace next({.ranks = 3});
        std::filesystem::rename(m_sample.scratch("sample").toStdString(), m_sample.scratch("old").toStdString());
        std::filesystem::rename(next.scratch("sample").toStdString(), m_sample.scratch("sample").toStdString());
        QVERIFY(m_driver->open(m_sample.path()));
        QCOMPARE(m_driver->state().range(), m_driver->state().definitions().wholeRange());
        QVERIFY(entry("Radar") && m_driver->state().annotations().markers.size() == 1);
        QVERIFY(m_driver->error().contains("new recording"));

        m_driver->state().zoomTo({200us, 400us});
        QVERIFY(reopen(m_sample.path()));
        QCOMPARE(m_driver->state().range(), (TimeRange{200us, 400us}));
        QCOMPARE(m_driver->error(), "");
    }

    void aNewTraceGetsTheLastPanelsOnlyOnRequest()
    {
        const SampleTrace second;
        const SampleTrace third;
        QVERIFY(m_driver->choose({"Chart", "Timeline"}));
        Settings().setReusesLayout(true);
        QVERIFY(m_driver->open(second.path()) && entry("Timeline 2"));
        Settings().setReusesLayout(false);
        QVERIFY(m_driver->open(third.path()) && !entry("Timeline 2"));
    }

    void aSavedViewFitsAnotherTraceAndKeepsItsMarkers()
    {
        const SampleTrace larger({.ranks = 5});
        QVERIFY(m_driver->open(larger.path()));
        m_driver->state().setFilter({.ranks = {ProcessId{1}, ProcessId{4}}});
        mark("theirs");
        m_driver->press(Qt::Key_S, Qt::ControlModifier);
        QVERIFY(m_driver->answerFileDialog(m_sample.scratch("mine")));
        QTRY_COMPARE(Settings().recentViews(), QStringList{m_sample.scratch("mine.wlview")});

        QVERIFY(m_driver->open(m_sample.path()));
        mark("ours");
        QVERIFY(m_driver->choose({"File", "Recent Views", "mine"}));
        QTRY_VERIFY(m_driver->error().contains("rank 4"));
        QVERIFY(m_driver->state().filter().ranks == std::vector{ProcessId{1}});
        QCOMPARE(m_driver->state().annotations().markers.size(), 2U);
    }

    void aBadViewChangesNothing()
    {
        m_driver->state().zoomTo({100us, 300us});
        const SavedView before = captureView(workspace());
        setContent(m_sample.scratch("bad.wlview").toStdString(),
                   R"({"format": "warpline-view", "version": 1, "filter": {"ranks": [1]}, "markers": [7]})");
        QVERIFY(m_driver->choose({"File", "Open View"}));
        QVERIFY(m_driver->answerFileDialog(m_sample.scratch("bad.wlview")));
        QTRY_VERIFY(m_driver->error().contains("bad.wlview: at $.markers[0]"));
        SavedView after = captureView(workspace());
        after.layout.docks = before.layout.docks; // The message takes some of their room.
        QVERIFY(after == before);
    }

    void unknownPanelsAndDamagedPlacesArePassedOver()
    {
        SavedLayout layout = workspace().savedLayout();
        layout.docks[40] ^= 1;
        layout.panels.insert(layout.panels.end(), {{"pie"}, {"kernels"}, {"selection"}});
        QVERIFY(applyView(workspace(), {layout}).contains("panel pie."));
        QTRY_VERIFY(entry("Kernels 2")->panel->isVisible() && entry("Functions")->panel->isVisible());
    }

    void aViewOfVersionOneStillOpens()
    {
        m_driver->window.openWithView(m_sample.path(), WARPLINE_STORED_VIEW);
        QVERIFY(m_driver->waitForTrace());
        QCOMPARE(m_driver->error(), "");
        const Filter filter{{ProcessId{0}}, "a|o", {"main"}, {"MPI"}, {1us}, {{1, 7}, {}, {{}, 4096}, {5ns, 900us}}};
        QVERIFY(m_driver->state().scope() == (Scope{{100us, 800us}, filter}));
        const Annotations annotations{{{"Solver", "^comp", {"main"}, 0xaa5500}},
                                      {{"compute", 0x0055aa}},
                                      {{{150us, 250us}, "", "Slow step", "", true}}};
        QVERIFY(m_driver->state().annotations() == annotations);
        QVERIFY(entry("Timeline 2")->panel->isVisible()
                && !entry("Timeline 2")->panel->options().isOn("messages", true));
    }

    void preferencesTakeEffectAtOnce()
    {
        const int line = m_driver->state().scene().line();
        m_driver->state().zoomTo({100us, 300us});
        m_driver->press(Qt::Key_Comma, Qt::ControlModifier);
        const auto* dialog = m_driver->window.findChild<QWidget*>("preferences");
        QTest::keyClick(dialog->findChild<QComboBox*>("theme"), Qt::Key_End);
        QTest::keyClick(dialog->findChild<QCheckBox*>("color-blind"), Qt::Key_Space);
        QTest::keyClick(dialog->findChild<QComboBox*>("font-size"), Qt::Key_End);
        QVERIFY(m_driver->state().scene().theme == (Theme{true, true}) && m_driver->state().scene().line() > line);
        QTest::keyClick(dialog->findChild<QComboBox*>("font-size"), Qt::Key_Home);
        QCOMPARE(m_driver->state().scene().line(), line);
        QCOMPARE(m_driver->state().range(), (TimeRange{100us, 300us}));

        const std::filesystem::path cache = qgetenv("WARPLINE_CACHE_DIR").toStdString();
        setContent(cache / "thesis.tex", "not ours");
        QTRY_VERIFY(dialog->findChild<QLabel*>("cache-size")->text().contains("trace"));
        QTest::mouseClick(dialog->findChild<QPushButton*>("clear-cache"), Qt::LeftButton);
        QTRY_COMPARE(dialog->findChild<QLabel*>("cache-size")->text(), "Empty");
        QVERIFY(filesUnder(cache) == std::vector{cache / "thesis.tex"});
    }

    void theSheetListsTheRealKeysAndCanBeSearched()
    {
        m_driver->press(Qt::Key_F1);
        const auto* sheet = m_driver->window.findChild<QWidget*>("shortcuts");
        QVERIFY(sheet->height() < 720);
        QTest::keyClicks(sheet->findChild<QLineEdit*>(), "view shift+s");
        QStringList shown;
        for (QTreeWidgetItemIterator item(sheet->findChild<QTreeWidget*>(), QTreeWidgetItemIterator::NotHidden); *item;
             ++item)
            shown << (*item)->text(0) + ':' + (*item)->text(1);
        QCOMPARE(shown, (QStringList{"File:", "Save View As:Ctrl+Shift+S"}));
    }
};

WARPLINE_SUITE(window_workspace, WindowWorkspaceTest)

} // namespace warpline::test

#include "window_workspace_test.moc"
