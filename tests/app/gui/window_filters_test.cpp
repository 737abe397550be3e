// The filter dialog, its chips, the editor of groups, and undoing all of them.
#include "app/gui/filters/branch_view.h"
#include "model/query/filter_text.h"
#include "tests/app/gui/window_driver.h"
#include "tests/support/suite.h"
#include "tests/views/sample_trace.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QColorDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPointer>
#include <QPushButton>
#include <QTest>
#include <QToolButton>

namespace warpline::test {

class WindowFiltersTest : public QObject {
    Q_OBJECT

    ViewState& state() const { return m_driver->state(); }

    template <class Widget>
    Widget* part(const QString& name) const
    {
        return m_dialog->findChild<Widget*>(name);
    }

    void openDialog(Qt::Key key, Qt::KeyboardModifiers modifiers, const char* name)
    {
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        m_driver->press(key, modifiers);
        m_dialog = m_driver->window.findChild<QDialog*>(name);
        QVERIFY(m_dialog && QTest::qWaitForWindowActive(m_dialog));
        QTRY_VERIFY(part<QTreeView>("functions")->model()->rowCount() > 0);
    }

    void type(const char* field, const QString& text) const
    {
        part<QLineEdit>(field)->selectAll();
        QTest::keyClick(part<QLineEdit>(field), Qt::Key_Delete);
        QTest::keyClicks(part<QLineEdit>(field), text);
    }

    void confirm(const char* field = "ranks") const { QTest::keyClick(part<QLineEdit>(field), Qt::Key_Return); }
    void push(const char* button) const { QTest::mouseClick(part<QPushButton>(button), Qt::LeftButton); }
    bool complains(const QString& field) const { return part<QLabel>(field + " complaint")->isVisible(); }

    QModelIndex rowStarting(const char* tree, const QString& text) const
    {
        const QAbstractItemModel* model = part<QTreeView>(tree)->model();
        return model->match(model->index(0, 0), Qt::DisplayRole, text, 1, Qt::MatchStartsWith | Qt::MatchRecursive)
            .value(0);
    }

    void clickRow(const char* tree, const QString& text, bool onBox = false) const
    {
        QTRY_VERIFY(rowStarting(tree, text).isValid());
        auto* view = part<QTreeView>(tree);
        view->scrollTo(rowStarting(tree, text));
        const QRect row = view->visualRect(rowStarting(tree, text));
        QTest::mouseClick(view->viewport(), Qt::LeftButton, {},
                          onBox ? QPoint(row.left() + 9, row.center().y()) : row.center());
    }

    QList<QToolButton*> chips() const
    {
        auto all = m_driver->window.findChild<QWidget*>("chips")->findChildren<QToolButton*>();
        all.removeIf([](const QToolButton* chip) { return !chip->isVisible(); });
        return all;
    }

    const Function& function(const char* name) const
    {
        return *std::ranges::find(state().definitions().functions, name, &Function::rawName);
    }

    QString groupOf(const char* name) const
    {
        return QString::fromStdString(state().definitions()[function(name).shownGroup()].name);
    }

    SampleTrace m_sample{{.ranks = 4}};
    std::unique_ptr<WindowDriver> m_driver;
    QPointer<QDialog> m_dialog;

private slots:
    void init()
    {
        m_driver = std::make_unique<WindowDriver>();
        QVERIFY(m_driver->open(m_sample.path()));
    }

    void cleanup() { m_driver.reset(); }

    void theTreeOfRanksAndTheirListFollowEachOther()
    {
        openDialog(Qt::Key_L, Qt::ControlModifier, "filter");
        const QAbstractItemModelTester tester(part<QTreeView>("processes")->model());
        clickRow("processes", "Rank 1", true);
        QCOMPARE(part<QLineEdit>("ranks")->text(), "0,2-3");
        push("processes None");
        confirm();
        QVERIFY(complains("ranks"));
        type("ranks", "1-2");
        QCOMPARE(rowStarting("processes", "Rank 1").data(Qt::CheckStateRole).toInt(), Qt::Checked);
        QCOMPARE(rowStarting("processes", "Rank 1").parent().data(Qt::CheckStateRole).toInt(), Qt::PartiallyChecked);
        confirm();
        QCOMPARE(state().filter(), Filter{parseRanks("1-2", 4)});
    }

    void functionsAndGroupsAreFoundAndHidden()
    {
        openDialog(Qt::Key_L, Qt::ControlModifier, "filter");
        clickRow("functions", "MPI (", true);
        type("search", "COMPUTE");
        QTRY_VERIFY(!rowStarting("functions", "main").isValid());
        push("functions None");
        type("duration", "15us");
        confirm();
        const Filter expected{.hiddenFunctions = {"compute"}, .hiddenGroups = {"MPI"}, .duration = {15us, {}}};
        QCOMPARE(state().filter(), expected);

        openDialog(Qt::Key_L, Qt::ControlModifier, "filter");
        QCOMPARE(rowStarting("functions", "MPI_Send").data(Qt::CheckStateRole).toInt(), Qt::Unchecked);
        confirm();
        QCOMPARE(state().filter(), expected);
    }

    void badInputIsNamedBesideItsFieldAndChangesNothing()
    {
        openDialog(Qt::Key_L, Qt::ControlModifier, "filter");
        type("ranks", "0");
        type("match", "(");
        type("tags", "x");
        type("size", "2KiB");
        type("size to", "1KiB");
        type("time", "5");
        push("communicators None");
        confirm();
        for (const char* field : {"match", "tags", "size", "time", "communicators"})
            QVERIFY2(complains(field), field);
        QVERIFY(!complains("ranks") && !state().canUndo());
        type("match", "");
        type("tags", "3");
        type("size to", "");
        type("time", "5us");
        push("communicators All");
        confirm();
        QCOMPARE(state().filter().messages, (MessageCriteria{{3}, {}, {2048, {}}, {5us, {}}}));
    }

    void allChipsFitAndEachRemovesOnlyItsPart()
    {
        const int leastWidth = m_driver->window.minimumSizeHint().width();
        const std::string longName(300, 'W');
        state().setFilter(
            {{ProcessId{1}}, longName, {markupName}, {"MPI"}, {1us, {}}, {{1}, {longName}, {1, 2}, {1us, 2us}}});
        QCoreApplication::processEvents();
        QCOMPARE(m_driver->window.minimumSizeHint().width(), leastWidth);
        for (int left = 9; left > 0; --left) {
            QCOMPARE(chips().size(), left);
            QVERIFY(chips().back()->parentWidget()->rect().contains(chips().back()->geometry()));
            QTest::mouseClick(chips().at(left / 2), Qt::LeftButton);
        }
        QCOMPARE(state().filter(), Filter{});
    }

    void undoNamesAndTakesBackEachKindOfStep()
    {
        const Scope start = state().scope();
        state().zoomTo({100us, 200us});
        state().setFilter({.match = "main"});
        state().setAnnotations({.markers = {{}}});
        state().restore(start, {});
        for (const char* step : {"Undo Saved View", "Undo Markers", "Undo Filter", "Undo Zoom"})
            QVERIFY2(m_driver->choose({"Edit", step}), step);
        QVERIFY(state().scope() == start && !state().canUndo());
        QVERIFY(m_driver->choose({"Edit", "Redo Zoom"}));
        m_driver->press(Qt::Key_Z, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(state().scope(), (Scope{{100us, 200us}, {.match = "main"}}));
        QVERIFY_THROWS_EXCEPTION(Error, state().restore(start, {{{"Mine", "("}}}));
        QVERIFY(state().filter().match == "main" && state().redoText() == "Markers");
    }

    void steppingSkipsHiddenCallsAndRevealingShowsThem()
    {
        m_driver->click(hostRow, 200us);
        const Filter filter{.hiddenGroups = {"MPI"}, .duration = {45us, {}}};
        state().setFilter(filter);
        m_driver->press(Qt::Key_Period);
        QTRY_COMPARE(state().selection().call->start, 700us);
        state().setFilter({});
        m_driver->click(hostRow, 530us);
        state().setFilter(filter);
        m_driver->press(Qt::Key_F);
        QCOMPARE(state().filter(), (Filter{.duration = filter.duration}));
        m_driver->press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(state().scope(), (Scope{state().definitions().wholeRange(), filter}));
    }

    void theSelectedFunctionIsHiddenFromTheMenu()
    {
        m_driver->click(hostRow, 200us);
        QVERIFY(m_driver->choose({"Filter", "Hide the Selected"}));
        QVERIFY(chips().at(0)->text().startsWith("Without compute"));
    }

    void aGroupIsMadeRenamedFilledAndDeleted()
    {
        openDialog(Qt::Key_K, Qt::ControlModifier, "groups");
        clickRow("functions", "compute");
        push("new group");
        QCOMPARE(groupOf("compute"), "Group 1");
        state().setFilter({.hiddenGroups = {"Group 1"}});
        type("group name", "MPI");
        confirm("group name");
        QVERIFY(complains("group name"));
        type("group name", "Work");
        confirm("group name");
        QCOMPARE(state().filter().hiddenGroups.at(0), "Work");
        type("group match", "(");
        confirm("group match");
        QVERIFY(complains("group match") && state().undoText() == "Rename Group");
        type("group match", "Send$");
        confirm("group match");
        QCOMPARE(groupOf("MPI_Send"), "Work");

        QTRY_VERIFY(rowStarting("functions", "Work (2)").isValid());
        const auto swatch = rowStarting("functions", "Work (2)").data(Qt::DecorationRole).value<QIcon>();
        QCOMPARE(swatch.pixmap(8, QIcon::Selected).toImage().pixelColor(0, 0).rgb() & 0xffffff,
                 state().definitions().groups.back().color.value());
        clickRow("functions", "main");
        QMenu* moves = part<QPushButton>("move")->menu();
        moves->popup({});
        QTest::mouseClick(moves, Qt::LeftButton, {}, moves->actionGeometry(moves->actions().rbegin()[2]).center());
        QCOMPARE(groupOf("main"), "Work");
        clickRow("functions", "Work (3)");
        push("delete group");
        QVERIFY(state().annotations() == Annotations{} && state().filter() == Filter{});
        m_dialog->activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(m_dialog));
        QTest::keyClick(m_dialog->windowHandle(), Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(groupOf("main"), "Work");
    }

    void coloursAreChosenAndReset()
    {
        openDialog(Qt::Key_K, Qt::ControlModifier, "groups");
        state().setAnnotations({.markers = {{}}});
        clickRow("functions", "compute");
        for (const char* button : {"group colour", "function colour"}) {
            push(button);
            auto* colors = m_dialog->findChildren<QColorDialog*>().back();
            colors->setCurrentColor(0x102030);
            QTest::keyClick(colors, Qt::Key_Return);
        }
        QCOMPARE(state().scene().color(Group::Application), QColor(0x102030));
        QCOMPARE(function("compute").color, 0x102030U);
        push("group colour default");
        QVERIFY(state().annotations().groups.empty());
        QTRY_VERIFY(part<QPushButton>("reset")->isEnabled());
        push("reset");
        QCOMPARE(state().annotations(), (Annotations{.markers = {{}}}));
    }
};

WARPLINE_SUITE(window_filters, WindowFiltersTest)

} // namespace warpline::test

#include "window_filters_test.moc"
