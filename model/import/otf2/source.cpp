#include "model/import/otf2/source.h"

#include "model/import/otf2/event_file.h"
#include "model/import/otf2/lane_merger.h"
#include "model/import/otf2/library_events.h"
#include "model/import/otf2/recorded_problems.h"
#include "model/trace/names.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <unistd.h>

namespace warpline::otf2 {
namespace {

namespace fs = std::filesystem;

class ArchiveSource : public Source {
public:
    ArchiveSource(const fs::path& anchor, const std::stop_token& stop)
        : m_archive(anchor)
        , m_global(readGlobalDefinitions(m_archive, problems))
        , m_catalogue(m_global, *this)
    {
        definitions.format = "otf2";
        definitions.creator = m_archive.creator;
        definitions.title
            = validText((anchor.stem() == "traces" ? anchor.parent_path().filename() : anchor.stem()).string());
        listFiles();
        tbb::parallel_for(std::size_t{0}, m_files.size(), [&](std::size_t i) {
            throwIfStopped(stop);
            m_files[i] = inspect(m_files[i].reference);
        });
        m_expectLocalDefinitions = std::ranges::any_of(m_files, &LocationFiles::hasDefinitions);
        for (const LocationFiles& files : m_files)
            m_bytes += files.bytes;
        setClock();
        addMarkers();
        addRecordedProblems(m_archive, problems);
    }

    std::uint64_t weight(LocationId location) const override
    {
        std::uint64_t bytes = 0;
        for (const LocationFiles& files : filesOf(location))
            bytes += files.bytes;
        return bytes;
    }

    void internAllTexts() override
    {
        for (const auto& entry : std::map(m_global.strings.begin(), m_global.strings.end()))
            strings.intern(entry.second);
    }

    void read(LocationId location, LocationBuilder& builder) override
    {
        if (filesOf(location).size() > 1)
            return readLanes(location, builder);
        const LocationFiles& files = filesOf(location).front();
        Translator translator(m_catalogue, strings, m_clock, location, builder);
        if (!m_archive.plain)
            readThroughLibrary(files.reference, translator, builder);
        else if (outlastsTheOthers(files))
            open(files, builder)->decodeAllInParallel(translator);
        else
            open(files, builder)->decodeAll(translator);
        translator.finish();
    }

private:
    struct LocationFiles {
        OTF2_LocationRef reference = 0;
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
        void call(bool /*leaves*/, std::uint64_t /*region*/) { }
        void event(const Event& /*event*/) { }

        std::optional<std::uint64_t>& first;
    };

    void listFiles()
    {
        for (const OTF2_LocationRef reference : m_catalogue.locationReferences) {
            m_firstFiles.push_back(m_files.size());
            m_files.push_back({reference});
            const auto lanes = m_catalogue.extraLanes.find(m_catalogue.locations.at(reference));
            for (std::size_t i = 0; lanes != m_catalogue.extraLanes.end() && i < lanes->second.size(); ++i)
                m_files.push_back({lanes->second[i]});
        }
        m_firstFiles.push_back(m_files.size());
    }

    /// Its own, then those of its extra lanes.
    std::span<const LocationFiles> filesOf(LocationId location) const
    {
        const std::size_t first = m_firstFiles[indexOf(location)];
        return std::span(m_files).subspan(first, m_firstFiles[indexOf(location) + 1] - first);
    }

    /// Whether reading it on one core would leave the other cores idle.
    bool outlastsTheOthers(const LocationFiles& files) const
    {
        return files.bytes > 2 * m_archive.eventChunkBytes
            && files.bytes > m_bytes / tbb::this_task_arena::max_concurrency() * 5 / 4;
    }

    LocationFiles inspect(OTF2_LocationRef location) const
    {
        LocationFiles files{location};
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

    std::shared_ptr<EventFile> open(const LocationFiles& files, LocationBuilder& builder) const
    {
        auto file = std::make_shared<EventFile>(m_archive, files.reference, builder);
        // It is read once, and would push the index and all else out of memory.
        static const std::uint64_t memory = ::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE);
        if (m_bytes > memory / 3)
            file->forgetBehind();
        if (file->isOpen() && files.hasDefinitions)
            file->readDefinitions();
        else if (m_expectLocalDefinitions && files.firstTime)
            builder.problem(ProblemKind::MissingLocalDefinitions, m_archive.shortName(files.reference, ".def"));
        return file;
    }

    void readLanes(LocationId location, LocationBuilder& builder)
    {
        std::deque<MergedLane> lanes;
        for (const LocationFiles& files : filesOf(location)) {
            const auto readMore
                = [this, &files, &builder, file = std::shared_ptr<EventFile>()](EventQueue& queue) mutable {
                      if (!m_archive.plain) {
                          readThroughLibrary(files.reference, queue, builder);
                          return false;
                      }
                      if (!file)
                          file = open(files, builder);
                      return file->decodeNext(queue);
                  };
            // Extra lanes need a first one, whose file may be lost.
            const bool extra = !lanes.empty() && lanes.front().firstTicks;
            lanes.push_back({files.firstTime, readMore, {m_catalogue, strings, m_clock, location, builder, extra}});
        }
        mergeLanes(lanes, m_clock);
    }

    template <class Handler>
    void readThroughLibrary(OTF2_LocationRef reference, Handler& handler, LocationBuilder& builder) const
    {
        std::uint64_t count = 0;
        bool timely = true;
        const auto visit = [&](const Event& event) {
            if (++count % 65536 == 0)
                builder.progress(0);
            timely = handler.time(event.time);
            if (timely)
                handler.event(event);
            return timely;
        };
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
    std::vector<std::size_t> m_firstFiles; ///< Places in m_files, by LocationId and one more.
    std::uint64_t m_bytes = 0; ///< Of all event files.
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
