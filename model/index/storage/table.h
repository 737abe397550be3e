// A table stores a struct of std::uint64_t fields, one column for each. A constant field costs one bit a row.
#pragma once

#include "model/index/storage/column.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace warpline {

template <class Row>
struct Table {
    static constexpr std::size_t width = sizeof(Row) / sizeof(std::uint64_t);
    using Fields = std::array<std::uint64_t, width>;

    std::uint64_t size = 0;
    SectionId columns = SectionId::Empty; ///< Lists the section of each column.
};

/// Takes no memory until the first row.
template <class Row>
class TableWriter {
public:
    explicit TableWriter(SectionWriter& out, Shelf shelf = Shelf::Bulk)
        : m_out(&out)
        , m_shelf(shelf)
    {
    }

    std::uint64_t size() const { return m_size; }

    void add(const Row& row)
    {
        if (m_size == 0) {
            m_blocks.resize(width);
            m_columns.assign(width, ColumnWriter(*m_out, m_shelf));
        }
        PaddedBlock* blocks = m_blocks.data();
        const std::size_t place = m_size++ % blockSize;
        // Field by field: a copy of the whole row uses wide loads, which stall on the stores that just made it.
#pragma GCC unroll 32
        for (std::size_t i = 0; i < width; ++i)
            std::memcpy(&blocks[i][place], reinterpret_cast<const char*>(&row) + i * 8, 8);
        if (place == blockSize - 1)
            writeBlocks(blockSize);
    }

    Table<Row> finish()
    {
        if (m_size == 0)
            return {};
        writeBlocks(m_size % blockSize);
        std::vector<SectionId> sections;
        sections.reserve(width);
        for (ColumnWriter& column : m_columns)
            sections.push_back(column.finish().section);
        return {m_size, m_out->append(sections, Shelf::FirstFrame)};
    }

private:
    static constexpr std::size_t width = Table<Row>::width;

    /// A stride of a power of two would put a row's fields in the same few cache sets.
    using PaddedBlock = std::array<std::uint64_t, blockSize + 8>;

    void writeBlocks(std::size_t count)
    {
        for (std::size_t i = 0; i < width; ++i)
            m_columns[i].addBlock({m_blocks[i].data(), count});
    }

    SectionWriter* m_out;
    Shelf m_shelf;
    std::uint64_t m_size = 0;
    std::vector<PaddedBlock> m_blocks;
    std::vector<ColumnWriter> m_columns;
};

template <class Row>
Table<Row> writeRows(SectionWriter& out, const std::vector<Row>& rows, Shelf shelf = Shelf::Bulk)
{
    TableWriter<Row> writer(out, shelf);
    for (const Row& row : rows)
        writer.add(row);
    return writer.finish();
}

/// Each thread needs its own.
template <class Row>
class TableReader {
public:
    TableReader(const Sections& sections, Table<Row> table)
    {
        const auto columns = sections.values<SectionId>(table.columns);
        for (std::size_t i = 0; i < columns.size(); ++i)
            m_columns[i] = ColumnReader(sections, {table.size, columns[i]});
    }

    std::uint64_t size() const { return m_columns[0].size(); }

    const ColumnReader& column(std::uint64_t Row::*field) const
    {
        const Row row{};
        return m_columns[&(row.*field) - reinterpret_cast<const std::uint64_t*>(&row)];
    }

    Row operator[](std::uint64_t index) const
    {
        Fields fields;
        for (std::size_t i = 0; i < width; ++i)
            fields[i] = m_columns[i][index];
        return std::bit_cast<Row>(fields);
    }

    /// Calls visit(index, row) from `first` up to `last`, several times faster a row than operator[].
    template <class Visit>
    void scan(std::uint64_t first, std::uint64_t last, Visit&& visit) const
    {
        std::array<Block, width> blocks;
        while (first < last) {
            for (std::size_t i = 0; i < width; ++i)
                m_columns[i].readBlock(first / blockSize, blocks[i]);
            for (const auto end = std::min(last, (first / blockSize + 1) * blockSize); first < end; ++first) {
                Row row;
#pragma GCC unroll 32
                for (std::size_t i = 0; i < width; ++i)
                    std::memcpy(reinterpret_cast<char*>(&row) + i * 8, &blocks[i][first % blockSize], 8);
                visit(first, std::as_const(row));
            }
        }
    }

    template <class Visit>
    void scan(Visit&& visit) const
    {
        scan(0, size(), visit);
    }

private:
    static constexpr std::size_t width = Table<Row>::width;
    using Fields = typename Table<Row>::Fields;

    std::array<ColumnReader, width> m_columns;
};

} // namespace warpline
