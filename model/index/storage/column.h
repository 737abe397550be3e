// The one column type: unsigned integers in blocks of 128, bit-packed against each block's smallest value.
//
// 128 blocks make a page, which is a section: block headers, then packed bits. A column of several pages has a
// section that lists them. Bytes: the bits of each block's spread, plus 1 bit a value. Any value is read in O(1).
#pragma once

#include "model/index/storage/sections.h"

#include <cstring>

namespace warpline {

inline constexpr std::size_t blockSize = 128;
inline constexpr std::size_t pageBlocks = 128;
inline constexpr std::size_t pageSize = blockSize * pageBlocks;

using Block = std::array<std::uint64_t, blockSize>;

constexpr std::uint64_t blocksOf(std::uint64_t values)
{
    return (values + blockSize - 1) / blockSize;
}

struct Column {
    std::uint64_t size = 0;
    SectionId section = SectionId::Empty;
};

struct BlockHeader {
    std::uint64_t base;
    std::uint32_t offset; ///< From the start of the page.
    std::uint32_t bits; ///< Up to 56, or else 64: a value is always one unaligned load.
};

struct PageEntry {
    std::uint64_t firstBase;
    SectionId section;
};

class ColumnWriter {
public:
    explicit ColumnWriter(SectionWriter& out, Shelf shelf = Shelf::Bulk);

    /// Only the last block may be short.
    void addBlock(std::span<const std::uint64_t> values);
    /// The same for a whole block whose values are known to lie within these bounds.
    void addBlock(const std::uint64_t* values, std::uint64_t lowest, std::uint64_t highest);
    Column finish();

private:
    void writePage();

    SectionWriter* m_out;
    Shelf m_shelf;
    std::uint64_t m_size = 0;
    std::vector<BlockHeader> m_headers;
    std::vector<std::uint64_t> m_words; ///< Room for the headers, then m_used words of packed bits.
    std::size_t m_used = 0;
    std::vector<PageEntry> m_pages;
};

Column writeColumn(SectionWriter& out, std::span<const std::uint64_t> values, Shelf shelf = Shelf::Bulk);

/// Remembers the page that it last used, so each thread needs its own.
class ColumnReader {
public:
    ColumnReader() = default;
    ColumnReader(const Sections& sections, Column column)
        : m_sections(&sections)
        , m_column(column)
    {
    }

    std::uint64_t size() const { return m_column.size; }

    std::uint64_t operator[](std::uint64_t index) const
    {
        const BlockHeader& header = headerOf(index / blockSize);
        return header.base + unpack(m_page + header.offset, header.bits, index % blockSize);
    }

    /// Returns the number of values.
    std::size_t readBlock(std::uint64_t block, Block& values) const;

    /// In an ascending column, the index of the first value that is not below `value`.
    std::uint64_t lowerBound(std::uint64_t value) const;

    /// The same where only the values from `low` up to `high` ascend.
    std::uint64_t lowerBound(std::uint64_t value, std::uint64_t low, std::uint64_t high) const;

private:
    static std::uint64_t unpack(const std::byte* packed, std::uint32_t bits, std::size_t index)
    {
        std::uint64_t word = 0;
        std::memcpy(&word, packed + index * bits / 8, sizeof word);
        return bits == 64 ? word : (word >> (index * bits % 8)) & ((std::uint64_t{1} << bits) - 1);
    }

    const BlockHeader& headerOf(std::uint64_t block) const
    {
        if (block / pageBlocks != m_pageNumber)
            turnTo(block / pageBlocks);
        return reinterpret_cast<const BlockHeader*>(m_page)[block % pageBlocks];
    }

    void turnTo(std::uint64_t page) const;

    const Sections* m_sections = nullptr;
    Column m_column;
    mutable std::uint64_t m_pageNumber = UINT64_MAX;
    mutable const std::byte* m_page = nullptr;
};

} // namespace warpline
