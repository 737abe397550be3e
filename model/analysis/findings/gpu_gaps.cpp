// Why a GPU stood idle between two pieces of work, read from what the launching thread did meanwhile.
#include "model/analysis/findings/gpu_ledger.h"

namespace warpline::gpu {
namespace {

using namespace std::chrono_literals;

/// What a device may take to start work that has been launched. Beyond it, the work waits for something else.
constexpr Nanoseconds startLatency = 30us;
/// Work and gaps below this are of the size of a launch with a framework's own overhead.
constexpr Nanoseconds launchScale = 100us;
/// A wait may seem to end this long before the work that it waits for, since the two clocks differ.
constexpr Nanoseconds clockSlack = 5us;

bool isHostCopy(Activity activity)
{
    return activity >= Activity::PageableCopy && activity <= Activity::TinyCopy;
}

Nanoseconds waitingIn(const WaitStates& waits, LocationId thread, TimeRange range)
{
    Nanoseconds total{};
    const auto near = waits.near(thread, range);
    for (std::size_t i = near.first; i < near.second; ++i)
        total += sharedPart(waits.at(thread, i).range, range).length();
    return std::min(total, range.length());
}

class Gap {
public:
    Gap(const Context& context, const Neighbour& before, const Neighbour& after, Ledger& ledger)
        : m_context(context)
        , m_before(before)
        , m_after(after)
        , m_ledger(ledger)
        , m_whole{rangeOf(before.operation).to, after.operation.start}
        , m_inside(sharedPart(m_whole, context.window))
    {
    }

    void charge(LocationId thread, HostReader& host)
    {
        if (m_inside.length() == 0ns)
            return;
        TimeRange rest = m_inside;
        if (m_before.activity == Activity::Migration || m_after.activity == Activity::Migration) {
            const Nanoseconds faulting = std::min(rest.length(), 2 * launchScale);
            m_ledger[Activity::Migration].idle += faulting;
            rest.from += faulting;
            m_needsResults = true;
        }
        const Lane& lane = host.lane(thread);
        const std::optional<CallId>& launch = m_after.operation.launch;
        const bool graph = launch && m_context.role(lane.functionAfter(launch->record)) == HostRole::GraphLaunch;
        const Nanoseconds launched = launch ? launchEnd(lane, launch->record) : m_whole.to;
        if (launched <= m_whole.from) {
            // The work was queued, so this is the device's own pause between two operations.
            if (const Activity cause = causeOfPause();
                !graph && m_whole.length() < startLatency && cause != Activity::Host)
                book(cause, rest.length());
            return;
        }
        rest = sharedPart(rest, {m_whole.from, launched + startLatency});
        host.stretches(thread, rest, [&](const HostStretch& stretch) {
            m_needsResults |= m_context.role(stretch.function) == HostRole::Mpi;
        });
        m_needsResults |= m_before.operation.direction == Direction::DtoH;
        m_needsResults |= m_after.operation.direction == Direction::DtoH;
        if (!m_needsResults) {
            const TimeRange onset{std::max(m_whole.from - clockSlack, 0ns), m_whole.from + 1ns};
            host.stretches(thread, onset, [&](const HostStretch& stretch) { noteLead(stretch, lane); });
            // What lies before the window has had its share.
            m_lead = std::max(m_lead - (m_inside.from - m_whole.from), 0ns);
        }
        host.stretches(thread, rest, [&](const HostStretch& stretch) { chargeStretch(stretch); });
    }

private:
    static Nanoseconds launchEnd(const Lane& lane, std::uint64_t record)
    {
        return Nanoseconds(lane.times[lane.closing(record)]);
    }

    /// The cause of the time that no wait of the host explains.
    Activity causeOfPause() const
    {
        if (m_whole.length() >= launchScale)
            return Activity::Host;
        if (m_before.activity == Activity::TinyCopy || m_after.activity == Activity::TinyCopy)
            return Activity::TinyCopy;
        const bool small = m_before.operation.duration < launchScale && !isHostCopy(m_after.activity);
        return small ? Activity::Launch : Activity::Host;
    }

    /// What is to blame for a stretch in which the host waits for the device, if that can be mended.
    std::optional<Activity> causeOfStall(HostRole role, bool first) const
    {
        const bool afterCopy = isHostCopy(m_before.activity);
        if (role == HostRole::Sync)
            return afterCopy ? m_before.activity : m_needsResults ? std::optional<Activity>() : Activity::Sync;
        if (isHostCopy(m_after.activity) && !(first && afterCopy))
            return m_after.activity;
        return afterCopy ? std::optional(m_before.activity) : std::nullopt;
    }

    /// For a stretch at the time when the device ran out of work.
    void noteLead(const HostStretch& stretch, const Lane& lane)
    {
        const HostRole role = m_context.role(stretch.function);
        if (role != HostRole::Sync && role != HostRole::BlockingCopy)
            return;
        if (const auto cause = causeOfStall(role, true)) {
            const Nanoseconds waited = m_whole.from - Nanoseconds(lane.times[stretch.endRecord - 1]);
            // So long a call has waited for a kernel, and packing the copies would not shorten that.
            if (cause == Activity::TinyCopy && waited > launchScale)
                return;
            m_lead = std::max(m_lead, waited);
            m_leadCause = *cause;
            m_ledger[*cause].functions.add(stretch, 0ns);
        }
    }

    void chargeStretch(const HostStretch& stretch)
    {
        const Nanoseconds length = stretch.range.length();
        const HostRole role = m_context.role(stretch.function);
        if (role == HostRole::Ignored)
            return;
        if (role == HostRole::Mpi) {
            m_ledger.idleInMpi += length;
            book(Activity::Mpi, length - waitingIn(m_context.waits, stretch.lane.location, stretch.range), &stretch);
            return;
        }
        if (role == HostRole::Sync || role == HostRole::BlockingCopy || role == HostRole::AsyncCopy) {
            if (const auto cause = causeOfStall(role, stretch.range.from == m_whole.from)) {
                // A longer call waits for another device, unless it moves pageable memory through a staging buffer.
                const bool stages = role != HostRole::Sync
                    && (cause == Activity::PageableCopy || cause == Activity::BlockingPageableCopy);
                book(*cause, stages ? length : std::min(length, launchScale), &stretch);
                return;
            }
            if (role != HostRole::AsyncCopy)
                return;
        }
        // With neither a launch nor a call, nothing says that this thread was late.
        if (stretch.function == FunctionId::None && !m_after.operation.launch && !m_needsResults)
            return;
        const Nanoseconds hidden = std::min(length, m_lead);
        m_lead -= hidden;
        book(m_leadCause, hidden);
        book(causeOfPause(), length - hidden, &stretch);
    }

    void book(Activity cause, Nanoseconds time, const HostStretch* stretch = nullptr)
    {
        if (time <= 0ns)
            return;
        Account& account = m_ledger[cause];
        account.idle += time;
        if (stretch)
            account.functions.add(*stretch, time);
        // The gap may be far longer than the communication in it, which follows the call's wait for its partner.
        if (cause == Activity::Mpi && stretch)
            account.note({stretch->range.to - time, stretch->range.to}, m_after.operation.call);
        else if (cause > Activity::OtherWork && !std::exchange(m_noted[indexOf(cause)], true))
            account.note(m_inside, m_after.operation.call);
    }

    const Context& m_context;
    const Neighbour& m_before;
    const Neighbour& m_after;
    Ledger& m_ledger;
    const TimeRange m_whole;
    const TimeRange m_inside;
    bool m_needsResults = false; ///< The host visibly uses what the device made, so it had to wait.
    Nanoseconds m_lead{}; ///< How long the host waited before the gap: so much of its work could have been done by now.
    Activity m_leadCause{};
    std::array<bool, activityCount> m_noted{};
};

} // namespace

void chargeGap(const Context& context, const Neighbour& before, const Neighbour& after, LocationId thread,
               HostReader& host, Ledger& ledger)
{
    Gap(context, before, after, ledger).charge(thread, host);
}

} // namespace warpline::gpu
