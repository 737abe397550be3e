#include "model/import/otf2/event_file.h"

#include "model/import/otf2/decoded_chunk.h"
#include "model/import/otf2/translator.h"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

namespace warpline::otf2 {
namespace {

/// Two of the three stages are serial, so more would only wait.
constexpr int mostChunksInFlight = 8;

struct ChunkInFlight {
    ChunkReader reader;
    DecodedChunk decoded{};
    std::vector<LaneBatch> batches{};
};

} // namespace

EventFile::EventFile(const Archive& archive, OTF2_LocationRef location, LocationBuilder& builder)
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

void EventFile::readDefinitions()
{
    if (!m_local.read(m_archive.file(m_location, ".def"), m_archive.definitionChunkBytes))
        m_builder.problem(ProblemKind::DamagedDefinitions, name(".def"));
}

void EventFile::endChunk(ChunkEnd end, std::size_t bytes)
{
    m_end = end;
    if (end == ChunkEnd::Damaged)
        m_builder.problem(ProblemKind::DamagedEvents, name(".evt"));
    m_builder.progress(bytes);
}

void EventFile::close()
{
    m_chunk.reset();
    if (m_end != ChunkEnd::File)
        m_builder.markCut();
    if (m_end == ChunkEnd::Cut || m_end == ChunkEnd::Chunk)
        m_builder.problem(ProblemKind::CutEventFile, name(".evt"));
}

void EventFile::decodeAll(Translator& translator)
{
    while (decodeNext(translator)) { }
}

void EventFile::decodeAllInParallel(Translator& translator)
{
    if (!m_chunk)
        return;
    // Chunks leave the last stage in order, so a slot is free again when its turn comes round.
    std::vector<ChunkInFlight> slots(std::min(2 * tbb::this_task_arena::max_concurrency(), mostChunksInFlight),
                                     {*m_chunk});
    LocalDefinitions mappings = m_local.withoutClockOffsets();
    LaneBuilder& lane = m_builder.firstLane();
    std::uint64_t next = 0;
    const auto take = [&](tbb::flow_control& flow) {
        ChunkInFlight& chunk = slots[next % slots.size()];
        chunk.reader.seek(next++);
        if (chunk.reader.isLast())
            flow.stop();
        return &chunk;
    };
    const auto decode = [&](ChunkInFlight* chunk) {
        chunk->reader.next();
        chunk->decoded.decode(chunk->reader, mappings);
        return chunk;
    };
    const auto translate = [&](ChunkInFlight* chunk) {
        lane.holdBatches(&chunk->batches);
        endChunk(chunk->decoded.replay(m_local, m_event, translator), chunk->reader.size());
        lane.holdBatches(nullptr);
        return chunk;
    };
    const auto write = [&](ChunkInFlight* chunk) { lane.writeHeld(chunk->batches); };

    using enum tbb::filter_mode;
    // A cancelled pipeline would return quietly, with the location half read. A stop arrives as an exception.
    tbb::task_group_context context(tbb::task_group_context::isolated);
    tbb::parallel_pipeline(slots.size(),
                           tbb::make_filter<void, ChunkInFlight*>(serial_in_order, take)
                               & tbb::make_filter<ChunkInFlight*, ChunkInFlight*>(parallel, decode)
                               & tbb::make_filter<ChunkInFlight*, ChunkInFlight*>(serial_in_order, translate)
                               & tbb::make_filter<ChunkInFlight*, void>(serial_in_order, write),
                           context);
    close();
}

} // namespace warpline::otf2
