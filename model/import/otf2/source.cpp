#include "model/import/otf2/source.h"

#include "model/import/otf2/decoder.h"
#include "model/import/otf2/library_events.h"
#include "model/import/otf2/translator.h"
#include "model/trace/names.h"

#include <tbb/parallel_for.h>

namespace warpline::otf2 {
namespace {

namespace fs = std::filesystem;

class ArchiveSource : public Source {
public:
    ArchiveSource(const fs::path& anchor, const std::stop_token& stop)
        : m_archive(anchor)
        , m_global(readGlobalDefinitions(m_archive, problems))
        , m_catalogue(m_global, *this)
        , m_files(definitions.locations.size())
    {
        definitions.format = "otf2";
        definitions.creator = m_archive.creator;
        definitions.title
            = validText((anchor.stem() == "traces" ? anchor.parent_path().filename() : anchor.stem()).string());
        tbb::parallel_for(std::size_t{0}, m_files.size(), [&](std::size_t i) {
            throwIfStopped(stop);
            m_files[i] = inspect(m_catalogue.locationReferences[i]);
        });
        m_expectLocalDefinitions = std::ranges::any_of(m_files, &LocationFiles::hasDefinitions);
        setClock();
        addMarkers();
    }

    std::uint64_t weight(LocationId location) const override { return m_files[indexOf(location)].bytes; }

    void read(LocationId location, LocationBuilder& builder) override
    {
        Translator translator(m_catalogue, strings, m_clock, location, builder);
        if (m_archive.plain)
            decode(location, translator, builder);
        else
            readThroughLibrary(location, translator, builder);
        translator.finish();
    }

private:
    struct LocationFiles {
        std::uint64_t bytes = 0;
        std::optional<std::uint64_t> firstTime;
        bool hasDefinitions = false;
    };

    /// Notes the first time and stops the decoder.
    struct FirstTime {
        bool time(std::uint64_t ticks)
        {
            first = ticks;
            return false;
        }
        void enter(std::uint64_t /*region*/) { }
        void leave(std::uint64_t /*region*/) { }
        void event(const Event& /*event*/) { }

        std::optional<std::uint64_t>& first;
    };

    LocationFiles inspect(OTF2_LocationRef location) const
    {
        LocationFiles files;
        if (!m_archive.plain) {
            readLibraryEvents(m_archive, location,
                              [&](const Event& e) { return FirstTime{files.firstTime}.time(e.time); });
            files.bytes = 1;
            return files;
        }
        // read() meets the same faults, and reports them.
        LocalDefinitions local;
        try {
            local.read(m_archive.file(location, ".def"), m_archive.definitionChunkBytes);
            files.hasDefinitions = true;
        } catch (const Error&) {
        }
        try {
            ChunkReader chunk(m_archive.file(location, ".evt"), m_archive.eventChunkBytes);
            files.bytes = chunk.fileSize();
            Event event;
            for (FirstTime handler{files.firstTime}; !files.firstTime && chunk.next(64);)
                decodeChunk(chunk, local, event, handler);
        } catch (const Error&) {
        }
        return files;
    }

    void setClock()
    {
        std::optional<std::uint64_t> zero;
        for (const LocationFiles& files : m_files) {
            if (files.firstTime && (!zero || static_cast<std::int64_t>(*files.firstTime - *zero) < 0))
                zero = files.firstTime;
        }
        if (m_global.ticksPerSecond == 0)
            problems.add(ProblemKind::MissingClock, [&] { return m_archive.file(".def").filename().string(); });
        m_clock = Clock(m_global.ticksPerSecond == 0 ? 1'000'000'000 : m_global.ticksPerSecond, zero.value_or(0));
    }

    void addMarkers()
    {
        constexpr std::array scopes{OTF2_TYPE_NONE, OTF2_TYPE_LOCATION, OTF2_TYPE_LOCATION_GROUP,
                                    OTF2_TYPE_NONE, OTF2_TYPE_GROUP,    OTF2_TYPE_COMM};
        for (const GlobalDefinitions::Marker& marker : m_global.markers) {
            if (!m_clock.holds(marker.time))
                continue;
            const std::uint64_t end = marker.time + marker.duration;
            const std::uint64_t from = m_clock(marker.time);
            const auto kind = m_global.markerKinds.find(marker.kindRef);
            const bool scoped = marker.scope != OTF2_MARKER_SCOPE_GLOBAL && marker.scope < scopes.size();
            definitions.markers.push_back(
                {{Nanoseconds(from), Nanoseconds(m_clock.holds(end) ? std::max(from, m_clock(end)) : from)},
                 kind == m_global.markerKinds.end() ? "" : kind->second,
                 marker.text,
                 scoped ? m_catalogue.describe(scopes[marker.scope], marker.scopeRef) : ""});
        }
    }

    void decode(LocationId location, Translator& translator, LocationBuilder& builder) const
    {
        const OTF2_LocationRef reference = m_catalogue.locationReferences[indexOf(location)];
        const auto nameOf = [&](const char* extension) { return m_archive.shortName(reference, extension); };
        std::optional<ChunkReader> chunk;
        try {
            chunk.emplace(m_archive.file(reference, ".evt"), m_archive.eventChunkBytes);
        } catch (const Error& error) {
            const std::string cause = error.what(); // It starts with the whole path.
            const std::size_t pathBytes = m_archive.file(reference, ".evt").native().size();
            return builder.problem(ProblemKind::MissingEventFile, nameOf(".evt") + cause.substr(pathBytes));
        }
        LocalDefinitions local;
        if (!m_files[indexOf(location)].hasDefinitions) {
            if (m_expectLocalDefinitions && m_files[indexOf(location)].firstTime)
                builder.problem(ProblemKind::MissingLocalDefinitions, nameOf(".def"));
        } else if (!local.read(m_archive.file(reference, ".def"), m_archive.definitionChunkBytes)) {
            builder.problem(ProblemKind::DamagedDefinitions, nameOf(".def"));
        }

        Event event;
        ChunkEnd end = ChunkEnd::Cut;
        while (chunk->next()) {
            end = decodeChunk(*chunk, local, event, translator);
            if (end == ChunkEnd::Damaged)
                builder.problem(ProblemKind::DamagedEvents, nameOf(".evt"));
            builder.progress(chunk->size());
        }
        if (end != ChunkEnd::File)
            builder.markCut();
        if (end == ChunkEnd::Cut || end == ChunkEnd::Chunk)
            builder.problem(ProblemKind::CutEventFile, nameOf(".evt"));
    }

    void readThroughLibrary(LocationId location, Translator& translator, LocationBuilder& builder) const
    {
        std::uint64_t count = 0;
        bool timely = true;
        const auto visit = [&](const Event& event) {
            if (++count % 65536 == 0)
                builder.progress(0);
            timely = translator.time(event.time);
            if (timely)
                translator.event(event);
            return timely;
        };
        const OTF2_LocationRef reference = m_catalogue.locationReferences[indexOf(location)];
        const LibraryEnd end = readLibraryEvents(m_archive, reference, visit);
        if (end != LibraryEnd::Whole || !timely) {
            builder.markCut();
            if (end == LibraryEnd::Missing)
                builder.problem(ProblemKind::MissingEventFile, m_archive.shortName(reference, ".evt"));
            else
                builder.problem(ProblemKind::DamagedEvents, lastLibraryError());
        }
        builder.progress(1);
    }

    Archive m_archive;
    GlobalDefinitions m_global;
    Catalogue m_catalogue;
    std::vector<LocationFiles> m_files;
    bool m_expectLocalDefinitions = false;
    Clock m_clock;
};

bool isAnchor(std::string_view head)
{
    return head.size() > 6 && head[0] == chunkHeader && head.substr(2, 4) == "OTF2";
}

Paths archiveFiles(const fs::path& anchor)
{
    Paths files{anchor, fs::path(anchor).replace_extension(".def"), fs::path(anchor).replace_extension(".marker")};
    std::error_code reportedByLocation;
    for (const auto& entry : fs::directory_iterator(fs::path(anchor).replace_extension(), reportedByLocation))
        files.push_back(entry.path());
    return files;
}

std::unique_ptr<Source> openArchive(const fs::path& anchor, const std::stop_token& stop)
{
    return std::make_unique<ArchiveSource>(anchor, stop);
}

} // namespace

const Importer importer{"OTF2 (the file that ends in .otf2)", isAnchor, archiveFiles, openArchive};

} // namespace warpline::otf2
