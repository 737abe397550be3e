#include "views/panels/marker_model.h"

#include "model/export/table_writer.h"
#include "model/report/cells.h"
#include "model/report/units.h"
#include "views/core/marker_color.h"
#include "views/core/text.h"
#include "views/panels/description.h"

#include <algorithm>

namespace warpline {

MarkerModel::MarkerModel(ViewState& state)
    : m_state(state)
{
    connect(&state, &ViewState::annotationsChanged, this, &MarkerModel::reload);
    reload();
}

void MarkerModel::seek(const QString& text)
{
    m_sought = text;
    reload();
}

void MarkerModel::reload()
{
    std::vector<Row> next;
    for (const Marker& marker : m_state.definitions().markers) {
        if (!marker.own)
            next.push_back({marker, std::nullopt});
    }
    const std::vector<Marker>& own = m_state.annotations().markers;
    for (std::size_t place = 0; place < own.size(); ++place) {
        next.push_back({own[place], place});
        next.back().marker.own = true;
    }
    m_total = next.size();
    const auto has = [this](const std::string& text) {
        return m_sought.isEmpty() || QString::fromStdString(text).contains(m_sought, Qt::CaseInsensitive);
    };
    std::erase_if(next, [&](const Row& row) {
        return !has(row.marker.text) && !has(row.marker.category) && !has(row.marker.scope);
    });
    std::ranges::stable_sort(next, {}, [](const Row& row) { return row.marker.range.from; });

    // An edited note must leave the current row and its editor alone.
    const auto same = [](const Row& a, const Row& b) { return a.own == b.own && a.marker.range == b.marker.range; };
    if (!next.empty() && std::ranges::equal(next, m_rows, same)) {
        m_rows = std::move(next);
        emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
        return;
    }
    beginResetModel();
    m_rows = std::move(next);
    endResetModel();
}

void MarkerModel::remove(int row)
{
    if (row < 0 || !m_rows[row].own)
        return;
    Annotations annotations = m_state.annotations();
    annotations.markers.erase(annotations.markers.begin() + static_cast<std::ptrdiff_t>(*m_rows[row].own));
    m_state.attempt([&] { m_state.setAnnotations(annotations); });
}

const std::vector<ListColumn>& MarkerModel::columns() const
{
    static const std::vector<ListColumn> all{{"Note", 7, 2}, {"Time", 8}, {"Duration", 5}, {"Where", 4, 1}};
    return all;
}

int MarkerModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

QVariant MarkerModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const Marker& marker = m_rows[index.row()].marker;
    if (role == Qt::DisplayRole) {
        const Nanoseconds length = marker.range.length();
        const QString kind = marker.category.empty() ? QString() : displayText(marker.category) + ": ";
        return QStringList{kind + displayText(marker.text, 400), displayText(formatInstant(marker.range.from)),
                           length.count() > 0 ? durationText(length) : QString(), displayText(marker.scope)}
            .at(index.column());
    }
    if (role == Qt::ToolTipRole)
        return plainToolTip(summarize(marker) << (marker.own ? "" : "It came with the trace, and cannot be changed."));
    if (role == Qt::EditRole && index.column() == 0)
        return QString::fromStdString(marker.text);
    if (role == Qt::DecorationRole && index.column() == 0)
        return markerColor(m_state.scene().theme, marker);
    return {};
}

Qt::ItemFlags MarkerModel::flags(const QModelIndex& index) const
{
    return ListModel::flags(index).setFlag(Qt::ItemIsEditable, index.column() == 0 && m_rows[index.row()].own);
}

bool MarkerModel::setData(const QModelIndex& index, const QVariant& value, int role)
{
    if (role != Qt::EditRole || !flags(index).testFlag(Qt::ItemIsEditable))
        return false;
    Annotations annotations = m_state.annotations();
    annotations.markers[*m_rows[index.row()].own].text = value.toString().toStdString();
    m_state.attempt([&] { m_state.setAnnotations(annotations); });
    return true;
}

void writeMarkersAsCsv(std::ostream& out, const Definitions& definitions)
{
    std::vector<Marker> markers = definitions.markers;
    std::ranges::stable_sort(markers, {}, [](const Marker& marker) { return marker.range.from; });
    writeTable(out, TableFormat::Csv, {"note", "start_ns", "duration_ns", "category", "scope", "origin"},
               [&](const RowSink& sink) {
                   for (const Marker& marker : markers) {
                       sink({marker.text, toCell(marker.range.from), toCell(marker.range.length()), marker.category,
                             marker.scope, marker.own ? "user" : "trace"});
                   }
               });
}

} // namespace warpline
