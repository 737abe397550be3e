// The calls or messages behind a figure, as a table that can be sorted.
#pragma once

#include "views/panels/list_view.h"

#include <array>
#include <iosfwd>

namespace warpline {

struct InstanceRow {
    std::variant<Call, Message> what;
    std::array<std::int64_t, 6> keys; ///< What each column sorts by.
};

struct InstanceTable {
    std::vector<InstanceRow> rows;
    std::uint64_t total = 0;
    bool messagesOnly = false; ///< Otherwise any messages are shown in the columns of calls.
};

/// Runs queries, on any thread.
InstanceTable readInstanceTable(const Trace& trace, const Instances& instances, const std::stop_token& stop);

class InstanceModel : public ListModel {
public:
    explicit InstanceModel(const ViewState& state);

    const InstanceTable& table() const { return *m_table; }
    void setTable(InstanceTable table);

    const std::variant<Call, Message>& at(int row) const { return m_table->rows[m_order[row]].what; }

    /// -1 if it is not listed.
    int rowOf(const Selection& selection) const;

    /// The column of the start or of the send.
    int timeColumn() const { return m_table->messagesOnly ? 4 : 2; }

    /// Writes the rows as they are now, from any thread.
    std::function<void(std::ostream&)> csvWriter() const;

    const std::vector<ListColumn>& columns() const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    const ViewState& m_state;
    std::shared_ptr<const InstanceTable> m_table = std::make_shared<InstanceTable>();
    std::vector<std::uint32_t> m_order;
};

} // namespace warpline
