// Charges each moment in which a GPU does not compute to at most one cause. docs/gpu-findings.md has the rules.
#pragma once

#include "model/analysis/device_work.h"
#include "model/analysis/host_stretches.h"
#include "model/analysis/waits.h"

#include <array>

namespace warpline::gpu {

/// What a device is doing. Where several run at once, the time goes to the first. From Mpi on, it is idle.
enum class Activity : std::uint8_t {
    Migration,
    Compute,
    NcclWait, ///< The findings on wait states charge this.
    Nccl,
    PageableCopy,
    BlockingPageableCopy,
    BlockingCopy,
    TinyCopy,
    OtherWork,
    Mpi,
    Sync,
    Launch,
    Host,
};

inline constexpr std::size_t activityCount = indexOf(Activity::Host) + 1;

/// What a host function does, as far as a GPU is concerned.
enum class HostRole : std::uint8_t { Work, Mpi, Sync, BlockingCopy, AsyncCopy, GraphLaunch, Ignored };

HostRole hostRoleOf(const Function& function);

/// The name for a sentence: without the version of a runtime's call, or the numbers that PyTorch gives each range.
std::string spokenName(const Function& function);

/// What the ledgers of all devices need.
struct Context {
    Context(const Trace& opened, TimeRange range, const std::stop_token& stop);

    HostRole role(FunctionId id) const { return id == FunctionId::None ? HostRole::Work : hostRoles[indexOf(id)]; }

    const Trace& trace;
    TimeRange window;
    std::vector<WorkRole> workRoles;
    std::vector<HostRole> hostRoles;
    WaitStates waits;
};

struct Account {
    Nanoseconds running{}; ///< While such work ran, and none of an earlier Activity.
    Nanoseconds idle{}; ///< While the device stood idle for it.
    std::uint64_t count = 0; ///< Of operations, or else of gaps.
    std::uint64_t bytes = 0;
    Nanoseconds duration{}; ///< Of those operations, whole.
    StretchTotals functions; ///< On the host.

    /// The longest operation or gap.
    TimeRange example;
    std::optional<CallId> exampleCall;

    void note(TimeRange range, std::optional<CallId> call)
    {
        ++count;
        if (range.length() > example.length()) {
            example = range;
            exampleCall = call;
        }
    }
};

struct Ledger {
    Account& operator[](Activity activity) { return accounts[indexOf(activity)]; }
    const Account& operator[](Activity activity) const { return accounts[indexOf(activity)]; }

    ProcessId rank{};
    TimeRange window;
    std::array<Account, activityCount> accounts;
    Nanoseconds hiddenMpi{}; ///< The time in MPI in which the device was not idle.
    Nanoseconds hiddenNccl{};
    Nanoseconds idleInMpi{}; ///< With the wait states, which no account holds.
    std::uint64_t repeatedBytes = 0; ///< Of migrations: those that had gone the same way before.
    Account pinnedCopies; ///< Large ones, whose speed pageable copies could have.
};

Ledger keepLedger(const Context& context, const WorkingDevice& device, const QueryProgress& progress);

/// Work on one side of a gap.
struct Neighbour {
    Operation operation;
    Activity activity{};
};

/// Charges the time from the end of `before` to the start of `after`, in which the device does nothing.
void chargeGap(const Context& context, const Neighbour& before, const Neighbour& after, LocationId thread,
               HostReader& host, Ledger& ledger);

} // namespace warpline::gpu
