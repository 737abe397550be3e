#include "views/tables/table.h"

#include "model/report/units.h"
#include "views/core/legend.h"
#include "views/core/panel.h"
#include "views/core/text.h"

#include <QPainter>

#include <numeric>
#include <set>

namespace warpline {

namespace {

constexpr std::size_t usualFigureRows = 25;

QRect cellContent(const Scene& scene, const QRect& area)
{
    return area.adjusted(scene.line() / 2, 0, -scene.line() / 2, 0);
}

int leastColumnWidth(const Scene& scene, const Table& table, std::size_t column)
{
    const QFontMetrics metrics(scene.font);
    switch (table.columns[column].kind) {
    case ColumnKind::Name:
        return 13 * scene.line();
    case ColumnKind::Bar:
        return 4 * scene.line();
    case ColumnKind::Histogram:
        return 7 * scene.line();
    case ColumnKind::Number:
        break;
    }
    // Counted in digits, so that the columns keep still while the user zooms.
    qsizetype digits = 7;
    for (const TableRow& row : table.rows)
        digits = std::max(digits, row.cells[column].text.size());
    const int title = metrics.horizontalAdvance(table.columns[column].title + " ▾");
    return std::max(title, static_cast<int>(digits) * metrics.horizontalAdvance('0')) + scene.line() + 2;
}

void paintHistogram(QPainter& painter, const std::vector<float>& bins, const QRect& area, const QColor& color)
{
    const int step = area.width() / static_cast<int>(bins.size());
    for (std::size_t i = 0; i < bins.size(); ++i) {
        const int height = bins[i] > 0 ? std::max(qRound(bins[i] * static_cast<float>(area.height())), 2) : 0;
        if (height > 0)
            painter.fillRect(area.left() + static_cast<int>(i) * step, area.bottom() + 1 - height, step - 1, height,
                             color);
    }
}

bool sortsBefore(const Table& table, const TableRow& first, const TableRow& second)
{
    const bool ascending = table.sortOrder == Qt::AscendingOrder;
    const TableCell& low = (ascending ? first : second).cells[table.sortColumn];
    const TableCell& high = (ascending ? second : first).cells[table.sortColumn];
    if (table.columns[table.sortColumn].kind == ColumnKind::Name)
        return low.text.compare(high.text, Qt::CaseInsensitive) < 0;
    return low.value < high.value;
}

QString paintTable(QPainter& painter, const Scene& scene, const Table& table, const QRect& area)
{
    if (table.rows.empty()) {
        paintEmptyReason(painter, scene, area, table.emptyReason);
        return table.note;
    }
    const std::vector<int> widths = columnWidths(scene, table, area.width());
    const int height = tableRowHeight(scene);
    const int rows = std::clamp(area.height() / height - 1, 0, static_cast<int>(table.rows.size()));
    int x = area.left();
    for (int column = 0; column < static_cast<int>(widths.size()); x += widths[column++]) {
        if (widths[column] == 0)
            continue;
        paintHeaderCell(painter, scene, table, column, {x, area.top(), widths[column], height});
        for (int row = 0; row < rows; ++row)
            paintCell(painter, scene, table, row, column, {x, area.top() + (row + 1) * height, widths[column], height});
    }
    if (static_cast<std::size_t>(rows) == table.rows.size())
        return table.note;
    return table.note + QString(" · first %1 of ").arg(rows) + countText(table.rows.size(), "row");
}

} // namespace

TableCell durationCell(double nanoseconds)
{
    return {QString::fromStdString(formatDuration(nanoseconds)), nanoseconds};
}

TableCell countCell(std::uint64_t count)
{
    return {QString::fromStdString(formatCount(count)), static_cast<double>(count)};
}

TableCell shareCell(Nanoseconds part, Nanoseconds longest, Nanoseconds total)
{
    const auto shareOf = [&](Nanoseconds whole) {
        return static_cast<double>(part.count()) / std::max(static_cast<double>(whole.count()), 1.0);
    };
    return {QString::number(100 * shareOf(total), 'f', 1) + "%", shareOf(longest)};
}

void sortTable(Table& table, int column, Qt::SortOrder order)
{
    table.sortColumn = column;
    table.sortOrder = order;
    std::stable_sort(table.rows.begin(), table.rows.end(),
                     [&](const TableRow& first, const TableRow& second) { return sortsBefore(table, first, second); });
}

int tableRowHeight(const Scene& scene)
{
    return scene.line() * 8 / 5;
}

std::vector<int> columnWidths(const Scene& scene, const Table& table, int width)
{
    std::vector<int> widths;
    std::set<std::pair<int, std::size_t>, std::greater<>> expendable;
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
        widths.push_back(leastColumnWidth(scene, table, i));
        if (table.columns[i].expendable > 0)
            expendable.emplace(table.columns[i].expendable, i);
    }
    const auto spare = [&] { return width - std::accumulate(widths.begin(), widths.end(), 0); };
    for (const auto& entry : expendable) {
        if (spare() < 0)
            widths[entry.second] = 0;
    }
    for (std::size_t i = 0; i < widths.size(); ++i) {
        if (table.columns[i].kind == ColumnKind::Bar && widths[i] > 0)
            widths[i] += std::max(spare(), 0) / 2;
    }
    if (!widths.empty())
        widths.front() = std::max(widths.front() + spare(), scene.line());
    return widths;
}

void paintHeaderCell(QPainter& painter, const Scene& scene, const Table& table, int column, const QRect& area)
{
    const TableColumn& header = table.columns[column];
    const bool sorted = column == table.sortColumn;
    const QString arrow = table.sortOrder == Qt::AscendingOrder ? " ▴" : " ▾";
    painter.setFont(scene.font);
    painter.setPen(sorted ? scene.theme.text() : scene.theme.muted());
    drawElided(painter, cellContent(scene, area), sorted ? header.title + arrow : header.title,
               header.kind == ColumnKind::Number ? Qt::AlignRight : Qt::AlignLeft);
}

void paintCell(QPainter& painter, const Scene& scene, const Table& table, int row, int column, const QRect& area)
{
    const TableCell& cell = table.rows[row].cells[column];
    const QColor color = scene.color(table.rows[row].function);
    QRect content = cellContent(scene, area);
    const QRect graph = content.adjusted(0, area.height() / 5, 0, -area.height() / 5);
    painter.save();
    painter.setFont(scene.font);
    painter.setPen(scene.theme.text());
    switch (table.columns[column].kind) {
    case ColumnKind::Name:
        content.setLeft(content.left() + paintSwatch(painter, scene, content, color));
        // Names of regions and kernels often differ only in a line number at their end.
        drawElided(painter, content, painter.fontMetrics().elidedText(cell.text, Qt::ElideMiddle, content.width() - 1));
        break;
    case ColumnKind::Number:
        drawElided(painter, content, cell.text, Qt::AlignRight);
        break;
    case ColumnKind::Bar:
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(color);
        painter.drawRoundedRect(
            QRectF(graph.topLeft(), QSizeF(std::max(graph.width() * cell.value, 1.0), graph.height())), 2, 2);
        break;
    case ColumnKind::Histogram:
        painter.fillRect(graph.left(), graph.bottom() + 1, graph.width(), 1, scene.theme.border());
        paintHistogram(painter, cell.bins, graph, color);
        break;
    }
    painter.restore();
}

Figure tableFigure(const Scene& scene, Table table)
{
    std::set<Group> groups;
    for (const TableRow& row : table.rows)
        groups.insert(scene.definitions()[row.function].group);
    const std::size_t rows = std::clamp<std::size_t>(table.rows.size(), 1, usualFigureRows);
    return {.height = static_cast<int>(rows + 1) * tableRowHeight(scene),
            .legend = {groups.begin(), groups.end()},
            .paint = [scene, shown = std::move(table)](QPainter& painter, const QRect& area) {
                return paintTable(painter, scene, shown, area);
            }};
}

} // namespace warpline
