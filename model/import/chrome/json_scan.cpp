#include "model/import/chrome/json_scan.h"

#include "model/import/chrome/json_limits.h"

#include <algorithm>
#include <bit>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace warpline::chrome {
namespace {

using Lanes = signed char __attribute__((vector_size(16)));
constexpr std::size_t scanBlockBytes = 64;

[[gnu::always_inline]] inline Lanes lanesAt(const char* text)
{
    Lanes lanes;
    std::memcpy(&lanes, text, sizeof lanes);
    return lanes;
}

/// One bit for each lane of a comparison.
[[gnu::always_inline]] inline std::uint64_t laneBits(Lanes matches)
{
#ifdef __SSE2__
    return static_cast<unsigned>(_mm_movemask_epi8(reinterpret_cast<__m128i>(matches)));
#else
    std::uint64_t halves[2];
    std::memcpy(halves, &matches, sizeof halves);
    const auto gather = [](std::uint64_t half) { return (half & 0x8080808080808080) * 0x2040810204081 >> 56; };
    return gather(halves[0]) | gather(halves[1]) << 8;
#endif
}

/// Bit n stands for byte n of a block.
struct BlockBits {
    std::uint64_t quotes = 0;
    std::uint64_t brackets = 0;
    std::uint64_t letters = 0; ///< And the other ASCII characters above '@'.
    bool hasBackslash = false;
};

BlockBits classifyBlock(const char* block)
{
    BlockBits bits;
    Lanes backslashes{};
#pragma GCC unroll 4
    for (std::size_t at = 0; at < scanBlockBytes; at += sizeof(Lanes)) {
        const Lanes lanes = lanesAt(block + at);
        const Lanes curly = lanes | 0x20; // Turns square brackets into braces.
        bits.quotes |= laneBits(lanes == '"') << at;
        bits.brackets |= laneBits((curly == '{') | (curly == '}')) << at;
        bits.letters |= laneBits(lanes > '@') << at;
        backslashes |= lanes == '\\';
    }
    bits.hasBackslash = laneBits(backslashes) != 0;
    return bits;
}

/// `pending` says whether the first byte is escaped, and afterwards whether that of the next block is.
std::uint64_t escapedBytes(const char* block, bool& pending)
{
    std::uint64_t escaped = 0;
    for (std::size_t at = 0; at < scanBlockBytes; ++at) {
        escaped |= std::uint64_t(pending) << at;
        pending = !pending && block[at] == '\\';
    }
    return escaped;
}

/// Sets the bits from each opening quote up to, but not including, its closing quote.
std::uint64_t betweenQuotes(std::uint64_t quotes)
{
#pragma GCC unroll 6
    for (int shift = 1; shift < 64; shift *= 2)
        quotes ^= quotes << shift;
    return quotes;
}

} // namespace

std::uint64_t countNewlines(std::string_view text)
{
    constexpr std::size_t stretch = 64 * sizeof(Lanes); // A lane counts to 127.
    std::uint64_t count = 0;
    for (; text.size() >= stretch; text.remove_prefix(stretch)) {
        Lanes counts{};
#pragma GCC unroll 8
        for (std::size_t at = 0; at < stretch; at += sizeof(Lanes))
            counts -= lanesAt(text.data() + at) == '\n';
        for (std::size_t lane = 0; lane < sizeof(Lanes); ++lane)
            count += counts[lane];
    }
    return count + std::ranges::count(text, '\n');
}

std::size_t lengthOfWholeEvents(std::string_view text)
{
    // The last end is held back, since a stray quote shows only some bytes after it has spoilt the count of brackets.
    std::size_t sureEnd = 0;
    std::size_t lastEnd = 0;
    int depth = 0;
    bool escapePending = false;
    std::uint64_t withinString = 0; // All bits or none.
    std::uint64_t justClosed = 0;
    for (std::size_t at = 0; at + scanBlockBytes <= text.size(); at += scanBlockBytes) {
        const char* const block = text.data() + at;
        BlockBits bits = classifyBlock(block);
        if (bits.hasBackslash || escapePending)
            bits.quotes &= ~escapedBytes(block, escapePending);
        const std::uint64_t strings = betweenQuotes(bits.quotes) ^ withinString;
        withinString = 0 - (strings >> 63);

        // After a stray quote, keys seem to be what lies between strings.
        const std::uint64_t closing = bits.quotes & ~strings;
        if ((closing << 1 | justClosed) & bits.letters & ~bits.brackets)
            break;
        justClosed = closing >> 63;

        for (std::uint64_t brackets = bits.brackets & ~strings; brackets != 0; brackets &= brackets - 1) {
            const int bit = std::countr_zero(brackets);
            depth += (block[bit] & 2) - 1; // Only the opening ones have that bit.
            if (depth < 0 || depth > nestingLimit)
                return sureEnd;
            sureEnd = depth == 0 ? lastEnd : sureEnd;
            lastEnd = depth == 0 ? at + bit + 1 : lastEnd;
        }
    }
    return sureEnd;
}

} // namespace warpline::chrome
