#include "app/gui/settings.h"
#include "tests/app/gui/window_driver.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"
#include "tests/views/sample_trace.h"
#include "views/panels/source_file.h"

#include <QDir>
#include <QFileDialog>
#include <QMimeData>
#include <QPushButton>
#include <QTest>
#include <QToolButton>

namespace warpline::test {

class WindowOpeningTest : public QObject {
    Q_OBJECT

    static void push(const QWidget& window, const QString& text)
    {
        QCoreApplication::processEvents();
        for (QPushButton* button : window.findChildren<QPushButton*>()) {
            if (button->isVisible() && button->text().startsWith(text))
                return QTest::mouseClick(button, Qt::LeftButton);
        }
        QFAIL(qPrintable("No button " + text));
    }

    SampleTrace m_sample;

private slots:
    void init() { forgetSettings(); }

    void opensFromTheDialogWithAllPanelsInASmallWindow()
    {
        WindowDriver driver;
        push(driver.window, "Open a Trace");
        QVERIFY(driver.answerFileDialog(m_sample.path()));
        QVERIFY(driver.waitForTrace());
        QCOMPARE(driver.window.size(), QSize(1280, 720));
        for (const char* name : {"overview", "timeline", "functions", "kernels", "selection"})
            QVERIFY2(driver.panel(name)->isVisible(), name);
        QVERIFY(!driver.panel("problems")->isVisible());
    }

    void opensADroppedFolderWithoutMovingIt()
    {
        WindowDriver driver;
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(QFileInfo(m_sample.path()).path())});
        QDragEnterEvent enter({50, 50}, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton, Qt::ShiftModifier);
        QCoreApplication::sendEvent(&driver.window, &enter);
        QDropEvent drop({50, 50}, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton, Qt::ShiftModifier);
        QCoreApplication::sendEvent(&driver.window, &drop);
        QCOMPARE(drop.dropAction(), Qt::CopyAction);
        QVERIFY(driver.waitForTrace());
    }

    void theStartPageAndTheMenuListRecentTraces()
    {
        WindowDriver driver;
        QVERIFY(driver.open(m_sample.path()));
        driver.press(Qt::Key_W, Qt::ControlModifier);
        QVERIFY(!driver.window.workspace());
        push(driver.window, "sample");
        QVERIFY(driver.waitForTrace());
        QVERIFY(driver.choose({"File", "Open Recent", "sample"}));
        QVERIFY(driver.waitForTrace());
    }

    void cancelKeepsTheTraceThatWasOpen()
    {
        const SampleTrace other({.ranks = 5});
        WindowDriver driver;
        QVERIFY(driver.open(m_sample.path()));
        driver.window.open(other.path());
        QTest::keyClick(driver.window.focusWidget(), Qt::Key_Space);
        QVERIFY(driver.waitForTrace());
        QCOMPARE(driver.state().definitions().processes.size(), 2U);
    }

    void anUnreadableTraceIsNamed()
    {
        WindowDriver driver;
        QVERIFY(!driver.open(m_sample.scratch("absent.otf2")));
        QVERIFY(driver.error().contains("absent.otf2"));
        QVERIFY(Settings().recentTraces().isEmpty());
    }

    void aDamagedIndexIsRebuiltOnceAndTheViewIsKept()
    {
        WindowDriver driver;
        QVERIFY(driver.open(m_sample.path()));
        driver.state().zoomTo({100us, 200us});
        emit driver.state().failed({"bad sum", true});
        QVERIFY(driver.window.isLoading());
        QVERIFY(driver.waitForTrace());
        QCOMPARE(driver.state().range(), (TimeRange{100us, 200us}));
        QCOMPARE(driver.error(), "");
        emit driver.state().failed({"bad sum", true});
        QCOMPARE(driver.error(), "bad sum");
    }

    void anIndexThatWasOverwrittenOnDiskIsMendedUnseen()
    {
        WindowDriver driver;
        m_sample.open();
        for (const QFileInfo& entry : QDir(qEnvironmentVariable("WARPLINE_CACHE_DIR")).entryInfoList(QDir::Files)) {
            QFile file(entry.filePath());
            QVERIFY(file.open(QIODevice::ReadWrite) && file.seek(file.size() / 8));
            file.write(QByteArray(file.size() / 4, 'x'));
        }
        driver.window.open(m_sample.path());
        const auto painted = [&] { return driver.window.workspace() && !driver.timeline().frame().pictures.empty(); };
        QTRY_VERIFY(!driver.window.isLoading() && painted());
        QCOMPARE(driver.error(), "");
    }

    void theStatusBarLeadsToTheProblems()
    {
        const SampleTrace damaged({.strayLeave = true});
        WindowDriver driver;
        QVERIFY(driver.open(damaged.path()));
        auto* count = driver.window.findChild<QToolButton*>("problem-count");
        QCOMPARE(count->text(), "1 problem in this trace");
        QTest::mouseClick(count, Qt::LeftButton);
        QTRY_VERIFY(labelStarting(*driver.panel("problems"), "1 × stray-leave"));
    }

    void theThemeIsRemembered()
    {
        {
            WindowDriver first;
            QVERIFY(first.open(m_sample.path()));
            QVERIFY(first.choose({"View", "Theme", "Dark"}));
            first.window.close();
        }
        WindowDriver second;
        QVERIFY(second.open(m_sample.path()));
        QCOMPARE(second.timeline().grab().toImage().pixelColor(1, 1), Theme{.dark = true}.base());
    }

    void settingsAndSourceFoldersOfVersionOneAreRead()
    {
        const QString folder = qEnvironmentVariable("XDG_CONFIG_HOME") + "/warpline/";
        QVERIFY(QDir().mkpath(folder));
        setContent((folder + "window.ini").toStdString(),
                   "[v1]\ncolorBlind=true\nexportFolder=/out\nfontSize=11\nlastKeptView=/views/a.wlview\n"
                   "recent=/runs/a, /runs/b c\nrecentViews=/slow.wlview\nrecordings\\a=5-6\nrestoresViews=false\n"
                   "reusesLayout=true\ntheme=2\n");
        setContent((folder + "sources.ini").toStdString(), "[v1]\nfolders=/build/, /home/src/\n");
        const Settings settings;
        QCOMPARE(settings.recentTraces(), (QStringList{"/runs/a", "/runs/b c"}));
        QCOMPARE(settings.recentViews(), QStringList{"/slow.wlview"});
        QCOMPARE(settings.exportFolder() + settings.lastKeptView() + settings.recordingOf("a"),
                 "/out/views/a.wlview5-6");
        QVERIFY(settings.colorBlind() && settings.reusesLayout() && !settings.restoresViews());
        QVERIFY(settings.fontSize() == 11 && settings.theme() == ThemeChoice::Dark);
        QCOMPARE(rememberedSourceFolders(), (SourceFolders{{"/build/", "/home/src/"}}));
    }

    void aPathNeedNotBeValidText()
    {
        const ScratchFolder folder;
        std::filesystem::create_directory_symlink(QFileInfo(m_sample.path()).path().toStdString(), folder / "caf\xe9");
        WindowDriver driver;
        driver.window.openRequest({{folder / "caf\xe9"}});
        QVERIFY(driver.waitForTrace());
    }

    void noExportReplacesAnyFileOfTheRanksOnShow()
    {
        const ScratchFolder folder;
        const std::string events = R"([{"ph":"X","name":"a","pid":1,"tid":1,"ts":0,"dur":5}])";
        for (const char* name : {"rank0.json", "rank1.json"})
            setContent(folder / name, events);
        std::filesystem::create_hard_link(folder / "rank1.json", folder / "same.wlview");
        WindowDriver driver;
        driver.window.openRequest({{folder / "rank0.json", folder / "rank1.json"}});
        QVERIFY(driver.waitForTrace());
        QVERIFY(driver.choose({"File", "Save View As"}));
        auto* dialog = driver.window.findChild<QFileDialog*>();
        emit dialog->fileSelected(QString::fromStdString(folder / "same.wlview"));
        QTRY_VERIFY(driver.error().contains("part of the trace"));
    }

    void unreadableSettingsGiveTheUsualLayout()
    {
        Settings().setGeometry("nonsense");
        WindowDriver driver;
        QVERIFY(driver.open(m_sample.path()));
        QVERIFY(driver.panel("functions")->isVisible());
    }
};

WARPLINE_SUITE(window_opening, WindowOpeningTest)

} // namespace warpline::test

#include "window_opening_test.moc"
