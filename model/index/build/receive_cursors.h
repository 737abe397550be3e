// Hands out, for each channel of one sender, its receives in turn. For the message matcher's own use.
#pragma once

#include "model/index/build/message_matcher.h"

#include <unordered_map>

namespace warpline {

using ChannelKey = std::pair<std::uint64_t, std::uint64_t>; ///< The peer, and the communicator and tag.

/// A few channels carry most messages, so the latest are found without the division that a hash table takes.
template <class Value>
class ChannelMap {
public:
    /// make() gives the value of a new channel.
    template <class Make>
    Value& find(ChannelKey key, Make&& make)
    {
        Entry*& recent = m_recent[Hash{}(key) >> (64 - recentBits)];
        if (!recent || recent->first != key) [[unlikely]] {
            const auto known = m_all.find(key);
            recent = &*(known != m_all.end() ? known : m_all.emplace(key, make()).first);
        }
        return recent->second;
    }

private:
    using Entry = std::pair<const ChannelKey, Value>;
    static constexpr unsigned recentBits = 8;

    struct Hash {
        std::uint64_t operator()(const ChannelKey& key) const noexcept
        {
            return (key.first * 0xC2B2AE3D27D4EB4F + key.second) * 0x9E3779B97F4A7C15;
        }
    };

    std::array<Entry*, 1 << recentBits> m_recent{};
    std::unordered_map<ChannelKey, Value, Hash> m_all;
};

class ReceiveCursors {
public:
    struct Receiver {
        TableReader<ReceiveRow> rows;
        std::uint64_t matched = 0;
    };

    ReceiveCursors(const Sections& sorted, std::span<const Table<ReceiveRow>> tables, std::uint64_t sender)
        : m_sorted(sorted)
        , m_tables(tables)
        , m_sender(sender)
    {
    }

    /// Fills in the receiving side of `message`, if a receive is left.
    void match(MessageRow& message)
    {
        const ChannelKey key{message.receiver, message.communicator << 32 | message.tag};
        Cursor& cursor = m_cursors.find(key, [&] { return locate(key); });
        if (cursor.next == cursor.end)
            return;
        const std::uint64_t row = cursor.next++;
        ++cursor.receiver->matched;
        const auto fill = [&](auto&& field) {
            message.receiveTime = field(0);
            message.receiverLocation1 = field(1) + 1;
            message.receiveCall1 = field(2);
            message.postLocation1 = field(3);
            message.postCall1 = field(4);
        };
        const TableReader<ReceiveRow>& rows = cursor.receiver->rows;
        if (row % blockSize == 0) {
            cursor.blocks.resize(cursor.end - row >= blockSize ? fields.size() : 0);
            for (std::size_t i = 0; i < cursor.blocks.size(); ++i)
                rows.column(fields[i]).readBlock(row / blockSize, cursor.blocks[i]);
        }
        if (cursor.blocks.empty())
            fill([&](std::size_t i) { return rows.column(fields[i])[row]; });
        else
            fill([&](std::size_t i) { return cursor.blocks[i][row % blockSize]; });
    }

    const std::map<std::uint64_t, Receiver>& receivers() const { return m_receivers; }

private:
    static constexpr std::array fields{&ReceiveRow::time, &ReceiveRow::location, &ReceiveRow::call1,
                                       &ReceiveRow::postLocation1, &ReceiveRow::postCall1};

    struct Cursor {
        Receiver* receiver;
        std::uint64_t next;
        std::uint64_t end;
        std::vector<Block> blocks{}; ///< By field, while the channel fills the block at hand.
    };

    Cursor locate(const ChannelKey& key)
    {
        Receiver& receiver
            = m_receivers.try_emplace(key.first, Receiver{{m_sorted, m_tables[key.first]}}).first->second;
        const ColumnReader& senders = receiver.rows.column(&ReceiveRow::sender);
        const ColumnReader& channels = receiver.rows.column(&ReceiveRow::channel);
        const std::uint64_t end = senders.lowerBound(m_sender + 1);
        const std::uint64_t first = channels.lowerBound(key.second, senders.lowerBound(m_sender), end);
        return {&receiver, first, channels.lowerBound(key.second + 1, first, end)};
    }

    const Sections& m_sorted;
    std::span<const Table<ReceiveRow>> m_tables;
    std::uint64_t m_sender;
    std::map<std::uint64_t, Receiver> m_receivers;
    ChannelMap<Cursor> m_cursors;
};

} // namespace warpline
