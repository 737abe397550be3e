// The framing and the numbers that all of OTF2's chunked files share. Little-endian only.
#pragma once

#include "model/trace/file.h"

#include <array>
#include <cstring>
#include <functional>
#include <memory>
#include <vector>

namespace warpline::otf2 {

inline constexpr std::uint8_t endOfChunk = 0;
inline constexpr std::uint8_t endOfFile = 2;
inline constexpr std::uint8_t chunkHeader = 3;
inline constexpr std::uint8_t littleEndian = 0x42;
inline constexpr std::size_t chunkHeaderBytes = 18;

inline constexpr std::array<std::uint64_t, 9> maskOfBytes{
    0, 0xFF, 0xFFFF, 0xFF'FFFF, 0xFFFF'FFFF, 0xFF'FFFF'FFFF, 0xFFFF'FFFF'FFFF, 0xFF'FFFF'FFFF'FFFF, UINT64_MAX};

/// Reads without checking bounds. The caller compares `at` with the end afterwards, and has padded the buffer by more
/// than can be read in between.
struct Bytes {
    const std::uint8_t* at;
    bool bad = false;

    [[gnu::always_inline]] std::uint8_t byte() { return *at++; }

    template <class T>
    T raw()
    {
        T value;
        std::memcpy(&value, at, sizeof value);
        at += sizeof value;
        return value;
    }

    /// A count of bytes and then those bytes; a count of 0xFF stands for all ones.
    [[gnu::always_inline]] std::uint64_t number()
    {
        const unsigned count = byte();
        if (count > 8) [[unlikely]] {
            bad |= count != 0xFF;
            return UINT64_MAX;
        }
        std::uint64_t value = 0;
        std::memcpy(&value, at, sizeof value);
        at += count;
        return value & maskOfBytes[count];
    }

    /// Reads a record's length. Returns where the record ends, or nothing if that is past `limit`.
    [[gnu::always_inline]] const std::uint8_t* recordEnd(const std::uint8_t* limit)
    {
        std::uint64_t length = byte();
        if (length == 0xFF) [[unlikely]]
            length = raw<std::uint64_t>();
        return at <= limit && length <= static_cast<std::uint64_t>(limit - at) ? at + length : nullptr;
    }
};

/// Reads a file one chunk at a time. Copies share the descriptor, and may run on different threads.
class ChunkReader {
public:
    /// More than the longest run of fields that is read between two checks.
    static constexpr std::size_t padding = 256;

    ChunkReader(const std::filesystem::path& path, std::uint64_t chunkBytes);

    /// Returns false at the end of the file. With `atMost`, reads only the chunk's start.
    bool next(std::size_t atMost = SIZE_MAX);
    /// Makes that chunk the next.
    void seek(std::uint64_t chunk) { m_offset = chunk * m_chunkBytes; }

    /// From now on, what has been read leaves the page cache.
    void forgetBehind() { m_forgets = true; }

    bool hasHeader() const;
    bool isPaddedFrom(const std::uint8_t* at) const;
    /// Whether what follows an end-of-file mark, from `at` on, shows the mark to be the real one.
    bool endsFileAt(const std::uint8_t* at) const;
    bool isLast() const { return m_offset >= m_fileSize; }
    std::size_t size() const { return m_size; }
    std::uint64_t fileSize() const { return m_fileSize; }
    const std::uint8_t* begin() const { return m_buffer.data() + chunkHeaderBytes; }
    const std::uint8_t* end() const { return m_buffer.data() + m_size; }

private:
    std::shared_ptr<const File> m_file;
    std::uint64_t m_fileSize;
    std::uint64_t m_chunkBytes;
    std::uint64_t m_offset = 0;
    std::size_t m_size = 0;
    bool m_forgets = false;
    std::vector<std::uint8_t> m_buffer;
};

using VisitRecord = std::function<void(std::uint8_t type, Bytes& fields, const std::uint8_t* end)>;

/// Visits each whole record of a definition or marker file. Returns whether the file reaches its end mark.
bool walkRecords(const std::filesystem::path& path, std::uint64_t chunkBytes, const VisitRecord& visit);

} // namespace warpline::otf2
