// Decides, when all events are known, which process each row belongs to, and what it is called.
#include "model/import/chrome/reading.h"
#include "model/import/chrome/vocabulary.h"
#include "model/import/staging/stream_names.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

namespace warpline::chrome {
namespace {

/// 7 for "7", "stream 7" and "queue-7".
std::optional<std::int64_t> trailingInteger(std::string_view text)
{
    const auto whole = integerIn(text);
    return whole ? whole : integerIn(text.substr(text.find_last_not_of("0123456789") + 1));
}

std::string capitalised(std::string_view name)
{
    return name.starts_with("thread ") ? fmt::format("T{}", name.substr(1)) : std::string(name);
}

class RowPlacer {
public:
    explicit RowPlacer(const Reading& reading)
        : m_reading(reading)
        , m_metadata(reading.metadata)
    {
        for (const Row& row : reading.rows) {
            const auto& key = row.key;
            if (key.kind == RowKind::Thread && !key.ofHost) {
                m_hosts.insert(key.process);
                if (m_host.empty() || (row.correlated && m_launchers.empty()))
                    m_host = key.process;
                if (row.correlated)
                    m_launchers.insert(key.process);
            }
            if (key.kind == RowKind::Stream && key.device >= 0)
                m_devices.emplace(key.process, key.device);
            if (key.kind == RowKind::Stream && key.stream >= 0)
                m_streams.emplace(std::pair(key.process, key.thread), key.stream);
            m_usesGpu |= key.kind == RowKind::Stream;
        }
    }

    RowPlace place(const Row& row) const
    {
        const auto& key = row.key;
        RowPlace place{ownerOf(key)};
        if (key.kind == RowKind::Stream) {
            place.location = streamOf(key);
        } else if (key.kind == RowKind::Counters) {
            place.location = {.name = "Counters", .kind = LocationKind::Counters};
            // A GPU's counters may have the names of another's.
            if (place.owner != key.process)
                place.location.name = fmt::format("Counters of {}", shortNameOf(key.process));
        } else {
            const std::string_view name
                = key.title.empty() ? m_metadata.threadName(key.process, key.thread) : key.title;
            const auto number = integerIn(key.thread);
            place.location.name = !name.empty() ? capitalised(name)
                : number || key.thread.empty()  ? fmt::format("Thread {}", number.value_or(0))
                                                : key.thread;
            place.order = {key.ofHost + !key.title.empty(), m_metadata.threadIndex(key.process, key.thread).value_or(0),
                           number.value_or(INT64_MAX)};
        }
        m_reading.dialect.amendRow(row, place);
        return place;
    }

    StagedProcess process(const std::string& owner) const
    {
        const std::string_view name = m_metadata.processName(owner);
        StagedProcess process{.node = memberText(m_info, "host_name")};
        if (const nlohmann::json host = m_reading.member("host_name"); host.is_string())
            process.node = host.get<std::string>();
        if (integerIn(owner))
            process.name = name.empty() ? "Process " + owner : fmt::format("{} ({})", name, owner);
        else
            process.name = !name.empty() ? name : owner.empty() ? "Process" : owner;

        std::optional<std::int64_t> rank;
        if (m_launchers.size() > 1)
            rank = rankInNames(owner);
        else if (owner == m_host)
            rank = integerIn(memberText(m_info, "rank"));
        if (rank && *rank >= 0 && *rank < rankLimit)
            process.rank = *rank;
        m_reading.dialect.amendProcess(owner, process);
        return process;
    }

    auto orderOf(const std::string& owner) const
    {
        return std::pair(m_metadata.processIndex(owner).value_or(0), integerIn(owner).value_or(INT64_MAX));
    }

private:
    std::string_view shortNameOf(std::string_view process) const
    {
        const std::string_view labels = m_metadata.processLabels(process);
        const std::string_view name = m_metadata.processName(process);
        return !labels.empty() ? labels : !name.empty() ? name : process;
    }

    std::optional<std::int64_t> rankInNames(std::string_view process) const
    {
        return integerAfter(
            fmt::format("{}|{}|{}", process, m_metadata.processName(process), m_metadata.processLabels(process)),
            "rank");
    }

    std::string ownerOf(const BasicRowKey<std::string>& key) const
    {
        if (!key.owner.empty())
            return key.owner;
        const bool ofGpu = key.kind == RowKind::Stream || (key.kind == RowKind::Counters && m_usesGpu);
        if (!key.ofHost && (!ofGpu || m_launchers.contains(key.process)))
            return key.process;
        if (key.kind == RowKind::Counters && m_hosts.contains(key.process))
            return key.process;
        if (m_launchers.size() <= 1)
            return m_launchers.empty() && m_hosts.contains(key.process) ? key.process : m_host;

        // Several ranks in one file. A GPU whose rank cannot be told stays apart: no link is better than a wrong one.
        const auto rank = rankInNames(key.process);
        const auto host = std::ranges::find(m_launchers, rank, [&](const auto& name) { return rankInNames(name); });
        return rank && host != m_launchers.end() ? *host : key.process;
    }

    Location streamOf(const BasicRowKey<std::string>& key) const
    {
        std::int64_t device = key.device;
        if (const auto known = m_devices.find(key.process); device < 0 && known != m_devices.end())
            device = known->second;
        if (device < 0)
            device = integerAfter(shortNameOf(key.process), "GPU").value_or(trailingInteger(key.process).value_or(0));
        std::int64_t stream = key.stream;
        if (const auto known = m_streams.find({key.process, key.thread}); stream < 0 && known != m_streams.end())
            stream = known->second;
        if (stream < 0)
            stream = trailingInteger(key.thread).value_or(-1);

        if (!key.title.empty() || stream < 0) {
            return {.name = fmt::format("GPU {} · {}", device, key.title.empty() ? key.thread : key.title),
                    .kind = LocationKind::Stream,
                    .device = device};
        }
        const std::string_view name = m_metadata.threadName(key.process, key.thread);
        return streamLocation(device, stream, integerAfter(name, "stream") ? std::string_view() : name);
    }

    const Reading& m_reading;
    const RowMetadata& m_metadata;
    const nlohmann::json m_info = m_reading.member("distributedInfo");
    std::set<std::string> m_hosts;
    std::set<std::string> m_launchers;
    std::string m_host; ///< The first process that launches work, or else the first with a thread.
    std::map<std::string, std::int64_t> m_devices;
    std::map<std::pair<std::string, std::string>, std::int64_t> m_streams;
    bool m_usesGpu = false;
};

struct PlacedRow {
    const Row* row;
    RowPlace place;
    std::vector<TrackId> tracks;

    auto identity() const
    {
        const bool isThread = place.location.kind == LocationKind::Thread;
        return std::tuple(std::string_view(place.owner), place.order, std::string_view(place.location.name),
                          isThread ? std::string_view(row->key.thread) : std::string_view());
    }
};

/// Flow ends join the row of their pid and tid. They make launch links only where no correlation ids do.
void attachFlows(const std::vector<Row>& rows, std::vector<PlacedRow>& placed)
{
    std::map<std::pair<std::string_view, std::string_view>, PlacedRow*> byIds;
    for (PlacedRow& entry : placed) {
        const auto& key = entry.row->key;
        if (key.kind == RowKind::Counters)
            continue;
        PlacedRow*& known = byIds[{key.process, key.thread}];
        if (!known || (key.kind == RowKind::Stream && known->row->key.kind != RowKind::Stream))
            known = &entry;
    }
    for (const Row& row : rows) {
        const auto found = byIds.find({row.key.process, row.key.thread});
        if (row.key.kind < RowKind::Flows || found == byIds.end())
            continue;
        const Row& target = *found->second->row;
        const RowKind linking = target.key.kind == RowKind::Thread ? RowKind::FlowStarts : RowKind::FlowEnds;
        if (row.key.kind == RowKind::Flows || (row.key.kind == linking && !target.correlated))
            found->second->tracks.push_back(row.track);
    }
}

} // namespace

void placeRows(const Reading& reading, std::int64_t shift)
{
    const RowPlacer placer(reading);
    std::vector<PlacedRow> placed;
    for (const Row& row : reading.rows) {
        if (row.key.kind < RowKind::Flows && row.events > 0)
            placed.push_back({&row, placer.place(row), {row.track}});
    }
    attachFlows(reading.rows, placed);
    std::ranges::stable_sort(placed, {}, &PlacedRow::identity);

    std::map<std::string, StagedProcessId> processes;
    std::map<std::pair<std::string_view, std::string_view>, std::set<std::string_view>> threadsOfName;
    for (const PlacedRow& entry : placed) {
        processes.try_emplace(entry.place.owner);
        threadsOfName[{entry.place.owner, entry.place.location.name}].insert(std::get<3>(entry.identity()));
    }
    std::set<std::pair<std::pair<std::int64_t, std::int64_t>, std::string>> owners;
    for (const auto& entry : processes)
        owners.emplace(placer.orderOf(entry.first), entry.first);
    for (const auto& [order, owner] : owners)
        processes[owner] = reading.stage.addProcess(placer.process(owner));

    std::int64_t order = 0;
    for (std::size_t i = 0; i < placed.size(); ++i) {
        const PlacedRow& entry = placed[i];
        order += i > 0 && entry.identity() != placed[i - 1].identity();
        Location location = entry.place.location;
        if (threadsOfName[{entry.place.owner, entry.place.location.name}].size() > 1)
            location.name += fmt::format(" ({})", entry.row->key.thread);
        for (const TrackId track : entry.tracks)
            reading.stage.place(track, {processes[entry.place.owner], location, order, shift});
    }
}

} // namespace warpline::chrome
