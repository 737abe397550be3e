// Decodes one location's event file a chunk at a time, and tells the builder what is wrong with it.
#pragma once

#include "model/import/otf2/archive.h"
#include "model/import/otf2/decoder.h"
#include "model/index/build/location_builder.h"

namespace warpline::otf2 {

class Translator;

class EventFile {
public:
    EventFile(const Archive& archive, OTF2_LocationRef location, LocationBuilder& builder);

    bool isOpen() const { return m_chunk.has_value(); }
    void readDefinitions();
    void forgetBehind()
    {
        if (m_chunk)
            m_chunk->forgetBehind();
    }

    /// Returns whether more follows. The file is closed after its last chunk.
    template <class Handler>
    bool decodeNext(Handler& handler)
    {
        if (!m_chunk)
            return false;
        if (m_chunk->next()) {
            endChunk(decodeChunk(*m_chunk, m_local, m_event, handler), m_chunk->size());
            if (!m_chunk->isLast())
                return true;
        }
        close();
        return false;
    }

    void decodeAll(Translator& translator);

    /// Gives the same index as decodeAll(), for a little more work in all. Chunks are read and decoded on any number
    /// of cores, while one more translates earlier ones and another writes their lane.
    void decodeAllInParallel(Translator& translator);

private:
    std::string name(const char* extension) const { return m_archive.shortName(m_location, extension); }
    void endChunk(ChunkEnd end, std::size_t bytes);
    void close();

    const Archive& m_archive;
    const OTF2_LocationRef m_location;
    LocationBuilder& m_builder;
    std::optional<ChunkReader> m_chunk;
    LocalDefinitions m_local;
    Event m_event;
    ChunkEnd m_end = ChunkEnd::Cut;
};

} // namespace warpline::otf2
