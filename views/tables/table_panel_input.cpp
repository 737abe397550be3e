// TablePanel: where a row, a histogram's bar and the menu lead.
#include "model/report/units.h"
#include "views/core/text.h"
#include "views/panels/source_file.h"
#include "views/tables/table_painter.h"
#include "views/tables/table_panel.h"

#include <QMenu>
#include <QMouseEvent>
#include <QTableView>
#include <QToolTip>

#include <algorithm>

namespace warpline {

namespace {

/// With as many digits as tell the two apart.
QString histogramBoundsText(const Bounds<Nanoseconds>& bounds)
{
    const Nanoseconds resolution = (*bounds.most - *bounds.least) / 10;
    const auto text = [&](Nanoseconds end) { return QString::fromStdString(formatInstant(end, resolution)); };
    return bounds.least == bounds.most ? text(*bounds.least) : text(*bounds.least) + " to " + text(*bounds.most);
}

void addToHiddenNames(std::vector<std::string>& names, const std::vector<std::string>& more)
{
    names.insert(names.end(), more.begin(), more.end());
    std::ranges::sort(names);
    names.erase(std::unique(names.begin(), names.end()), names.end());
}

void keepOnlyFunction(Filter& filter, const Definitions& definitions, const std::string& rawName)
{
    // A regular expression has a limit to its size, and a name has none.
    constexpr std::size_t longestLiteral = 32 << 10;
    if (rawName.size() > longestLiteral) {
        std::vector<std::string> others;
        for (const Function& function : definitions.functions) {
            if (function.used && function.rawName != rawName)
                others.push_back(function.rawName);
        }
        addToHiddenNames(filter.hiddenFunctions, others);
        return;
    }
    filter.match = "^";
    for (const char character : rawName) {
        if (std::string_view("\\^$.|?*+()[]{}").find(character) != std::string_view::npos)
            filter.match += '\\';
        filter.match += character;
    }
    filter.match += '$';
}

void keepOnlyGroup(Filter& filter, const Definitions& definitions, const std::string& name)
{
    std::vector<bool> inUse(definitions.groups.size());
    for (const Function& function : definitions.functions) {
        if (function.used && function.group != Group::Idle)
            inUse[indexOf(function.shownGroup())] = true;
    }
    for (std::size_t i = 0; i < inUse.size(); ++i) {
        if (inUse[i] && definitions.groups[i].name != name)
            addToHiddenNames(filter.hiddenGroups, {definitions.groups[i].name});
    }
}

} // namespace

std::optional<std::size_t> TablePanel::filledBinAt(QPoint point) const
{
    const QModelIndex index = m_view->indexAt(point);
    const SummaryTable& table = *m_model.sorted().table;
    if (!index.isValid() || table.columns[index.column()].kind != ColumnKind::Histogram)
        return std::nullopt;
    for (std::size_t bin = 0; bin < DurationHistogram::bins; ++bin) {
        if (table.histograms[m_model.rowAt(index)].counts[bin] > 0
            && histogramBinArea(scene(), m_view->visualRect(index), bin).contains(point))
            return bin;
    }
    return std::nullopt;
}

bool TablePanel::handlePointer(QEvent* event)
{
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        const std::optional<std::size_t> bin = filledBinAt(help->pos());
        if (!bin)
            return false;
        const QModelIndex index = m_view->indexAt(help->pos());
        const DurationHistogram& histogram = m_model.sorted().table->histograms[m_model.rowAt(index)];
        const QStringList lines{histogramBoundsText(histogram.boundsOf(*bin)),
                                countText(histogram.counts[*bin], "launch"), "Click for a list"};
        QToolTip::showText(help->globalPos(), plainToolTip(lines), m_view->viewport(),
                           histogramBinArea(scene(), m_view->visualRect(index), *bin));
        return true;
    }
    const bool twice = event->type() == QEvent::MouseButtonDblClick;
    if (event->type() != QEvent::MouseMove && event->type() != QEvent::MouseButtonPress && !twice)
        return false;
    const auto* mouse = static_cast<QMouseEvent*>(event);
    const QModelIndex index = m_view->indexAt(mouse->pos());
    const std::optional<std::size_t> bin = filledBinAt(mouse->pos());
    m_view->viewport()->setCursor(bin ? Qt::PointingHandCursor : Qt::ArrowCursor);
    if (mouse->button() != Qt::LeftButton || !index.isValid())
        return false;
    if (!bin)
        goToLongest(rowAt(index), twice ? Arrival::Zoom : Arrival::Reveal);
    else if (!twice)
        listInstances(rowAt(index), bin);
    return false;
}

void TablePanel::goToLongest(const HeldRow& target, Arrival arrival)
{
    if (!target.table->list && !target.table->findLongest)
        return;
    m_longestJob.start(
        [target](const std::stop_token& stop) -> std::optional<Instance> {
            const SummaryTable& table = *target.table;
            if (!table.findLongest)
                return table.list(target.row, table.scope, stop).longest;
            const std::optional<Call> call = table.findLongest(target.row, stop);
            return call ? std::optional<Instance>(call->id) : std::nullopt;
        },
        [this, arrival](const std::optional<Instance>& longest) {
            if (!longest) {
                setNote("that row has no call to go to");
                return;
            }
            std::visit([this](auto id) { state().select(id); }, *longest);
            if (arrival == Arrival::Zoom)
                state().zoomToSelection();
            else
                state().revealSelection();
            if (arrival == Arrival::Source)
                emit state().panelRequested("source");
        });
}

void TablePanel::listInstances(const HeldRow& target, std::optional<std::size_t> bin)
{
    QString title = target.table->titleOf(target.row);
    Scope scope = target.table->scope;
    if (bin) {
        scope.filter.duration = target.table->histograms[target.row].boundsOf(*bin);
        title += " · " + histogramBoundsText(scope.filter.duration);
    }
    state().showInstances(title, [target, scope](const Trace&, const std::stop_token& stop) {
        return target.table->list(target.row, scope, stop).instances;
    });
}

void TablePanel::addActionsAt(QMenu& menu, QPoint position)
{
    const QModelIndex index = m_view->indexAt(m_view->viewport()->mapFrom(this, position));
    if (!index.isValid())
        return;
    // The right button has marked this row without selecting anything.
    connect(&menu, &QMenu::aboutToHide, this, [this] { markSelection(false); });
    const HeldRow target = rowAt(index);
    const FunctionId function = target.table->rows[target.row].function;
    if (!target.table->list && !target.table->findLongest)
        return;
    menu.addAction("Zoom to Longest Instance", this, [this, target] { goToLongest(target, Arrival::Zoom); });
    if (target.table->list)
        menu.addAction("List Instances", this, [this, target] { listInstances(target); });
    if (function != FunctionId::None) {
        if (namesSourceFile(state().definitions()[function]))
            menu.addAction("Show Source", this, [this, target] { goToLongest(target, Arrival::Source); });
        addCopyNameAction(menu, function);
    }
    if (function != FunctionId::None || target.table->rowsAreGroups)
        addFilterActions(menu, target);
}

void TablePanel::addFilterActions(QMenu& menu, const HeldRow& target)
{
    const Definitions& definitions = target.table->trace.definitions();
    const TableRow& row = target.table->rows[target.row];
    const bool group = target.table->rowsAreGroups;
    const std::string name = group ? definitions[row.group].name : definitions[row.function].rawName;
    const QString kind = group ? "Group" : "Function";
    menu.addSeparator();
    menu.addAction("Hide This " + kind, this, [this, group, name] {
        Filter filter = state().filter();
        addToHiddenNames(group ? filter.hiddenGroups : filter.hiddenFunctions, {name});
        state().setFilter(filter);
    });
    menu.addAction("Show Only This " + kind, this, [this, group, name] {
        Filter filter = state().filter();
        (group ? keepOnlyGroup : keepOnlyFunction)(filter, state().definitions(), name);
        state().setFilter(filter);
    });
}

} // namespace warpline
