#include "model/index/storage/column.h"

#include "model/index/storage/vectorised.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace warpline {
namespace {

// 64 values of any width fill whole words. With the width a constant and the loop unrolled, so is every shift.
template <unsigned Bits>
void packBlock(const std::uint64_t* values, std::uint64_t base, std::uint64_t* words)
{
    for (std::size_t half = 0; half < blockSize / 64; ++half, values += 64) {
        std::uint64_t word = 0;
#pragma GCC unroll 64
        for (unsigned i = 0; i < 64; ++i) {
            const unsigned shift = i * Bits % 64;
            const std::uint64_t value = values[i] - base;
            word |= value << shift;
            if (shift + Bits >= 64) {
                *words++ = word;
                word = shift + Bits > 64 ? value >> ((64 - shift) % 64) : 0;
            }
        }
    }
}

// 8 values of any width fill whole bytes.
template <unsigned Bits>
void unpackBlock(const std::byte* packed, std::uint64_t base, std::uint64_t* values)
{
    constexpr std::uint64_t mask = Bits == 64 ? UINT64_MAX : (std::uint64_t{1} << Bits % 64) - 1;
    for (std::size_t group = 0; group < blockSize / 8; ++group, packed += Bits, values += 8) {
#pragma GCC unroll 8
        for (unsigned i = 0; i < 8; ++i) {
            std::uint64_t word = 0;
            std::memcpy(&word, packed + i * Bits / 8, sizeof word);
            values[i] = base + ((word >> (i * Bits % 8)) & mask);
        }
    }
}

/// Widths over 32 are rare, so they come in steps of 8.
constexpr unsigned storedBits(unsigned bits)
{
    return bits <= 32 ? bits : (bits + 7) / 8 * 8;
}

template <std::size_t... Bits>
constexpr auto packersFor(std::index_sequence<Bits...>)
{
    return std::array{&packBlock<storedBits(Bits)>...};
}

template <std::size_t... Bits>
constexpr auto unpackersFor(std::index_sequence<Bits...>)
{
    return std::array{&unpackBlock<storedBits(Bits)>...};
}

constexpr auto blockPackers = packersFor(std::make_index_sequence<65>());
constexpr auto blockUnpackers = unpackersFor(std::make_index_sequence<65>());

/// In words: the most that a page's block headers take.
constexpr std::size_t headerRoom = pageBlocks * sizeof(BlockHeader) / 8;

WARPLINE_VECTORISED std::pair<std::uint64_t, std::uint64_t> spreadOf(const std::uint64_t* values)
{
    // Most columns are constant or ascend, which narrow vector instructions see far sooner than a minimum.
    std::uint64_t signs = 0;
    for (std::size_t i = 0; i < blockSize - 8; ++i)
        signs |= values[i] | (values[i + 1] - values[i]);
    for (std::size_t i = blockSize - 8; i < blockSize; ++i)
        signs |= values[i] | (values[i] - values[i - 1]);
    if (signs >> 63 == 0)
        return {values[0], values[blockSize - 1]};
    std::uint64_t low = UINT64_MAX;
    std::uint64_t high = 0;
    for (std::size_t i = 0; i < blockSize; ++i) {
        low = std::min(low, values[i]);
        high = std::max(high, values[i]);
    }
    return {low, high};
}

} // namespace

ColumnWriter::ColumnWriter(SectionWriter& out, Shelf shelf)
    : m_out(&out)
    , m_shelf(shelf)
{
}

void ColumnWriter::addBlock(std::span<const std::uint64_t> values)
{
    if (values.empty())
        return;
    const std::size_t missing = blockSize - values.size();
    Block padded;
    if (missing > 0) {
        std::fill(std::copy(values.begin(), values.end(), padded.begin()), padded.end(), values.back());
        values = padded;
    }
    const auto [lowest, highest] = spreadOf(values.data());
    addBlock(values.data(), lowest, highest);
    m_size -= missing;
}

void ColumnWriter::addBlock(const std::uint64_t* values, std::uint64_t lowest, std::uint64_t highest)
{
    m_size += blockSize;
    const unsigned bits = storedBits(std::bit_width(highest - lowest));
    const std::size_t first = headerRoom + m_used;
    m_headers.push_back({lowest, static_cast<std::uint32_t>(m_used * 8), bits});
    m_used += bits * blockSize / 64;
    if (m_words.size() <= headerRoom + m_used)
        m_words.resize(headerRoom + m_used + 1);
    blockPackers[bits](values, lowest, m_words.data() + first);
    if (m_headers.size() == pageBlocks)
        writePage();
}

void ColumnWriter::writePage()
{
    const std::size_t headerBytes = m_headers.size() * sizeof(BlockHeader);
    for (BlockHeader& header : m_headers)
        header.offset += headerBytes;
    const std::span page(m_words.data() + headerRoom - headerBytes / 8, headerBytes / 8 + m_used + 1);
    std::memcpy(page.data(), m_headers.data(), headerBytes);
    page.back() = 0; // The load of the last value reaches this far.
    m_pages.push_back({m_headers.front().base, m_out->append(std::as_bytes(page), m_shelf)});
    m_headers.clear();
    m_used = 0;
}

Column ColumnWriter::finish()
{
    if (!m_headers.empty())
        writePage();
    return {m_size, m_pages.size() == 1 ? m_pages.front().section : m_out->append(m_pages, Shelf::FirstFrame)};
}

Column writeColumn(SectionWriter& out, std::span<const std::uint64_t> values, Shelf shelf)
{
    ColumnWriter writer(out, shelf);
    for (std::size_t first = 0; first < values.size(); first += blockSize)
        writer.addBlock(values.subspan(first, std::min(blockSize, values.size() - first)));
    return writer.finish();
}

void ColumnReader::turnTo(std::uint64_t page) const
{
    const SectionId section
        = size() <= pageSize ? m_column.section : m_sections->values<PageEntry>(m_column.section)[page].section;
    m_page = m_sections->bytes(section).data();
    m_pageNumber = page;
}

std::size_t ColumnReader::readBlock(std::uint64_t block, Block& values) const
{
    const BlockHeader& header = headerOf(block);
    blockUnpackers[header.bits](m_page + header.offset, header.base, values.data());
    return std::min<std::uint64_t>(blockSize, size() - block * blockSize);
}

std::uint64_t ColumnReader::lowerBound(std::uint64_t value) const
{
    if (size() == 0 || value == 0)
        return 0;
    std::uint64_t block = 0;
    if (size() > pageSize) {
        const auto pages = m_sections->values<PageEntry>(m_column.section);
        const auto after = std::ranges::lower_bound(pages, value, {}, &PageEntry::firstBase);
        if (after == pages.begin())
            return 0;
        block = (after - pages.begin() - 1) * pageBlocks;
    }
    const std::span headers(&headerOf(block), std::min<std::uint64_t>(pageBlocks, blocksOf(size()) - block));
    const auto after = std::ranges::lower_bound(headers, value, {}, &BlockHeader::base);
    if (after == headers.begin())
        return 0;
    const std::uint64_t low = (block + (after - headers.begin() - 1)) * blockSize;
    return lowerBound(value, low, std::min(low + blockSize, size()));
}

std::uint64_t ColumnReader::lowerBound(std::uint64_t value, std::uint64_t low, std::uint64_t high) const
{
    while (low < high) {
        const std::uint64_t middle = (low + high) / 2;
        if ((*this)[middle] < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

} // namespace warpline
