#include "model/export/otf2_writer.h"
#include "tests/app/gui/window_driver.h"
#include "tests/support/suite.h"
#include "tests/views/sample_trace.h"
#include "views/core/ruler.h"
#include "views/panels/list_view.h"
#include "views/panels/source_view.h"
#include "views/search/search_bar.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QDir>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QTest>
#include <QToolButton>

#include <sys/stat.h>

namespace warpline::test {

class WindowFindingTest : public QObject {
    Q_OBJECT

    ViewState& state() const { return m_driver->state(); }
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) { m_driver->press(key, modifiers); }
    QString labelText(const char* name) const { return m_driver->window.findChild<QLabel*>(name)->text(); }
    ListView& listOf(const char* panel) const { return *m_driver->panel(panel)->findChild<ListView*>(); }
    CallId callAt(LocationId row, Nanoseconds time) const { return queryCallAt(state().trace(), {row}, time)->id; }

    void type(const std::string& text)
    {
        for (const char key : text)
            QTest::keyClick(m_driver->window.windowHandle(), key);
    }

    void clickOn(QWidget* widget, QPoint at)
    {
        QTest::mouseClick(m_driver->window.windowHandle(), Qt::LeftButton, {}, widget->mapTo(&m_driver->window, at));
    }

    void clickRow(ListView& list, int row)
    {
        clickOn(list.viewport(), list.visualRect(list.model()->index(row, 1)).center());
    }

    void clickSearchButton(const QString& text)
    {
        for (QToolButton* button : m_driver->window.findChild<SearchBar*>()->findChildren<QToolButton*>()) {
            if (button->text() == text)
                clickOn(button, button->rect().center());
        }
    }

    /// Exports a panel's table, and gives its lines.
    QStringList exported(const QString& title)
    {
        QFile file(m_sample->scratch(title + ".csv"));
        if (!m_driver->choose({"File", "Export", title, "Export Table"}) || !m_driver->answerFileDialog(file.fileName())
            || !QTest::qWaitFor([&] { return file.open(QIODevice::ReadOnly | QIODevice::Text); }))
            return {};
        return QString(file.readAll()).split('\n', Qt::SkipEmptyParts);
    }

    static void writeSource(const QString& path, const QByteArray& text)
    {
        QDir().mkpath(QFileInfo(path).path());
        QFile file(path);
        QVERIFY(file.open(QIODevice::WriteOnly) && file.write(text) == text.size());
    }

    std::optional<SampleTrace> m_sample;
    std::unique_ptr<WindowDriver> m_driver;

private slots:
    void init()
    {
        forgetSettings();
        m_driver = std::make_unique<WindowDriver>();
        // A trace of its own, so that no test meets another's saved view.
        m_sample.emplace();
        QVERIFY(m_driver->open(m_sample->path()));
    }

    void cleanup() { m_driver.reset(); }

    void searchStepsThroughEveryHitAndRound()
    {
        state().zoomTo({600us, 700us});
        press(Qt::Key_F, Qt::ControlModifier);
        type("cudalaunch");
        QTRY_COMPARE(labelText("hits"), "3 hits");
        QVERIFY(state().range() == (TimeRange{600us, 700us}));
        press(Qt::Key_Return);
        QTRY_COMPARE(labelText("hits"), "hit 2 of 3");
        press(Qt::Key_F3);
        press(Qt::Key_F3);
        QTRY_COMPARE(labelText("hits"), "hit 1 of 3");
        QVERIFY(state().selection().call->start == 320us && state().range().contains(320us));
        press(Qt::Key_F3, Qt::ShiftModifier);
        QTRY_COMPARE(labelText("hits"), "hit 3 of 3");

        clickSearchButton("Aa");
        QTRY_COMPARE(labelText("hits"), "no hits");
        clickSearchButton("Aa");
        QTRY_COMPARE(labelText("hits"), "3 hits");
        clickSearchButton("Filter to These");
        QTRY_COMPARE(labelText("hits"), "3 hits in the filter");
        QCOMPARE(state().filter().match, "(?i)cudalaunch");
        press(Qt::Key_Z, Qt::ControlModifier);
        QTRY_COMPARE(labelText("hits"), "3 hits");
        press(Qt::Key_F, Qt::ControlModifier);
        press(Qt::Key_Escape);
        QVERIFY(!m_driver->window.findChild<SearchBar*>()->isVisible());
        QCOMPARE(selectedName(state()), "cudaLaunchKernel");
    }

    void aBadExpressionIsNamedAndChangesNothing()
    {
        const Scope before = state().scope();
        press(Qt::Key_F, Qt::ControlModifier);
        QCoreApplication::processEvents();
        clickSearchButton(".*");
        type("w[z-a]m");
        press(Qt::Key_Return);
        QTRY_VERIFY(labelText("search-error").contains("w[z-a]m"));
        QVERIFY(state().scope() == before && !state().selection().call && state().annotations().markers.empty());
    }

    void instancesAreListedSortedVisitedAndExported()
    {
        Instances calls{{callAt(hostRow, 330us), callAt(streamRow, 500us), callAt(hostRow, 925us)}, 1200};
        state().showInstances("<b>Some</b>", [calls](const Trace&, const std::stop_token&) { return calls; });
        ListView& list = listOf("instances");
        new QAbstractItemModelTester(list.model(), &list);
        QTRY_COMPARE(m_driver->panel("instances")->note(), "first 3 of 1,200 calls");
        QTRY_VERIFY(list.horizontalHeader()->isVisible());
        QCoreApplication::processEvents();
        clickOn(list.horizontalHeader(), {list.columnViewportPosition(3) + 20, 5});
        QCOMPARE(columnTexts(list, 3), (QStringList{"10.0 µs", "40.0 µs", "200 µs"}));
        clickRow(list, 1);
        QVERIFY(state().selection().call->start == 320us);
        press(Qt::Key_Down);
        QCOMPARE(selectedName(state()), "saxpy");
        press(Qt::Key_Return);
        QVERIFY(state().range() == (TimeRange{380us, 620us}));
        QCOMPARE(list.model()->rowCount(), 3);
        QCOMPARE(exported("Instances").value(1), "cudaLaunchKernel,cudaLaunchKernel,0,Master thread,920000,10000");

        state().showInstances("One", [](const Trace&, const std::stop_token&) {
            return Instances{{MessageId{hostRow, 0}}, 1};
        });
        QTRY_COMPARE(m_driver->panel("instances")->note(), "1 message");
        QCOMPARE(columnTexts(list, 5), QStringList{"180 µs"});
        clickRow(list, 0);
        QVERIFY(state().selection().message);
    }

    void markersAreSetNotedVisitedDeletedAndUndone()
    {
        ListView& list = listOf("markers");
        new QAbstractItemModelTester(list.model(), &list);
        m_driver->click(streamRow, 500us);
        const Scope before = state().scope();
        press(Qt::Key_M);
        type("slow, maybe");
        press(Qt::Key_Return);
        QTRY_COMPARE(state().annotations().markers.at(0).text, "slow, maybe");
        QTRY_VERIFY(m_driver->timeline().hasFocus());
        QVERIFY(state().annotations().markers[0].range == (TimeRange{400us, 600us}) && state().scope() == before);
        QCOMPARE(markerAt(state().scene(), {before.range, 0, 1000}, 430)->text, "slow, maybe");
        QVERIFY(exported("Markers").value(2).startsWith("\"slow, maybe\",400000,200000,"));

        state().zoomTo({0us, 100us});
        press(Qt::Key_F4);
        QVERIFY(state().range().contains(250us));
        press(Qt::Key_F4);
        QVERIFY(state().range().contains(400us));
        press(Qt::Key_F4, Qt::ShiftModifier);
        QVERIFY(state().range().contains(250us));

        clickRow(list, 0);
        press(Qt::Key_Delete);
        QCOMPARE(list.model()->rowCount(), 2);
        press(Qt::Key_Down);
        press(Qt::Key_Delete);
        QVERIFY(state().annotations().markers.empty());
        press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(list.model()->rowCount(), 2);

        clickOn(m_driver->panel("markers"), {40, 8});
        type("MAYBE");
        QCOMPARE(columnTexts(list, 0), QStringList{"slow, maybe"});
    }

    void theSourceFollowsTheSelectionAndCanBeLocated()
    {
        {
            Otf2Writer writer(m_sample->scratch("sourced").toStdString());
            OTF2_EvtWriter* out = writer.events(writer.addThread(writer.addProcess("Process", "node"), "Thread"));
            const auto outer
                = writer.region("solve", OTF2_PARADIGM_USER, OTF2_REGION_ROLE_FUNCTION, "/gone/src/a.c", 2);
            const auto other
                = writer.region("halo", OTF2_PARADIGM_USER, OTF2_REGION_ROLE_FUNCTION, "/gone/lib/b.f90", 9);
            OTF2_EvtWriter_Enter(out, nullptr, 0, outer);
            for (const auto region : {writer.region("bare"), other}) {
                OTF2_EvtWriter_Enter(out, nullptr, region == other ? 600 : 100, region);
                OTF2_EvtWriter_Leave(out, nullptr, region == other ? 900 : 400, region);
            }
            OTF2_EvtWriter_Leave(out, nullptr, 1000, outer);
            writer.finish(0, 1000);
        }
        writeSource(m_sample->scratch("moved/src/a.c"), "// <b>\r\nvoid\tsolve()\n");
        writeSource(m_sample->scratch("moved/lib/b.f90"), "end\n");
        QVERIFY(m_driver->open(m_sample->scratch("sourced")));
        m_driver->click(hostRow, 250ns);
        QTRY_VERIFY(labelStarting(*m_driver->panel("selection"), "in solve"));
        QTest::mouseClick(labelStarting(*m_driver->panel("selection"), "in solve"), Qt::LeftButton);
        const Panel& panel = *m_driver->panel("source");
        QTRY_VERIFY(labelStarting(panel, "The source file is not there"));
        QVERIFY(labelStarting(panel, "The source file")->text().remove(QChar(0x200b)).contains("/gone/src/a.c"));
        QTest::mouseClick(panel.findChild<QPushButton*>(), Qt::LeftButton);
        QVERIFY(m_driver->answerFileDialog(m_sample->scratch("moved/src/a.c")));
        auto* view = static_cast<SourceView*>(panel.findChild<QTableView*>());
        QTRY_COMPARE(view->markedLine(), 2);
        clickOn(view, {30, view->rowViewportPosition(1) + 4});
        press(Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QApplication::clipboard()->text(), "void    solve()\n");
        m_driver->click(hostRow, 750ns);
        QTRY_VERIFY(labelStarting(panel, "The file has no line 9"));
    }

    void onlyRegularTextFilesOfBoundedSizeAreRead()
    {
        const auto read = [&](const QString& name) { return readSourceFile(name, {}, m_sample->path(), {}); };
        QCOMPARE(mkfifo(qPrintable(m_sample->scratch("pipe.c")), 0600), 0);
        writeSource(m_sample->scratch("large.c"), QByteArray(mostSourceBytes + 1, 'x'));
        writeSource(m_sample->scratch("binary.c"), QByteArray(4, '\0'));
        writeSource(m_sample->scratch("near.cu"), "int a; /* if\nif */ \"/*\" // if\n#pragma omp\n");
        QVERIFY(read(m_sample->scratch("pipe.c")).problem.contains("no regular file"));
        QVERIFY(read(m_sample->scratch("large.c")).problem.contains("limit"));
        QVERIFY(read(m_sample->scratch("binary.c")).problem.contains("no text file"));
        const SourceFile beside = read("/gone/near.cu");
        QVERIFY(beside.guessed && beside.inComment == (std::vector{false, true, false}));

        const auto tokens = [](const QString& line, SourceLanguage language) {
            bool inComment = false;
            QString letters;
            for (const SourceSpan& span : sourceSpans(line, language, inComment))
                letters += u".klcd"[indexOf(span.token)];
            return letters;
        };
        QCOMPARE(tokens("if (x1 > 2) f(\"//\"); // do", SourceLanguage::C), "k.l.l.c");
        QCOMPARE(tokens("CALL f('!') ! do", SourceLanguage::Fortran), "k.l.c");
        QCOMPARE(tokens("!$acc kernels", SourceLanguage::Fortran), "d");
        QCOMPARE(tokens("call me", SourceLanguage::FixedFortran), "c");
    }
};

WARPLINE_SUITE(window_finding, WindowFindingTest)

} // namespace warpline::test

#include "window_finding_test.moc"
