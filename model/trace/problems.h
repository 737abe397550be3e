// The one table of things that can be wrong with a trace, and the log that counts them.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpline {

enum class ProblemKind : std::uint8_t {
    MissingEventFile,
    CutEventFile,
    DamagedEvents,
    DamagedDefinitions,
    MissingLocalDefinitions,
    DuplicateDefinition,
    MissingClock,
    UndefinedReference,
    UnknownRecord,
    TimeRunsBackward,
    StrayLeave,
    SkippedLeave,
    UnfinishedCall,
    UnfinishedOperation,
    UnmatchedSend,
    UnmatchedReceive,
    UnfinishedRequest,
    BackwardMessage,
    UnlinkedLaunch,
    InvalidText,
    NotRecorded,
    DroppedRecords,
    ThrottledFunction,
    RecordingStopped,
    InterruptedProcess,
    DamagedJournal,
    RepairedSyntax,
    InvalidEvent,
    UntimedEvent,
    OverlappingCall,
    DuplicateRank,
    ClockSkew,
};

/// The stable name that `warpline info` prints, such as "stray-leave".
std::string_view problemName(ProblemKind kind);

/// The reverse of problemName().
std::optional<ProblemKind> problemNamed(std::string_view name);

/// A sentence for the user: what was found and what Warpline did about it.
std::string_view problemDescription(ProblemKind kind);

struct Problem {
    ProblemKind kind{};
    std::uint64_t count = 0;
    std::string example;
};

/// Counts problems and keeps the first example of each kind. Not thread-safe: each task fills its own.
class ProblemLog {
public:
    /// `example` is called only for the first problem of its kind, so a fault on every event stays cheap.
    template <class MakeExample>
    void add(ProblemKind kind, MakeExample&& example, std::uint64_t count = 1)
    {
        if (count == 0)
            return;
        Problem& problem = m_problems[kind];
        if (problem.count == 0)
            problem = {kind, 0, example()};
        problem.count += count;
    }

    void merge(const ProblemLog& later);
    std::vector<Problem> list() const;

private:
    std::map<ProblemKind, Problem> m_problems;
};

} // namespace warpline
