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

#include <array>

namespace warpline {

namespace {

struct SheetGesture {
    const char* section;
    const char* effect;
    const char* input;
};

/// What is no action, and so cannot be found.
constexpr auto sheetGestures = std::to_array<SheetGesture>({
    {"Mouse", "Zoom to a range", "Drag"},
    {"Mouse", "Measure, snapping to the edges of calls", "Shift+drag"},
    {"Mouse", "Zoom at the pointer", "Ctrl+wheel, pinch"},
    {"Mouse", "Pan", "Middle drag, sideways wheel, Shift+wheel"},
    {"Mouse", "Scroll the rows", "Wheel, Up, Down, Page Up, Page Down"},
    {"Mouse", "Select a call or a message", "Click"},
    {"Mouse", "Zoom to a call or a message", "Double-click"},
    {"Mouse", "Move or resize the range", "Drag the box in the whole-run strip"},
    {"Mouse", "Show the whole trace", "Double-click the whole-run strip"},
    {"Mouse", "A chart's options, copy and export", "Right-click"},
    {"Mouse", "Move, stack or float a panel", "Drag its title"},
    {"Timeline", "Fold or unfold a row", "Click its name"},
    {"Timeline", "Move a row", "Drag its name"},
    {"Timeline", "Pin or hide a row", "Right-click it"},
    {"Call Stack", "Select or list messages", "Click a triangle"},
    {"Summary Timeline", "List a group's calls at that time", "Click the group"},
    {"Counters and Radar", "Select the call that ran there", "Click"},
    {"Tables and Call Tree", "Select a row's longest instance", "Click the row"},
    {"Tables and Call Tree", "Zoom to a row's longest instance", "Double-click the row, Return"},
    {"Tables and Call Tree", "List a row's instances", "Right-click the row"},
    {"Tables and Call Tree", "Sort, or reverse the order", "Click a heading"},
    {"Tables and Call Tree", "List the kernels of one duration", "Click a bar of the histogram"},
    {"Tables and Call Tree", "Fold or unfold a path", "Click its arrow, Left, Right"},
    {"Tables and Call Tree", "Focus the flame graph", "Click a box"},
    {"Tables and Call Tree", "Leave the focus by one level", "Backspace"},
    {"Processes", "Filter on a row's ranks", "Click its label"},
    {"Processes", "Select a segment's longest call", "Click"},
    {"Processes", "Zoom to a segment's longest call", "Double-click"},
    {"Communication Matrix", "List a cell's messages", "Click"},
    {"Communication Matrix", "Zoom into a block", "Drag, Ctrl+wheel"},
    {"Communication Matrix", "Zoom out", "Backspace"},
    {"Findings", "Zoom to the evidence and select its call", "Click a link"},
    {"Markers", "Go to a marker", "Click its row"},
    {"Markers", "Zoom to a marker", "Return"},
    {"Markers", "Edit a note", "Double-click it, F2"},
    {"Markers", "Delete a marker", "Del"},
});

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
    for (const SheetGesture& gesture : sheetGestures)
        list.addLine(gesture.section, gesture.effect, gesture.input);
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
