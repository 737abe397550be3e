// Decodes a chunk of an event file, at a tenth of libotf2's cost, and stops safely where the bytes are wrong.
//
// An event is an optional timestamp, an optional attribute list, and a record: type, length and fields. The length
// is left out for the oldest records of a single number. Chunks decode independently.
#pragma once

#include "model/import/otf2/bytes.h"
#include "model/import/otf2/events.h"
#include "model/import/otf2/local_definitions.h"

namespace warpline::otf2 {

enum class ChunkEnd : std::uint8_t { Chunk, File, Cut, Damaged };

template <char Letter>
[[gnu::always_inline]] inline std::uint64_t decodeField(Bytes& bytes, LocalDefinitions& local)
{
    constexpr std::size_t mapping = std::string_view("s--rgMcpw-xifh").find(Letter); // In OTF2_MappingType's order.
    if constexpr (Letter == 'b')
        return bytes.byte();
    else if constexpr (Letter == 't')
        return local.corrected(bytes.raw<std::uint64_t>());
    else if constexpr (Letter == 'N')
        return bytes.number();
    else if constexpr (Letter == 'n')
        return bytes.number() & UINT32_MAX;
    else
        return local.global(mapping, bytes.number() & UINT32_MAX) & UINT32_MAX;
}

/// These start after the type byte, and return what follows the record. That is past `limit` if the record is cut.
Bytes decodeAttributes(Bytes bytes, const std::uint8_t* limit, const LocalDefinitions& local, Event& event);
Bytes decodeRecord(std::uint8_t type, Bytes bytes, const std::uint8_t* limit, LocalDefinitions& local, Event& event);

/// Calls handler.time(ticks) when the time changes, which returns false if that time cannot be; then
/// handler.call(leaves, region) for an enter or leave without attributes, and handler.event(event) for all else.
/// `event` is kept for its memory.
template <class Handler>
ChunkEnd decodeChunk(const ChunkReader& chunk, LocalDefinitions& local, Event& event, Handler& handler)
{
    constexpr std::uint8_t timestamp = 5;
    constexpr std::uint8_t attributeList = 6;
    const ChunkEnd overrun = chunk.isLast() ? ChunkEnd::Cut : ChunkEnd::Damaged;
    if (!chunk.hasHeader())
        return chunk.size() < chunkHeaderBytes ? ChunkEnd::Cut : ChunkEnd::Damaged;
    const std::uint8_t* const limit = chunk.end();
    event.attributes.clear();
    for (Bytes bytes{chunk.begin()};;) {
        std::uint8_t type = bytes.byte();
        if (type == timestamp) {
            const auto time = bytes.raw<std::uint64_t>();
            if (bytes.at >= limit) [[unlikely]]
                return overrun;
            event.time = local.corrected(time);
            if (!handler.time(event.time)) [[unlikely]]
                return ChunkEnd::Damaged;
            type = bytes.byte();
        }
        if ((type | 1) == static_cast<std::uint8_t>(Record::Leave) && event.attributes.empty()) [[likely]] {
            const std::uint64_t region = decodeField<'r'>(bytes, local);
            if (bytes.at > limit || bytes.bad) [[unlikely]]
                return bytes.bad ? ChunkEnd::Damaged : overrun;
            handler.call(type == static_cast<std::uint8_t>(Record::Leave), region);
            continue;
        }
        if (type == endOfChunk)
            return chunk.isPaddedFrom(bytes.at) ? ChunkEnd::Chunk : ChunkEnd::Damaged;
        if (type == endOfFile)
            return chunk.endsFileAt(bytes.at) ? ChunkEnd::File : ChunkEnd::Damaged;
        if (type < static_cast<std::uint8_t>(Record::BufferFlush) && type != attributeList)
            return ChunkEnd::Damaged;

        const Bytes record = type == attributeList ? decodeAttributes({bytes.at}, limit, local, event)
                                                   : decodeRecord(type, {bytes.at}, limit, local, event);
        bytes.at = record.at;
        if (record.at > limit || record.bad)
            return record.bad ? ChunkEnd::Damaged : overrun;
        if (type != attributeList) {
            handler.event(event);
            event.attributes.clear();
        }
    }
}

} // namespace warpline::otf2
