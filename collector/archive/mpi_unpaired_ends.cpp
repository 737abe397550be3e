// Numbers the ends of each channel, skipped ones included, and omits those whose number the other side lacks.
#include "collector/archive/mpi_omissions.h"

#include <utility>

namespace warpline::archive {
namespace {

using journal::MpiSide;

/// A recorded end, or a gap of `count` ends. Gaps from MpiSkipped are gathered first, so they precede an end
/// that has the same time.
struct ChannelEntry {
    std::uint64_t time;
    std::uint64_t count; ///< Wraps round for a cancelled send.
    std::optional<MpiToken> token;
};

struct ChannelKey {
    std::size_t receiver;
    OTF2_CommRef communicator;
    std::size_t sender;
    std::int32_t tag;

    friend auto operator<=>(const ChannelKey&, const ChannelKey&) = default;
};

constexpr std::size_t anySender = SIZE_MAX;

class EndPairing {
public:
    EndPairing(const Recording& recording, const MpiDefinitions& definitions, MpiOmissions& omissions)
        : m_recording(recording)
        , m_definitions(definitions)
        , m_omissions(omissions)
    {
    }

    void gather(std::size_t process);
    void pair();

private:
    std::optional<ChannelKey> channelOf(std::size_t process, MpiSide side, std::uint32_t id, std::int32_t peer,
                                        std::int32_t tag) const;
    void add(std::size_t process, MpiSide side, std::uint32_t id, std::int32_t peer, std::int32_t tag,
             ChannelEntry entry);
    void omitLonely(std::size_t process, const std::vector<ChannelEntry>& own, std::size_t partner,
                    const std::vector<ChannelEntry>& theirs, std::uint64_t theirTotal);

    const Recording& m_recording;
    const MpiDefinitions& m_definitions;
    MpiOmissions& m_omissions;
    std::map<ChannelKey, std::array<std::vector<ChannelEntry>, 2>> m_channels;

    /// When a wildcard receive with an unknown outcome was first posted. No later receive that it fits can be numbered.
    std::map<ChannelKey, std::uint64_t> m_doubts;
};

std::optional<ChannelKey> EndPairing::channelOf(std::size_t process, MpiSide side, std::uint32_t id, std::int32_t peer,
                                                std::int32_t tag) const
{
    const MpiHandle* on = m_definitions.find(process, id);
    if (!on || !(on->hasPeer(peer) || (peer == journal::mpiAny && side == MpiSide::Receive)))
        return {};
    const std::size_t other = peer == journal::mpiAny ? anySender : (*on->peers)[peer];
    const OTF2_CommRef communicator = on->object->reference;
    return side == MpiSide::Send ? ChannelKey{other, communicator, process, tag}
                                 : ChannelKey{process, communicator, other, tag};
}

void EndPairing::add(std::size_t process, MpiSide side, std::uint32_t id, std::int32_t peer, std::int32_t tag,
                     ChannelEntry entry)
{
    const std::optional<ChannelKey> key = channelOf(process, side, id, peer, tag);
    if (!key)
        return;
    if (key->sender != anySender && tag != journal::mpiAny) {
        m_channels[*key][side == MpiSide::Send ? 0 : 1].push_back(entry);
    } else {
        std::uint64_t& since = m_doubts.try_emplace(*key, entry.time).first->second;
        since = std::min(since, entry.time);
    }
}

void EndPairing::gather(std::size_t process)
{
    using namespace journal;
    const RecordedProcess& recorded = m_recording.processes[process];
    std::unordered_map<std::uint64_t, RecordView> outcomes; // By request.
    const auto readOutcome = [&](RecordView record) {
        const Kind kind = record.kind();
        if (kind == MpiReceiveCompleted::kind || kind == MpiCancelled::kind) {
            outcomes[record.as<MpiCancelled>().request] = record;
        } else if (kind == MpiUnseenEnd::kind) {
            outcomes[record.as<MpiUnseenEnd>().request] = record;
        } else if (kind == MpiFileAccess::kind && record.as<MpiFileAccess>().action == MpiFileAction::Complete) {
            outcomes[record.as<MpiFileAccess>().request] = record;
        } else if (kind == MpiSkipped::kind) {
            if (const auto gap = record.as<MpiSkipped>(); gap.side == MpiSide::Send || gap.side == MpiSide::Receive)
                add(process, gap.side, gap.head.id, gap.peer, gap.tag,
                    {gap.after + 1, static_cast<std::uint64_t>(gap.count), {}});
        }
    };
    recorded.definitions.forEach(readOutcome);
    for (const RecordedThread& thread : recorded.threads)
        thread.journal.forEach(readOutcome);

    const bool isWhole = isRecordedToItsEnd(recorded);
    const auto readPosted = [&](const MpiSendPosted& end, MpiSide side) {
        const MpiToken token = tokenOfRequest(end.request);
        const auto found = outcomes.find(end.request);
        const Kind outcome = found == outcomes.end() ? 0 : found->second.kind();
        if (outcome == MpiReceiveCompleted::kind) {
            const auto actual = found->second.as<MpiReceiveCompleted>();
            add(process, side, end.head.id, actual.peer, actual.tag, {end.time, 1, token});
        } else if (outcome == MpiUnseenEnd::kind) {
            m_omissions.ends[process].insert(token);
            if (const auto actual = found->second.as<MpiUnseenEnd>(); actual.head.id == 0)
                add(process, side, end.head.id, actual.peer, actual.tag, {end.time, 1, {}});
        } else if (outcome == 0 && side == MpiSide::Send) {
            add(process, side, end.head.id, end.peer, end.tag, {end.time, 1, token});
        } else if (outcome == 0 && !isWhole) {
            m_omissions.ends[process].insert(token);
            add(process, side, end.head.id, end.peer, end.tag, {end.time, 1, {}});
        }
    };
    for (const RecordedThread& thread : recorded.threads) {
        thread.journal.forEach([&](RecordView record) {
            const Kind kind = record.kind();
            const MpiSide side
                = kind == MpiSend::kind || kind == MpiSendPosted::kind ? MpiSide::Send : MpiSide::Receive;
            if (kind == MpiSend::kind || kind == MpiReceive::kind) {
                const auto end = record.as<MpiSend>();
                add(process, side, end.head.id, end.peer, end.tag, {end.time, 1, tokenOfRecord(record)});
            } else if (kind == MpiSendPosted::kind || kind == MpiReceivePosted::kind) {
                readPosted(record.as<MpiSendPosted>(), side);
            } else if (kind == MpiFileAccess::kind && !isWhole) {
                if (const auto request = record.as<MpiFileAccess>().request;
                    request != 0 && !outcomes.contains(request))
                    m_omissions.ends[process].insert(tokenOfRequest(request));
            }
        });
    }
}

/// Keeps only the recorded ends, each with its number as `count`. Returns how many ends there were in all.
std::uint64_t numberEnds(std::vector<ChannelEntry>& entries)
{
    std::ranges::stable_sort(entries, {}, [](const ChannelEntry& entry) { return entry.time; });
    std::uint64_t total = 0;
    for (ChannelEntry& entry : entries)
        entry.count = std::exchange(total, total + entry.count);
    std::erase_if(entries, [](const ChannelEntry& entry) { return !entry.token; });
    return total;
}

void EndPairing::omitLonely(std::size_t process, const std::vector<ChannelEntry>& own, std::size_t partner,
                            const std::vector<ChannelEntry>& theirs, std::uint64_t theirTotal)
{
    const bool mayBeAwaited = isRecordedToItsEnd(m_recording.processes[partner]);
    for (const ChannelEntry& end : own) {
        if (!(mayBeAwaited && end.count >= theirTotal)
            && !std::ranges::binary_search(theirs, end.count, {}, &ChannelEntry::count))
            m_omissions.ends[process].insert(*end.token);
    }
}

void EndPairing::pair()
{
    for (auto& [key, sides] : m_channels) {
        auto& [sends, receives] = sides;
        const std::uint64_t sent = numberEnds(sends);
        std::uint64_t received = numberEnds(receives);
        for (const std::size_t sender : {key.sender, anySender}) {
            for (const std::int32_t tag : {key.tag, journal::mpiAny}) {
                const auto doubt = m_doubts.find({key.receiver, key.communicator, sender, tag});
                if (doubt == m_doubts.end())
                    continue;
                received = UINT64_MAX;
                for (; !receives.empty() && receives.back().time >= doubt->second; receives.pop_back())
                    m_omissions.ends[key.receiver].insert(*receives.back().token);
            }
        }
        omitLonely(key.sender, sends, key.receiver, receives, received);
        omitLonely(key.receiver, receives, key.sender, sends, sent);
    }
}

} // namespace

void omitUnpairedEnds(const Recording& recording, const MpiDefinitions& definitions, MpiOmissions& omissions)
{
    EndPairing pairing(recording, definitions, omissions);
    for (std::size_t process = 0; process < definitions.ranks(); ++process)
        pairing.gather(process);
    pairing.pair();
}

} // namespace warpline::archive
