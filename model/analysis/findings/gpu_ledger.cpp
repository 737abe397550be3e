#include "model/analysis/findings/gpu_ledger.h"

#include "model/analysis/time_in_mpi.h"
#include "model/trace/fact_names.h"

namespace warpline::gpu {
namespace {

/// Up to this size, a copy's time is nearly all latency.
constexpr std::uint64_t tinyCopyBytes = 32 << 10;
/// From this size on, it is nearly all transfer.
constexpr std::uint64_t largeCopyBytes = 1 << 20;

struct CopyFacts {
    bool pageable = false;
    bool pinned = false;
    bool requested = false; ///< A migration that the program asked for.
    std::optional<std::uint64_t> address;
};

class Bookkeeper {
public:
    Bookkeeper(const Context& context, const WorkingDevice& device)
        : m_context(context)
        , m_index(context.trace.index())
        , m_host(m_index)
        , m_thread(static_cast<LocationId>(m_index.locationsOf(device.rank).first))
        , m_now(context.window.from)
    {
        m_ledger.rank = device.rank;
        m_ledger.window = context.window;
    }

    void add(const Operation& operation)
    {
        const WorkRole role = m_context.workRoles[indexOf(operation.function)];
        if (operation.kind == OperationKind::Other && role != WorkRole::UnifiedMemory)
            return;
        // Work without a launch link is taken to come from the thread that launched last.
        if (operation.launch)
            m_thread = operation.launch->lane.location;
        const TimeRange range = rangeOf(operation);
        const Neighbour work{operation, classify(operation, role)};
        runUntil(range.from);
        if (m_last && rangeOf(m_last->operation).to < range.from)
            chargeGap(m_context, *m_last, work, m_thread, m_host, m_ledger);
        if (!m_last || rangeOf(m_last->operation).to <= range.to)
            m_last = work;
        m_first = m_first.value_or(range.from);

        extend(work.activity, range.to);
        if (work.activity == Activity::Nccl) {
            m_nccl.add(sharedPart(range, m_context.window));
            if (const auto wait = operation.call ? m_context.waits.of(*operation.call) : std::nullopt)
                extend(Activity::NcclWait, wait->range.to);
        }
        if (operation.kind != OperationKind::Other && sharedPart(range, m_context.window).length().count() > 0)
            count(m_ledger[work.activity], operation);
    }

    Ledger finish(const QueryProgress& progress)
    {
        runUntil(m_context.window.to);
        m_ledger.hiddenNccl = m_nccl.length - m_ledger[Activity::Nccl].running - m_ledger[Activity::NcclWait].running;
        if (m_ledger[Activity::Mpi].count > 0) {
            const TimeRange span = sharedPart({*m_first, rangeOf(m_last->operation).to}, m_context.window);
            const Nanoseconds inMpi = timeInMpi(m_index, lanesCallingMpi(m_index, m_ledger.rank), span, progress);
            m_ledger.hiddenMpi = std::max(inMpi - m_ledger.idleInMpi, Nanoseconds{});
        }
        for (auto& migrations : m_migrations) {
            std::ranges::sort(migrations);
            std::uint64_t end = 0;
            for (const auto& [from, to] : migrations) {
                m_ledger.repeatedBytes += std::clamp(end, from, to) - from;
                end = std::max(end, to);
            }
        }
        return std::move(m_ledger);
    }

private:
    void count(Account& account, const Operation& operation) const
    {
        account.note(sharedPart(rangeOf(operation), m_context.window),
                     operation.call ? operation.call : operation.launch);
        account.bytes += operation.bytes.value_or(0);
        account.duration += operation.duration;
    }

    void extend(Activity activity, Nanoseconds end)
    {
        m_until[indexOf(activity)] = std::max(m_until[indexOf(activity)], end);
    }

    void runUntil(Nanoseconds time)
    {
        time = std::min(time, m_context.window.to);
        for (std::size_t i = 0; i < m_until.size() && m_now < time; ++i) {
            const Nanoseconds end = std::clamp(m_until[i], m_now, time);
            m_ledger.accounts[i].running += end - m_now;
            m_now = end;
        }
        m_now = std::max(m_now, time);
    }

    Activity classify(const Operation& operation, WorkRole role)
    {
        if (operation.kind == OperationKind::Kernel)
            return role == WorkRole::Communication ? Activity::Nccl : Activity::Compute;
        if (role == WorkRole::UnifiedMemory)
            return operation.kind == OperationKind::Other ? Activity::Migration : classifyMigration(operation);
        if (operation.direction != Direction::HtoD && operation.direction != Direction::DtoH)
            return Activity::OtherWork;
        if (operation.bytes && *operation.bytes <= tinyCopyBytes)
            return Activity::TinyCopy;
        const CopyFacts known = factsOf(operation);
        if (known.pinned && operation.bytes >= largeCopyBytes)
            count(m_ledger.pinnedCopies, operation);
        if (known.pageable)
            return blocks(operation, false) ? Activity::BlockingPageableCopy : Activity::PageableCopy;
        return blocks(operation, true) ? Activity::BlockingCopy : Activity::OtherWork;
    }

    Activity classifyMigration(const Operation& migration)
    {
        const CopyFacts known = factsOf(migration);
        if (known.requested)
            return Activity::OtherWork;
        if (known.address && migration.bytes && m_context.window.contains(migration.start)) {
            const std::uint64_t end = *known.address + std::min(*migration.bytes, ~*known.address);
            m_migrations[indexOf(migration.direction)].emplace_back(*known.address, end);
        }
        return Activity::Migration;
    }

    /// Whether the call that copies is a blocking one, or else `orInEffect` lasts as long as the copy does.
    bool blocks(const Operation& copy, bool orInEffect)
    {
        const Lane& lane = m_host.lane(m_thread);
        const std::uint64_t after = lane.times.lowerBound(storedTime(copy.start + copy.duration / 2));
        const HostRole meanwhile = after > 0 ? m_context.role(lane.functionAfter(after - 1)) : HostRole::Work;
        if ((copy.launch ? m_context.role(lane.functionAfter(copy.launch->record)) : meanwhile)
            == HostRole::BlockingCopy)
            return true;
        return orInEffect && meanwhile == HostRole::AsyncCopy && after < lane.size()
            && (!copy.launch || copy.launch->record == after - 1) && Nanoseconds(lane.times[after - 1]) <= copy.start
            && Nanoseconds(lane.times[after]) >= rangeOf(copy).to;
    }

    CopyFacts factsOf(const Operation& copy) const
    {
        CopyFacts known;
        if (!copy.call)
            return known;
        const std::vector<std::string>& strings = m_index.definitions().strings;
        const auto table = m_index.read(m_index[copy.location].facts);
        const auto rows = rowsIn(table.column(&FactRow::time), {copy.start, rangeOf(copy).to + Nanoseconds{1}});
        for (std::uint64_t i = rows.first; i < rows.second; ++i) {
            if (table.column(&FactRow::call1)[i] != copy.call->record + 1)
                continue;
            const FactRow fact = table[i];
            if (fact.lane != copy.call->lane.number)
                continue;
            const std::string& name = strings[fact.name];
            if (fact.type != indexOf(ValueType::Text)) {
                if (name == "Address")
                    known.address = fact.value;
            } else if (name == facts::sourceMemory || name == facts::targetMemory) {
                known.pageable |= strings[fact.value] == "pageable";
                known.pinned |= strings[fact.value] == "pinned";
            } else if (name == "Cause") {
                known.requested = strings[fact.value] == "user";
            }
        }
        return known;
    }

    const Context& m_context;
    const Index& m_index;
    HostReader m_host;
    LocationId m_thread;
    Ledger m_ledger;
    Nanoseconds m_now; ///< The running times are summed up to here.
    std::array<Nanoseconds, indexOf(Activity::OtherWork) + 1> m_until{};
    std::optional<Nanoseconds> m_first;
    std::optional<Neighbour> m_last; ///< The work that ends last so far.
    RangeUnion m_nccl;
    std::array<std::vector<std::pair<std::uint64_t, std::uint64_t>>, directionCount> m_migrations; ///< Addresses.
};

} // namespace

Ledger keepLedger(const Context& context, const WorkingDevice& device, const QueryProgress& progress)
{
    Bookkeeper keeper(context, device);
    WorkSequence work(context.trace.index(), device.locations, context.window, progress);
    while (const Operation* operation = work.next())
        keeper.add(*operation);
    return keeper.finish(progress);
}

} // namespace warpline::gpu
