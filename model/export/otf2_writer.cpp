#include "model/export/otf2_writer.h"

#include "model/trace/errors.h"

#include <fmt/format.h>
#include <otf2/OTF2_Pthread_Locks.h>

#include <fstream>
#include <utility>

namespace warpline {
namespace {

OTF2_FlushType alwaysFlush(void*, OTF2_FileType, OTF2_LocationRef, void*, bool)
{
    return OTF2_FLUSH;
}

// Without a post-flush callback libotf2 adds no BufferFlush events.
constexpr OTF2_FlushCallbacks flushCallbacks{alwaysFlush, nullptr};

constexpr std::uint64_t definitionChunkBytes = 4 << 20;

} // namespace

Otf2Writer::Otf2Writer(const std::filesystem::path& folder, const std::string& creator, std::uint64_t ticksPerSecond,
                       std::uint64_t chunkBytes)
    : m_folder(folder)
    , m_ticksPerSecond(ticksPerSecond)
    , m_archive(OTF2_Archive_Open(folder.c_str(), "traces", OTF2_FILEMODE_WRITE, chunkBytes, definitionChunkBytes,
                                  OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE))
{
    try {
        check(m_archive ? OTF2_SUCCESS : OTF2_ERROR_INVALID_ARGUMENT);
        check(OTF2_Archive_SetFlushCallbacks(m_archive, &flushCallbacks, nullptr));
        check(OTF2_Archive_SetSerialCollectiveCallbacks(m_archive));
        check(OTF2_Pthread_Archive_SetLockingCallbacks(m_archive, nullptr));
        check(OTF2_Archive_SetCreator(m_archive, creator.c_str()));
        check(OTF2_Archive_OpenEvtFiles(m_archive));
        check(OTF2_Archive_OpenDefFiles(m_archive));
    } catch (...) {
        OTF2_Archive_Close(m_archive);
        throw;
    }
    string("");
}

Otf2Writer::~Otf2Writer()
{
    OTF2_Archive_Close(m_archive);
}

void Otf2Writer::fail(std::string_view cause) const
{
    throw Error(fmt::format("Cannot write a trace to {}: {}. Choose an empty, writable folder with enough space.",
                            m_folder.string(), cause));
}

void Otf2Writer::check(OTF2_ErrorCode code) const
{
    if (code != OTF2_SUCCESS)
        fail(OTF2_Error_GetDescription(code));
}

OTF2_EvtWriter* Otf2Writer::events(OTF2_LocationRef location)
{
    const std::scoped_lock lock(m_mutex);
    LocationEntry& entry = m_locations.at(location);
    if (!entry.closed && !entry.eventWriter)
        entry.eventWriter = OTF2_Archive_GetEvtWriter(m_archive, location);
    check(entry.eventWriter ? OTF2_SUCCESS : OTF2_ERROR_INVALID_CALL);
    return entry.eventWriter;
}

OTF2_DefWriter* Otf2Writer::localDefinitions(OTF2_LocationRef location)
{
    const std::scoped_lock lock(m_mutex);
    LocationEntry& entry = m_locations.at(location);
    if (!entry.closed && !entry.definitionWriter)
        entry.definitionWriter = OTF2_Archive_GetDefWriter(m_archive, location);
    check(entry.definitionWriter ? OTF2_SUCCESS : OTF2_ERROR_INVALID_CALL);
    return entry.definitionWriter;
}

/// Readers expect both files of every location, but libotf2 clears a whole chunk to write an empty one. So it writes
/// only the first of each kind. Returns false for that one.
bool Otf2Writer::copyEmptyFile(OTF2_LocationRef location, const std::string& extension)
{
    const std::filesystem::path file = m_folder / "traces" / (std::to_string(location) + extension);
    const auto [first, isFirst] = m_emptyFiles.try_emplace(extension, file);
    if (isFirst)
        return false;
    // Not copy_file(), which fails on a share that refuses to set permissions.
    std::ofstream out(file, std::ios::binary);
    if (!(out << std::ifstream(first->second, std::ios::binary).rdbuf() << std::flush))
        fail(std::generic_category().message(errno));
    return true;
}

void Otf2Writer::closeLocation(OTF2_LocationRef location)
{
    const std::scoped_lock lock(m_mutex);
    LocationEntry& entry = m_locations.at(location);
    if (entry.closed)
        return;
    if (entry.eventWriter || !copyEmptyFile(location, ".evt")) {
        check(OTF2_EvtWriter_GetNumberOfEvents(events(location), &entry.events));
        check(OTF2_Archive_CloseEvtWriter(m_archive, std::exchange(entry.eventWriter, nullptr)));
    }
    if (entry.definitionWriter || !copyEmptyFile(location, ".def"))
        check(OTF2_Archive_CloseDefWriter(m_archive, localDefinitions(location)));
    entry.definitionWriter = nullptr;
    entry.closed = true;
}

std::uint64_t Otf2Writer::eventCount() const
{
    const std::scoped_lock lock(m_mutex);
    std::uint64_t count = 0;
    for (const auto& location : m_locations)
        count += location.events;
    return count;
}

std::filesystem::path Otf2Writer::finish(OTF2_TimeStamp first, OTF2_TimeStamp last)
{
    const std::scoped_lock lock(m_mutex);
    for (OTF2_LocationRef location = 0; location < m_locations.size(); ++location)
        closeLocation(location);
    check(OTF2_Archive_CloseEvtFiles(m_archive));
    check(OTF2_Archive_CloseDefFiles(m_archive));

    OTF2_GlobalDefWriter* out = OTF2_Archive_GetGlobalDefWriter(m_archive);
    check(OTF2_GlobalDefWriter_WriteClockProperties(out, m_ticksPerSecond, first, last - first,
                                                    OTF2_UNDEFINED_TIMESTAMP));
    std::vector<const std::string*> texts(m_strings.size());
    for (const auto& [text, reference] : m_strings)
        texts[reference] = &text;
    for (OTF2_StringRef reference = 0; reference < texts.size(); ++reference)
        check(OTF2_GlobalDefWriter_WriteString(out, reference, texts[reference]->c_str()));
    for (const Definition& write : m_beforeLocations)
        write(out);
    for (OTF2_LocationRef location = 0; location < m_locations.size(); ++location) {
        const LocationEntry& entry = m_locations[location];
        check(OTF2_GlobalDefWriter_WriteLocation(out, location, entry.name, entry.type, entry.events, entry.group));
    }
    for (const Definition& write : m_afterLocations)
        write(out);
    for (const Definition& write : m_last)
        write(out);

    check(OTF2_Archive_Close(std::exchange(m_archive, nullptr)));
    return m_folder / "traces.otf2";
}

} // namespace warpline
