// Reads and filters stored messages. For the queries' own use.
#pragma once

#include "model/index/index.h"
#include "model/query/call_filter.h"
#include "model/query/messages.h"

namespace warpline {

Message storedMessage(const Definitions& definitions, MessageId id, const MessageRow& row);

using RowSpan = std::pair<std::uint64_t, std::uint64_t>;

/// The rows of one sender that may hold matched messages which cross a range.
struct CrossingRows {
    CrossingRows(const Index& index, const MessageStore& store, TimeRange range);

    RowSpan inside; ///< Sent in the range, so all that are matched cross it.
    std::vector<RowSpan> outside;
};

/// `filter` must outlive it.
class MessageFilter {
public:
    MessageFilter(const Trace& trace, const Filter& filter);

    bool keepsAll() const { return m_keepsAll; }

    /// `sender` is of a rank that the filter keeps.
    bool keeps(LocationId sender, const MessageRow& row) const;

private:
    bool meetsCriteria(const MessageRow& row) const;
    bool keepsCall(std::uint64_t location, std::uint64_t call1) const;

    const Index& m_index;
    const Filter& m_filter;
    CallFilter m_calls;
    std::vector<bool> m_communicators;
    bool m_keepsAll;
};

} // namespace warpline
