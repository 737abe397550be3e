#include "model/import/otf2/decoder.h"

#include <bit>

namespace warpline::otf2 {
namespace {

template <std::size_t Size>
struct FieldList {
    constexpr FieldList(const char (&text)[Size]) { std::copy_n(text, Size, letters.begin()); } // NOLINT
    std::array<char, Size> letters{};
};

template <FieldList Fields, std::size_t Index = 0>
[[gnu::always_inline]] inline void decodeFields(Bytes& bytes, LocalDefinitions& local, Event& event)
{
    if constexpr (Fields.letters[Index] != 0) {
        event.fields[Index] = decodeField<Fields.letters[Index]>(bytes, local);
        decodeFields<Fields, Index + 1>(bytes, local, event);
    }
}

constexpr bool hasLength(std::uint8_t type)
{
    constexpr std::uint32_t without = 1 << 12 | 1 << 13 | 1 << 16 | 1 << 17 | 1 << 20 | 1 << 21 | 1 << 24 | 7 << 28;
    return type >= 32 || (without >> type & 1) == 0;
}

std::uint64_t decodeValue(std::uint8_t type, Bytes& bytes, const LocalDefinitions& local)
{
    switch (type) {
    case OTF2_TYPE_UINT8:
        return bytes.byte();
    case OTF2_TYPE_UINT16:
        return bytes.raw<std::uint16_t>();
    case OTF2_TYPE_UINT32:
        return bytes.number() & UINT32_MAX;
    case OTF2_TYPE_INT8:
        return std::int64_t{bytes.raw<std::int8_t>()};
    case OTF2_TYPE_INT16:
        return bytes.raw<std::int16_t>();
    case OTF2_TYPE_INT32:
        return static_cast<std::int32_t>(bytes.number());
    case OTF2_TYPE_FLOAT:
        return std::bit_cast<std::uint64_t>(double{bytes.raw<float>()});
    case OTF2_TYPE_DOUBLE:
        return bytes.raw<std::uint64_t>();
    case OTF2_TYPE_LOCATION:
        return local.global(OTF2_MAPPING_LOCATION, bytes.number());
    default:
        if (type >= OTF2_TYPE_STRING && type <= OTF2_TYPE_LOCATION_GROUP)
            return local.global(type - OTF2_TYPE_STRING, bytes.number() & UINT32_MAX) & UINT32_MAX;
        return bytes.number();
    }
}

/// Newer versions append fields, so a record ends where its length says.
void skipTo(const std::uint8_t* end, Bytes& bytes)
{
    bytes.bad |= bytes.at > end;
    bytes.at = end;
}

} // namespace

Bytes decodeAttributes(Bytes bytes, const std::uint8_t* limit, const LocalDefinitions& local, Event& event)
{
    const std::uint8_t* end = bytes.recordEnd(limit);
    if (!end)
        return {limit + 1};
    for (std::uint64_t count = bytes.number(); count > 0 && bytes.at <= end; --count) {
        const auto id = static_cast<std::uint32_t>(local.global(OTF2_MAPPING_ATTRIBUTE, bytes.number() & UINT32_MAX));
        const std::uint8_t type = bytes.byte();
        event.attributes.push_back({id, type, decodeValue(type, bytes, local)});
    }
    skipTo(end, bytes);
    return bytes;
}

Bytes decodeRecord(std::uint8_t type, Bytes bytes, const std::uint8_t* limit, LocalDefinitions& local, Event& event)
{
    const std::uint8_t* end = hasLength(type) ? bytes.recordEnd(limit) : limit;
    if (!end)
        return {limit + 1};
    event.record = static_cast<Record>(type);
    switch (type) {
#define WARPLINE_OTF2_CASE(name, number, fields)                                                                       \
    case number:                                                                                                       \
        decodeFields<fields>(bytes, local, event);                                                                     \
        break;
        WARPLINE_OTF2_EVENTS(WARPLINE_OTF2_CASE) // NOLINT(bugprone-branch-clone)
        WARPLINE_OTF2_NEWER_EVENTS(WARPLINE_OTF2_CASE) // NOLINT(bugprone-branch-clone)
#undef WARPLINE_OTF2_CASE
    default:
        event.record = Record::Unknown;
        event.fields[0] = type;
    }
    if (event.record == Record::Metric) {
        event.metricValues.clear();
        for (std::uint32_t member = 0; member < event.fields[1] && bytes.at <= end; ++member)
            event.metricValues.push_back({member, bytes.byte(), bytes.number()});
    }
    if (hasLength(type))
        skipTo(end, bytes);
    return bytes;
}

} // namespace warpline::otf2
