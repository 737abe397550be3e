#include "app/gui/shortcut_sheet.h"

#include "app/gui/main_window.h"
#include "app/gui/workspace.h"

#include <QBoxLayout>
#include <QDialog>
#include <QHeaderView>
#include <QLineEdit>
#include <QMenuBar>
#include <QScreen>
#include <QTreeWidget>

namespace warpline {

namespace {

/// What is no action, and so cannot be found.
constexpr std::array sheetGestures{
    std::pair{"Zoom to a range", "Drag"},
    std::pair{"Measure, snapping to the edges of calls", "Shift+drag"},
    std::pair{"Zoom at the pointer", "Ctrl+wheel, pinch"},
    std::pair{"Pan", "Middle drag, sideways wheel, Shift+wheel"},
    std::pair{"Scroll the rows", "Wheel, Up, Down, Page Up, Page Down"},
    std::pair{"Select a call or a message", "Click"},
    std::pair{"Zoom to a call or a message", "Double-click"},
    std::pair{"Fold or unfold a row", "Click its name"},
    std::pair{"Move or resize the range", "Drag the box in the whole-run strip"},
    std::pair{"Show the whole trace", "Double-click the whole-run strip"},
    std::pair{"Select a table row's longest instance", "Click the row"},
    std::pair{"Zoom to a table row's longest instance", "Double-click the row, Return"},
    std::pair{"A chart's options, copy and export", "Right-click"},
    std::pair{"Move, stack or float a panel", "Drag its title"},
};

class ShortcutList : public QTreeWidget {
public:
    ShortcutList()
    {
        setColumnCount(2);
        setHeaderHidden(true);
        setRootIsDecorated(false);
        setItemsExpandable(false);
        setSelectionMode(NoSelection);
        setFocusPolicy(Qt::NoFocus);
        header()->setSectionResizeMode(QHeaderView::Stretch);
    }

    void addLine(const QString& section, const QString& effect, const QString& input)
    {
        if (m_seen.contains(effect + '\n' + input))
            return;
        m_seen.insert(effect + '\n' + input);
        QTreeWidgetItem* heading = findItems(section, Qt::MatchExactly).value(0);
        if (!heading) {
            heading = new QTreeWidgetItem(this, {section});
            QFont bold = font();
            bold.setBold(true);
            heading->setFont(0, bold);
            heading->setTextAlignment(0, Qt::AlignLeft | Qt::AlignBottom);
            heading->setSizeHint(0, {0, fontMetrics().height() * 7 / 4});
            heading->setExpanded(true);
        }
        auto* line = new QTreeWidgetItem(heading, {effect, input});
        line->setSizeHint(0, {0, fontMetrics().height() * 5 / 4});
        line->setForeground(1, palette().link());
    }

    void addKeys(const QString& section, const QList<QAction*>& actions)
    {
        for (const QAction* action : actions) {
            QStringList keys;
            for (const QKeySequence& key : action->shortcuts())
                keys << key.toString(QKeySequence::NativeText);
            if (action->menu())
                addKeys(section, action->menu()->actions());
            else if (!keys.isEmpty())
                addLine(section, action->text().remove('&').remove("…"), keys.join("  or  "));
        }
    }

    void keepOnly(const QString& words)
    {
        for (int i = 0; i < topLevelItemCount(); ++i) {
            QTreeWidgetItem* heading = topLevelItem(i);
            bool any = false;
            for (int j = 0; j < heading->childCount(); ++j) {
                QTreeWidgetItem* line = heading->child(j);
                const QString text = heading->text(0) + ' ' + line->text(0) + ' ' + line->text(1);
                const bool found = std::ranges::all_of(
                    words.split(' '), [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
                line->setHidden(!found);
                any = any || found;
            }
            heading->setHidden(!any);
        }
    }

private:
    QSet<QString> m_seen;
};

void fillShortcutList(ShortcutList& list, const MainWindow& window)
{
    for (const auto& gesture : sheetGestures)
        list.addLine("Mouse", gesture.first, gesture.second);
    Workspace* workspace = window.workspace();
    if (workspace) {
        for (const Workspace::Entry& entry : workspace->entries()) {
            list.addKeys("Panels", entry.exports);
            if (entry.toggle)
                list.addKeys("Panels", {entry.toggle});
        }
        for (const Workspace::Entry& entry : workspace->entries())
            list.addKeys(entry.chart ? entry.chart->title : entry.title, entry.options);
        // Those of the charts that are not open.
        for (const Chart& chart : allCharts()) {
            if (!chart.options)
                continue;
            for (const OptionSpec& spec : chart.options(workspace->state().definitions())) {
                if (!spec.shortcut.isEmpty())
                    list.addLine(chart.title, spec.title, spec.shortcut.toString(QKeySequence::NativeText));
            }
        }
    }
    for (const QAction* menu : window.menuBar()->actions())
        list.addKeys(menu->text().remove('&'), menu->menu()->actions());
}

} // namespace

void showShortcutSheet(MainWindow& window)
{
    delete window.findChild<QDialog*>("shortcuts");
    auto* dialog = new QDialog(&window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setObjectName("shortcuts");
    dialog->setWindowTitle("Mouse and Keys");
    auto* search = new QLineEdit;
    search->setPlaceholderText("Search for an action or a key");
    search->setClearButtonEnabled(true);
    auto* list = new ShortcutList;
    fillShortcutList(*list, window);
    QObject::connect(search, &QLineEdit::textChanged, list, [list](const QString& words) { list->keepOnly(words); });
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(search);
    layout->addWidget(list);
    const int line = dialog->fontMetrics().height();
    dialog->resize(
        QSize(42 * line, 48 * line).boundedTo(window.size().boundedTo(window.screen()->availableSize()) * 0.88));
    dialog->show();
}

} // namespace warpline
