// Reads one journal. It may be cut or damaged anywhere: a record is handed out only if it lies wholly in the file.
#pragma once

#include "collector/journal/format.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <memory>
#include <string_view>

namespace warpline::archive {

/// Points into a JournalFile. Its fields are input: check ids, counts and enumerators before use.
class RecordView {
public:
    explicit RecordView(const std::byte* at = nullptr)
        : m_at(at)
    {
    }

    const journal::Head& head() const { return *reinterpret_cast<const journal::Head*>(m_at); }
    journal::Kind kind() const { return head().kind(); }
    const std::byte* address() const { return m_at; }

    /// Fields that the record is too short for are zero.
    template <class Record>
    Record as() const
    {
        Record record{};
        if (head().bytes() >= sizeof record) [[likely]]
            std::memcpy(&record, m_at, sizeof record);
        else
            std::memcpy(&record, m_at, head().bytes());
        return record;
    }

    /// Up to `length` of the bytes that follow a Record.
    template <class Record>
    std::string_view tail(std::uint64_t length) const
    {
        const std::string_view all(reinterpret_cast<const char*>(m_at), head().bytes());
        return all.substr(std::min(sizeof(Record), all.size()), length);
    }

    /// The text of a Record that has a `length`.
    template <class Record>
    std::string_view text() const
    {
        return tail<Record>(as<Record>().length);
    }

private:
    const std::byte* m_at;
};

class JournalFile {
public:
    JournalFile() = default;

    /// Maps the file. Throws Error if it cannot be read or is of a later version; other faults leave it without
    /// records.
    explicit JournalFile(const std::filesystem::path& path);

    /// What follows the last record.
    enum class End : std::uint8_t {
        Unbegun, ///< The file has no header: it is empty, or all zero.
        Marked, ///< A head of zero.
        Page, ///< The end of the file, which is a whole number of pages.
        Bare, ///< The end of the file, elsewhere.
        Broken, ///< Part of a header or record, or something that is neither.
    };

    End end() const { return m_end; }

    /// Calls visit(RecordView) for each record.
    template <class Visit>
    void forEach(Visit&& visit) const
    {
        const std::byte* const last = m_bytes.get() + m_size;
        Residence residence{m_bytes.get(), m_size};
        for (const std::byte* at = m_bytes.get() + std::min(m_size, sizeof(journal::FileHeader)); last - at >= 8;) {
            if (at - residence.from >= 2 * Residence::step) [[unlikely]]
                residence.release(Residence::step);
            const RecordView record(at);
            const std::size_t bytes = record.head().bytes();
            if (bytes == 0 || bytes > static_cast<std::size_t>(last - at))
                return;
            visit(record);
            at += bytes;
        }
    }

private:
    /// Mapped pages count as our memory, so a pass gives them back as it goes. They return if they are read again.
    struct Residence {
        static constexpr std::ptrdiff_t step = 2 << 20;

        ~Residence() { release(bytes); }
        void release(std::size_t count);

        const std::byte* from;
        std::size_t bytes;
    };

    std::shared_ptr<const std::byte> m_bytes;
    std::size_t m_size = 0;
    End m_end = End::Unbegun;
};

} // namespace warpline::archive
