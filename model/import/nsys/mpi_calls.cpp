#include "model/import/nsys/mpi_calls.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace warpline::nsys {
namespace {

/// In the order of `mpiTables`.
enum class MpiTable : std::uint8_t { Messages, Collectives, Requests, Other };

struct MpiRow {
    MpiTable table;
    std::optional<std::int64_t> communicator, tag, peer, request;
    std::uint64_t bytes, receivedBytes;
    bool instant;
};

/// What a function's name tells.
struct MpiMeaning {
    bool sends, receives, immediate, persistent, starts, completes;
    StringId operation;
};

MpiMeaning mpiMeaningOf(std::string name, Stage& stage)
{
    std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
    name.erase(0, name.find('_') + 1);
    const auto strip = [&](std::string_view suffix) {
        const bool found = name.ends_with(suffix);
        name.resize(name.size() - (found ? suffix.size() : 0));
        return found;
    };
    strip("_c");
    const bool persistent = strip("_init");
    const bool immediate = name.starts_with('i');
    return {name.find("send") != name.npos,
            name.find("recv") != name.npos,
            immediate,
            persistent,
            name.starts_with("start"),
            name.starts_with("wait") || name.starts_with("test"),
            stage.string(name.substr(immediate ? 1 : 0))};
}

/// Follows the requests and communicators of one process.
class MpiProcess {
public:
    MpiProcess(TableReader& reader, const Communicators& communicators, std::optional<std::uint32_t> rank,
               bool onlyOneHandle)
        : m_reader(reader)
        , m_communicators(communicators)
        , m_rank(rank)
        , m_takesAllForWorld(onlyOneHandle && !(rank && communicators.knowsWorldOf(*rank)))
    {
    }

    void translate(MpiCall& call, const MpiMeaning& meaning, std::span<const MpiRow> rows)
    {
        call.rank = m_rank;
        for (const MpiRow& row : rows) {
            if (row.table == MpiTable::Requests && row.request) {
                advance(call, meaning, *row.request);
            } else if (row.table == MpiTable::Collectives) {
                begin(call, meaning, row, collective(call, meaning, row));
            } else if (row.table == MpiTable::Messages) {
                // MPI_Sendrecv has a row of no length for its send, then one for its receive. Where both have the same
                // peer, tag and size, there is only the second.
                const bool both = meaning.sends && meaning.receives;
                if (meaning.sends && (!both || &row == &rows.front()))
                    message(call, meaning, row, MpiStep::Send);
                if (meaning.receives && (!both || (&row == &rows.back() && (rows.size() > 1 || !row.instant))))
                    message(call, meaning, row, MpiStep::Receive);
            }
        }
    }

private:
    const MpiCommunicator* communicatorOf(const MpiCall& call, const MpiRow& row) const
    {
        if (!row.communicator)
            return &m_communicators.world();
        const auto* found = m_rank ? m_communicators.find(*m_rank, *row.communicator, call.span.start) : nullptr;
        return !found && m_takesAllForWorld ? &m_communicators.world() : found;
    }

    MpiStep collective(const MpiCall& call, const MpiMeaning& meaning, const MpiRow& row)
    {
        // MPI_COMM_SELF is never recorded. Whatever this is, it must not pair up with another rank's.
        const MpiCommunicator* group = communicatorOf(call, row);
        return {.kind = MpiStep::Collective,
                .part
                = {meaning.operation, group ? group->id : m_reader.stage.communicator("Self or unknown", true),
                   group && row.peer ? group->worldRank(*row.peer) : ProcessId::None, row.bytes, row.receivedBytes}};
    }

    void message(MpiCall& call, const MpiMeaning& meaning, const MpiRow& row, MpiStep::Kind kind)
    {
        // A negative rank is MPI_ANY_SOURCE or MPI_PROC_NULL. A blocking receive would have learnt its source.
        const bool negative = row.peer.value_or(-1) < 0;
        if (negative && (kind == MpiStep::Send || !(meaning.immediate || meaning.persistent)))
            return;
        const MpiCommunicator* group = communicatorOf(call, row);
        const ProcessId peer = group && !negative ? group->worldRank(*row.peer) : ProcessId::None;
        if (!m_rank || !group || (peer == ProcessId::None && !negative)) {
            return m_reader.problem(ProblemKind::NotRecorded,
                                    "the partner of a message is unknown. Open the files of all ranks together");
        }
        const std::int64_t tag = row.tag.value_or(kind == MpiStep::Send ? 0 : -1);
        begin(call, meaning, row,
              {kind,
               {EndKind::Blocking, peer, group->id, tag < 0 ? anyTag : static_cast<std::uint32_t>(tag), row.bytes}});
    }

    void begin(MpiCall& call, const MpiMeaning& meaning, const MpiRow& row, MpiStep step)
    {
        if (meaning.persistent) {
            m_persistent[row.request.value_or(0)] = step;
        } else if (meaning.immediate && row.request) {
            m_persistent.erase(*row.request);
            post(call, *row.request, step);
        } else {
            step.end.request = ++m_serial;
            call.steps.push_back(step);
        }
    }

    void post(MpiCall& call, std::int64_t handle, MpiStep step)
    {
        step.end.kind = EndKind::Posted;
        step.end.request = ++m_serial;
        // All sends that finish at once may share one handle. Any other reuse means that the old request is gone.
        const auto old = m_open.lower_bound(handle);
        if (old != m_open.end() && old->first == handle && call.steps.empty()
            && (step.kind != MpiStep::Send || old->second.kind != MpiStep::Send))
            m_open.erase(handle);
        m_open.emplace(handle, step);
        call.steps.push_back(step);
    }

    void advance(MpiCall& call, const MpiMeaning& meaning, std::int64_t handle)
    {
        if (const auto kept = m_persistent.find(handle); meaning.starts && kept != m_persistent.end())
            post(call, handle, kept->second);
        if (const auto open = m_open.lower_bound(handle);
            meaning.completes && open != m_open.end() && open->first == handle)
            call.steps.emplace_back(m_open.extract(open).mapped()).end.kind = EndKind::Completed;
    }

    TableReader& m_reader;
    const Communicators& m_communicators;
    std::optional<std::uint32_t> m_rank;
    bool m_takesAllForWorld;
    std::uint64_t m_serial = 0;
    std::unordered_map<std::int64_t, MpiStep> m_persistent;
    std::multimap<std::int64_t, MpiStep> m_open;
};

/// One damaged page would fail the sorting of all tables, so each is first cut down to the rows that can be read.
std::string readableMpiRows(Database& database, std::string_view table, std::string_view columns)
{
    std::int64_t count = -1;
    if (Rows all = database.query(table, fmt::format("SELECT count(*) FROM [{}] NOT INDEXED", table)); !all.next()) {
        count = 0;
        for (Rows row = database.select(table, columns); row.next();)
            ++count;
    }
    return fmt::format("{} LIMIT {}", database.selection(table, columns), count);
}

} // namespace

void visitMpiCalls(TableReader& reader, const Communicators& communicators,
                   const std::function<void(const MpiCall&)>& visit)
{
    enum { Thread = 2, Name, Communicator, Tag, Remote, Root, Request, Size, ReceivedSize, Table };
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < mpiTables.size(); ++i) {
        if (reader.database.has(mpiTables[i])) {
            const auto rows = readableMpiRows(
                reader.database, mpiTables[i],
                "start end globalTid textId commHandle tag remoteRank rootRank requestHandle size recvSize");
            parts.push_back(fmt::format("SELECT *, {} FROM ({})", i, rows));
        }
    }
    const auto sql = fmt::format("{}", fmt::join(parts, " UNION ALL "));

    // Where MPI's start was not recorded, a process that uses a single communicator is taken to use the world.
    std::map<GlobalId, std::set<std::int64_t>> handles;
    const auto lacksWorld = [&](const auto& process) { return !communicators.knowsWorldOf(process.second); };
    if (reader.file.ranks.empty() || std::ranges::any_of(reader.file.ranks, lacksWorld)) {
        for (Rows row = reader.database.query(reader.table(), sql); row.next();) {
            if (const auto handle = row.number(Communicator))
                handles[processOf(reader.owner(row, Thread))].insert(*handle);
        }
    }

    std::map<GlobalId, MpiProcess> processes;
    std::unordered_map<std::int64_t, MpiMeaning> meanings;
    MpiCall call;
    std::vector<MpiRow> rows;
    const auto finishCall = [&] {
        const auto [meaning, added] = meanings.try_emplace(call.nameId.value_or(-1));
        if (added)
            meaning->second = mpiMeaningOf(std::string(reader.text(call.nameId)), reader.stage);
        const GlobalId id = processOf(call.thread);
        const auto rank = reader.file.ranks.find(id);
        const auto known = rank == reader.file.ranks.end() ? reader.file.launcherRank : rank->second;
        call.steps.clear();
        processes.try_emplace(id, reader, communicators, known, handles[id].size() <= 1)
            .first->second.translate(call, meaning->second, rows);
        visit(call);
        rows.clear();
    };
    for (Rows row = reader.database.query(reader.table(), sql + " ORDER BY 1, 3, 4, 2"); row.next();) {
        const auto span = reader.span(row);
        if (!span)
            continue;
        const GlobalId thread = reader.owner(row, Thread);
        if (!rows.empty()
            && (span->start != call.span.start || thread != call.thread || row.number(Name) != call.nameId))
            finishCall();
        std::tie(call.thread, call.nameId, call.span) = std::tuple(thread, row.number(Name), *span);
        const auto table = static_cast<MpiTable>(row.amount(Table));
        rows.push_back({table, row.number(Communicator), row.number(Tag),
                        row.number(table == MpiTable::Messages ? Remote : Root), row.number(Request), row.amount(Size),
                        row.amount(ReceivedSize), span->start == span->end});
    }
    if (!rows.empty())
        finishCall();
}

} // namespace warpline::nsys
