#include "views/tables/table_painter.h"

#include "views/core/legend.h"
#include "views/core/panel.h"
#include "views/core/text.h"

#include <QPainter>

#include <algorithm>
#include <numeric>
#include <set>

namespace warpline {

namespace {

constexpr std::size_t usualFigureRows = 25;

QRect cellContent(const Scene& scene, const QRect& area)
{
    return area.adjusted(scene.line() / 2, 0, -scene.line() / 2, 0);
}

/// What it takes to show all of a column.
int fullColumnWidth(const Scene& scene, const SummaryTable& table, std::size_t place)
{
    const TableColumn& column = table.columns[place];
    if (column.kind == ColumnKind::Bar || column.kind == ColumnKind::Histogram)
        return (column.kind == ColumnKind::Bar ? 40 : 20) * scene.line();
    const QFontMetrics metrics(scene.font);
    int text = metrics.horizontalAdvance(column.widest) + (place == 0 ? 2 : 1) * scene.line();
    if (place == 0 && table.acceptable && !table.rows.empty())
        text += std::ranges::max(table.rows, {}, &TableRow::depth).depth * scene.line();
    // Figures are counted in digits, so that the columns keep still while the user zooms.
    if (column.kind != ColumnKind::Label) {
        const qsizetype digits = std::max<qsizetype>(column.widest.size(), column.kind == ColumnKind::Rate ? 9 : 7);
        text = static_cast<int>(digits) * metrics.horizontalAdvance('0');
    }
    return std::max(metrics.horizontalAdvance(column.title + " ▾"), text) + scene.line() + 2;
}

int leastColumnWidth(const Scene& scene, const SummaryTable& table, std::size_t place)
{
    switch (table.columns[place].kind) {
    case ColumnKind::Label:
        return std::min((place == 0 ? 13 : 12) * scene.line(), fullColumnWidth(scene, table, place));
    case ColumnKind::Bar:
        return 4 * scene.line();
    case ColumnKind::Histogram:
        return 8 * scene.line();
    default:
        return fullColumnWidth(scene, table, place);
    }
}

/// Labels, the bar and the histogram grow in step until each has enough. What remains goes to the first column.
void shareOutSpareWidth(const Scene& scene, const SummaryTable& table, std::vector<int>& widths, int spare)
{
    std::set<std::pair<int, std::size_t>> wants;
    for (std::size_t i = 0; i < widths.size(); ++i) {
        if (widths[i] > 0)
            wants.emplace(fullColumnWidth(scene, table, i) - widths[i], i);
    }
    auto waiting = static_cast<int>(wants.size());
    for (const auto& [want, column] : wants) {
        const int given = std::min(want, spare / waiting--);
        widths[column] += given;
        spare -= given;
    }
    widths.front() += spare;
}

void paintDurationHistogram(QPainter& painter, const Scene& scene, const DurationHistogram& histogram,
                            const QRect& area, const QColor& color)
{
    const QRect graph = cellContent(scene, area).adjusted(0, area.height() / 8, 0, -area.height() / 8);
    const auto peak = static_cast<double>(std::ranges::max(histogram.counts));
    const int right = histogramBinArea(scene, area, DurationHistogram::bins - 1).right();
    painter.fillRect(graph.left(), graph.bottom() + 1, right - graph.left(), 1, scene.theme.border());
    for (std::size_t bin = 0; bin < DurationHistogram::bins; ++bin) {
        if (histogram.counts[bin] == 0)
            continue;
        const QRect bar = histogramBinArea(scene, area, bin);
        const int height = std::max(qRound(static_cast<double>(histogram.counts[bin]) / peak * graph.height()), 2);
        painter.fillRect(bar.left(), graph.bottom() + 1 - height, std::max(bar.width() - 1, 1), height, color);
    }
}

/// On a track from 0 to 1, with a tick at what is acceptable.
void paintRatioBar(QPainter& painter, const Scene& scene, const QRect& area, std::optional<double> ratio,
                   std::optional<double> acceptable, const QColor& color)
{
    const QRect track = area.adjusted(0, area.height() / 4, 0, -area.height() / 4);
    painter.fillRect(track, scene.theme.grid());
    if (ratio)
        painter.fillRect(track.x(), track.y(), std::max(qRound(track.width() * *ratio), 1), track.height(), color);
    if (acceptable) {
        painter.fillRect(track.x() + qRound(track.width() * *acceptable), track.y() - 2, 1, track.height() + 4,
                         scene.theme.text());
    }
}

QString paintTable(QPainter& painter, const Scene& scene, const SortedTable& sorted, const QRect& area)
{
    const SummaryTable& table = *sorted.table;
    if (table.rows.empty()) {
        paintEmptyReason(painter, scene, area, table.emptyReason);
        return table.note;
    }
    const std::vector<int> widths = columnWidths(scene, sorted, area.width());
    const int height = tableRowHeight(scene);
    const int rows = std::clamp(area.height() / height - 1, 0, static_cast<int>(table.rows.size()));
    int x = area.left();
    for (std::size_t column = 0; column < widths.size(); x += widths[column++]) {
        if (widths[column] == 0)
            continue;
        paintHeaderCell(painter, scene, sorted, column, {x, area.top(), widths[column], height});
        for (int row = 0; row < rows; ++row) {
            paintCell(painter, scene, table, sorted.order[row], column,
                      {x, area.top() + (row + 1) * height, widths[column], height});
        }
    }
    if (static_cast<std::size_t>(rows) == table.rows.size())
        return table.note;
    return table.note + QString(" · first %1 of ").arg(rows) + countText(table.rows.size(), "row");
}

} // namespace

int tableRowHeight(const Scene& scene)
{
    return scene.line() * 8 / 5;
}

std::vector<int> columnWidths(const Scene& scene, const SortedTable& sorted, int width)
{
    const SummaryTable& table = *sorted.table;
    std::vector<int> widths;
    std::set<std::pair<int, std::size_t>, std::greater<>> expendable;
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
        widths.push_back(table.columns[i].expendable == neverShown ? 0 : leastColumnWidth(scene, table, i));
        if (table.columns[i].expendable > 0 && i != sorted.column)
            expendable.emplace(table.columns[i].expendable, i);
    }
    const auto spare = [&] { return width - std::accumulate(widths.begin(), widths.end(), 0); };
    const int forName = std::min(fullColumnWidth(scene, table, 0) - widths.front(), 7 * scene.line());
    for (const auto& entry : expendable) {
        if (spare() < (entry.first >= lessThanAName ? forName : 0))
            widths[entry.second] = 0;
    }
    if (spare() >= 0) {
        shareOutSpareWidth(scene, table, widths, spare());
        return widths;
    }
    // The labels give way, since a cut figure says nothing. In a thumbnail, everything does.
    for (const bool onlyLabels : {true, false}) {
        const auto yields = [&](std::size_t i) { return !onlyLabels || table.columns[i].kind == ColumnKind::Label; };
        const int least = onlyLabels ? 3 * scene.line() : 1;
        int yielding = 0;
        for (std::size_t i = 0; i < widths.size(); ++i)
            yielding += yields(i) ? widths[i] : 0;
        const int left = yielding + std::min(spare(), 0);
        for (std::size_t i = 0; i < widths.size(); ++i) {
            if (yields(i) && widths[i] > 0)
                widths[i] = std::max(widths[i] * left / yielding, least);
        }
    }
    widths.front() += std::max(spare(), 0);
    return widths;
}

QRect histogramBinArea(const Scene& scene, const QRect& cell, std::size_t bin)
{
    const QRect content = cellContent(scene, cell);
    const int step = std::max(content.width() / static_cast<int>(DurationHistogram::bins), 1);
    return {content.left() + static_cast<int>(bin) * step, cell.top(), step, cell.height()};
}

void paintHeaderCell(QPainter& painter, const Scene& scene, const SortedTable& sorted, std::size_t column,
                     const QRect& area)
{
    const TableColumn& header = sorted.table->columns[column];
    const bool leads = column == sorted.column;
    const bool figure
        = header.kind != ColumnKind::Label && header.kind != ColumnKind::Bar && header.kind != ColumnKind::Histogram;
    painter.setFont(scene.font);
    painter.setPen(leads ? scene.theme.text() : scene.theme.muted());
    drawElided(painter, cellContent(scene, area),
               leads ? header.title + (sorted.ascending ? " ▴" : " ▾") : header.title,
               figure ? Qt::AlignRight : Qt::AlignLeft);
}

void paintCell(QPainter& painter, const Scene& scene, const SummaryTable& table, std::size_t row, std::size_t column,
               const QRect& area)
{
    const TableRow& entry = table.rows[row];
    const TableColumn& header = table.columns[column];
    // The table's own trace may have a group that the scene has just lost.
    const Group group = indexOf(entry.group) < scene.definitions().groups.size() ? entry.group : Group::Idle;
    QColor color = entry.function == FunctionId::None ? scene.color(group) : scene.color(entry.function);
    const bool low = table.fallsShort(row);
    if (table.acceptable)
        color = scene.theme.color(low ? Group::Mpi : Group::Application);
    const bool known = !std::holds_alternative<std::monostate>(entry.cells[header.field].value);
    QRect content = cellContent(scene, area);
    painter.save();
    painter.setFont(scene.font);
    painter.setPen(known ? scene.theme.text() : scene.theme.muted());
    if (header.kind == ColumnKind::Label) {
        if (column == 0) {
            content.setLeft(content.left() + entry.depth * scene.line());
            content.setLeft(content.left() + paintSwatch(painter, scene, content, color));
        }
        // Names of regions, kernels and files often differ only at their end.
        drawElided(painter, content,
                   painter.fontMetrics().elidedText(table.textAt(row, header), Qt::ElideMiddle, content.width() - 1));
    } else if (header.kind == ColumnKind::Histogram) {
        paintDurationHistogram(painter, scene, table.histograms[row], area, color);
    } else if (header.kind != ColumnKind::Bar) {
        if (low) {
            painter.setFont(scene.boldFont());
            painter.setPen(scene.theme.warning());
        }
        drawElided(painter, content, table.textAt(row, header), Qt::AlignRight);
    } else if (table.columns[column + 1].kind == ColumnKind::Ratio) {
        paintRatioBar(painter, scene, content, table.barLength(row, header), table.acceptable, color);
    } else if (const std::optional<double> length = table.barLength(row, header)) {
        QRectF bar = content.adjusted(0, area.height() / 5, 0, -area.height() / 5);
        bar.setWidth(std::max(bar.width() * *length, 1.0));
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(color);
        painter.drawRoundedRect(bar, 2, 2);
    }
    painter.restore();
}

Figure tableFigure(const Scene& scene, SortedTable sorted)
{
    std::set<Group> groups;
    for (const TableRow& row : sorted.table->rows) {
        if (row.function != FunctionId::None)
            groups.insert(row.group);
    }
    const std::size_t rows = std::clamp<std::size_t>(sorted.order.size(), 1, usualFigureRows);
    return {.height = static_cast<int>(rows + 1) * tableRowHeight(scene),
            .legend = {groups.begin(), groups.end()},
            .paint = [scene, shown = std::move(sorted)](QPainter& painter, const QRect& area) {
                return paintTable(painter, scene, shown, area);
            }};
}

} // namespace warpline
