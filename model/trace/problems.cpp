#include "model/trace/problems.h"

#include "model/trace/ids.h"
#include "model/trace/names.h"

#include <algorithm>
#include <array>

namespace warpline {
namespace {

struct ProblemText {
    std::string_view name;
    std::string_view description;
};

constexpr std::array<ProblemText, indexOf(ProblemKind::ClockSkew) + 1> problemTexts{{
    {"missing-event-file", "An event file is missing or cannot be read. Its location is empty."},
    {"cut-event-file", "An event file ends early. The events before the cut are shown."},
    {"damaged-events", "Part of an event file cannot be decoded. The rest of that chunk is left out."},
    {"damaged-definitions", "A definition or marker file is cut or damaged. What could be read is used."},
    {"missing-local-definitions",
     "A location lacks the definition file that others have. Its names and clock may be wrong."},
    {"duplicate-definition", "Something is defined twice, in different ways. The later definition is used."},
    {"missing-clock", "The trace does not say how fast its clock runs. One tick is taken as one nanosecond."},
    {"undefined-reference", "An event names something that the trace does not define."},
    {"unknown-record", "A record is of a kind that this version does not know. It is skipped."},
    {"time-runs-backward", "An event is earlier than the one before it. It is moved to that one's time."},
    {"stray-leave", "A function is left that was not entered. The leave is skipped."},
    {"skipped-leave", "A function is left while calls inside it are open. They end with it."},
    {"unfinished-call", "A call never ends. It lasts to the end of the trace, or of its file if that is cut."},
    {"unfinished-operation", "A collective, copy or file operation has only its start or only its end."},
    {"unmatched-send", "A message is sent but never received. It is counted, but has no line."},
    {"unmatched-receive", "A message is received but was never sent. It is left out."},
    {"unfinished-request", "A receive is posted but never completes, or a request completes that was not posted."},
    {"backward-message", "A message arrives before it is sent, so the clocks disagree. It is kept."},
    {"unlinked-launch", "Launch calls and kernels do not pair up. Those in doubt have no link."},
    {"invalid-text", "A name is not valid UTF-8. The bad bytes are replaced."},
    {"not-recorded", "A part of the run could not be recorded, and is absent."},
    {"dropped-records", "Records were lost during the run. Figures that count them are too low."},
    {"throttled-function", "A tiny function was called so often that its later calls were not recorded."},
    {"recording-stopped", "The recording stopped before the program did."},
    {"interrupted-process", "A process was killed, crashed or aborted. Its open calls last until it was last seen."},
    {"damaged-journal", "A journal of the recording is cut or damaged. The records before the fault are used."},
    {"repaired-syntax", "The file is not quite valid JSON. It is read as it was evidently meant."},
    {"invalid-event", "An event lacks something that it needs, or cannot be understood. It is skipped."},
    {"untimed-event", "An event has no valid time or length. It is left out of the timeline and of all sums."},
    {"overlapping-call", "Two calls of a thread overlap without nesting. One lies on an extra lane, at full length."},
    {"duplicate-rank", "Several processes claim one rank. The later ones are numbered after all others."},
    {"clock-skew", "A collective ends on one rank before it starts on another, so their clocks disagree."},
}};

} // namespace

std::string_view problemName(ProblemKind kind)
{
    return problemTexts[indexOf(kind)].name;
}

std::optional<ProblemKind> problemNamed(std::string_view name)
{
    const auto* const found = std::ranges::find(problemTexts, name, &ProblemText::name);
    return found == problemTexts.end() ? std::nullopt : std::optional(ProblemKind(found - problemTexts.begin()));
}

std::string_view problemDescription(ProblemKind kind)
{
    return problemTexts[indexOf(kind)].description;
}

void ProblemLog::merge(const ProblemLog& later)
{
    for (const auto& entry : later.m_problems) {
        const auto example = [&] { return entry.second.example; };
        add(entry.first, example, entry.second.count);
    }
}

std::vector<Problem> ProblemLog::list() const
{
    std::vector<Problem> problems;
    for (const auto& [kind, problem] : m_problems)
        problems.push_back({kind, problem.count, validText(problem.example)});
    return problems;
}

} // namespace warpline
