// Decodes one location's event file a chunk at a time, and tells the builder what is wrong with it.
#pragma once

#include "model/import/otf2/archive.h"
#include "model/import/otf2/decoder.h"
#include "model/index/build/location_builder.h"

namespace warpline::otf2 {

class EventFile {
public:
    EventFile(const Archive& archive, OTF2_LocationRef location, LocationBuilder& builder)
        : m_archive(archive)
        , m_location(location)
        , m_builder(builder)
    {
        try {
            m_chunk.emplace(archive.file(location, ".evt"), archive.eventChunkBytes);
        } catch (const Error& error) {
            const std::string cause = error.what(); // It starts with the whole path.
            const std::size_t pathBytes = archive.file(location, ".evt").native().size();
            builder.problem(ProblemKind::MissingEventFile, name(".evt") + cause.substr(pathBytes));
        }
    }

    bool isOpen() const { return m_chunk.has_value(); }

    void readDefinitions()
    {
        if (!m_local.read(m_archive.file(m_location, ".def"), m_archive.definitionChunkBytes))
            m_builder.problem(ProblemKind::DamagedDefinitions, name(".def"));
    }

    /// Returns whether more follows. The file is closed after its last chunk.
    template <class Handler>
    bool decodeNext(Handler& handler)
    {
        if (!m_chunk)
            return false;
        if (m_chunk->next()) {
            m_end = decodeChunk(*m_chunk, m_local, m_event, handler);
            if (m_end == ChunkEnd::Damaged)
                m_builder.problem(ProblemKind::DamagedEvents, name(".evt"));
            m_builder.progress(m_chunk->size());
            if (!m_chunk->isLast())
                return true;
        }
        m_chunk.reset();
        if (m_end != ChunkEnd::File)
            m_builder.markCut();
        if (m_end == ChunkEnd::Cut || m_end == ChunkEnd::Chunk)
            m_builder.problem(ProblemKind::CutEventFile, name(".evt"));
        return false;
    }

private:
    std::string name(const char* extension) const { return m_archive.shortName(m_location, extension); }

    const Archive& m_archive;
    const OTF2_LocationRef m_location;
    LocationBuilder& m_builder;
    std::optional<ChunkReader> m_chunk;
    LocalDefinitions m_local;
    Event m_event;
    ChunkEnd m_end = ChunkEnd::Cut;
};

} // namespace warpline::otf2
