// OTF's processes become ranks, threads and streams, and its groups nodes and communicators.
#include "model/import/otf/catalogue.h"
#include "model/import/otf/library.h"
#include "model/import/staging/stream_names.h"

#include <fmt/core.h>
#include <re2/re2.h>

namespace warpline::otf {
namespace {

/// The ancestor without a parent. A process in a circle of parents, or under an improbable number, is its own.
Token rootOf(const Defined& defined, Token process)
{
    Token root = process;
    for (int steps = 0; steps < 1000; ++steps) {
        const Token parent = defined.processes.at(root).parent;
        if (parent == 0 || !defined.processes.contains(parent))
            return root;
        root = parent;
    }
    return process;
}

/// VampirTrace writes a group for each node, under the node's name and with nothing else to tell it by.
bool namesNode(const Defined& defined, Token token, const std::string& name)
{
    static const RE2 hostName(R"([[:alnum:]][\w.-]*)");
    static const RE2 ofTheTool("All|(MPI|GPU|OMP|CUDA)_.*");
    return RE2::FullMatch(name, hostName) && !RE2::FullMatch(name, ofTheTool)
        && !defined.has(token, OTF_ATTR_IsCommunicator);
}

Location locationOfProcess(const std::string& name, Token token, bool isRoot, bool onGpu)
{
    // "CUDA[0:7] 3:1" is stream 7 of device 0, and thread 1 of rank 3.
    static const RE2 ofStream(R"(CUDA\[(\d{1,9}):(\d{1,18})\].*)");
    static const RE2 ofDevice(R"(CUDA\[(\d{1,9})\].*)");
    static const RE2 ofUnknownDevice(R"(CUDA\[\?:(\d{1,18})\].*)");
    Location location{name.empty() ? fmt::format("{} {}", onGpu ? "Stream" : "Thread", token) : name};
    if (RE2::FullMatch(name, ofStream, &location.device, &location.stream))
        return streamLocation(location.device, location.stream);
    if (RE2::FullMatch(name, ofDevice, &location.device) || RE2::FullMatch(name, ofUnknownDevice, &location.stream)
        || onGpu || (!isRoot && name.starts_with("CUDA")))
        location.kind = LocationKind::Stream;
    else if (isRoot)
        location.name = "Master thread";
    return location;
}

void nameCommunicators(Catalogue& catalogue, const Defined& defined)
{
    std::map<std::string_view, int> uses;
    for (const auto& entry : defined.processGroups)
        ++uses[entry.second.name];
    for (const auto& [token, group] : defined.processGroups) {
        CommunicatorName& named = catalogue.communicators[token] = {group.name};
        if (group.name.starts_with("MPI_COMM_SELF"))
            named = {"MPI_COMM_SELF", true};
        else if (group.name.empty() || uses[group.name] > 1)
            named.name = fmt::format("{} {}", group.name.empty() ? "Communicator" : group.name, token);
    }
}

} // namespace

void cataloguePlaces(Catalogue& catalogue, const Defined& defined, Stage& stage)
{
    std::vector<Token> byRank;
    std::set<Token> onGpu;
    std::map<Token, std::string> nodes;
    for (const auto& [token, group] : defined.processGroups) {
        if (byRank.empty() && (group.name == "MPI_COMM_WORLD" || group.name == "__MPI_COMM_WORLD__"))
            byRank = group.members;
        if (defined.has(token, OTF_ATTR_IsCUDAThread) || group.name == "GPU_GROUP") {
            onGpu.insert(group.members.begin(), group.members.end());
        } else if (namesNode(defined, token, group.name)) {
            for (const Token member : group.members)
                nodes.try_emplace(member, group.name);
        }
    }
    const bool hasWorld = !byRank.empty();
    for (const auto& entry : defined.processes)
        byRank.push_back(entry.first);

    struct Rank {
        ProcessId number{};
        std::string name;
        StagedProcessId staged{};
        std::vector<const Place*> streams;
    };
    std::map<Token, Rank> ranks;
    for (const Token process : byRank) {
        if (defined.processes.contains(process))
            ranks.try_emplace(rootOf(defined, process), Rank{static_cast<ProcessId>(ranks.size())});
    }
    // With their numbers, the processes keep their places when the events of some are missing.
    const bool numbered = hasWorld || ranks.size() > 1;
    for (auto& [root, rank] : ranks) {
        const std::uint32_t number = indexOf(rank.number);
        rank.name = numbered ? fmt::format("Rank {}", number) : defined.processes.at(root).name;
        rank.staged = stage.addProcess({numbered ? std::optional(number) : std::nullopt, rank.name, nodes[root]});
    }
    stage.spool().needRanks(std::min<std::size_t>(ranks.size(), rankLimit));

    const auto add = [&](Token token, Token root, const Location& location) {
        Rank& rank = ranks.at(root);
        const Place& place = catalogue.places[token]
            = {token, stage.addTrack(), rank.number, location, rank.name + " · " + location.name};
        stage.place(place.track, {rank.staged, location, token == root ? -1 : std::int64_t{token}});
        if (place.isStream())
            rank.streams.push_back(&place);
    };
    for (const auto& [token, process] : defined.processes) {
        const Token root = rootOf(defined, token);
        const bool stream = onGpu.contains(token) || defined.has(token, OTF_ATTR_IsCUDAThread);
        add(token, root, locationOfProcess(process.name, token, token == root, stream));
    }
    for (auto& [token, place] : catalogue.places) {
        if (const auto& streams = ranks.at(rootOf(defined, token)).streams; streams.size() == 1)
            place.onlyStream = streams.front();
    }
    // The counters of a group are written with the group in the place of a process.
    for (const auto& [token, group] : defined.processGroups) {
        if (!defined.processes.contains(token) && !group.members.empty()
            && defined.processes.contains(group.members.front()))
            add(token, rootOf(defined, group.members.front()), {group.name, LocationKind::Counters});
    }
    nameCommunicators(catalogue, defined);
}

} // namespace warpline::otf
