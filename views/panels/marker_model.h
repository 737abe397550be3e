// The trace's markers and the user's own, by time, as a table. Edits go through the view state's annotations.
#pragma once

#include "views/panels/list_view.h"

#include <iosfwd>

namespace warpline {

class MarkerModel : public ListModel {
public:
    struct Row {
        Marker marker;
        std::optional<std::size_t> own; ///< Its place in Annotations::markers.
    };

    explicit MarkerModel(ViewState& state);

    const std::vector<Row>& rows() const { return m_rows; }

    /// With those that the sought text leaves out.
    std::size_t total() const { return m_total; }

    /// Lists only the markers that have this text in their note, kind or place, in any case.
    void seek(const QString& text);

    /// Does nothing to a marker of the trace's.
    void remove(int row);

    const std::vector<ListColumn>& columns() const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

private:
    void reload();

    ViewState& m_state;
    QString m_sought;
    std::vector<Row> m_rows;
    std::size_t m_total = 0;
};

void writeMarkersAsCsv(std::ostream& out, const Definitions& definitions);

} // namespace warpline
