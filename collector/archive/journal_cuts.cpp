#include "collector/archive/journal_cuts.h"

namespace warpline::archive {

std::vector<std::filesystem::path> threadJournalsIn(const std::filesystem::path& process)
{
    std::vector<std::filesystem::path> paths;
    for (const auto& entry : std::filesystem::directory_iterator(process)) {
        if (entry.path().extension() == journal::extension && entry.path().stem() != "0")
            paths.push_back(entry.path());
    }
    return paths;
}

bool isCut(const JournalFile& journal, const journal::ProcessStart& process, journal::Kind lastKind)
{
    using enum JournalFile::End;
    const JournalFile::End end = journal.end();
    if (end == Marked || end == Broken)
        return end == Broken;
    if (process.journals != 0)
        return end != Unbegun; // The count tells whether that one was begun.

    // A writer that does not count its journals fills them to the last byte, and trims that of a thread that ends.
    const bool wasKilled = process.ending == journal::Ending::None;
    return lastKind != journal::ThreadEnd::kind && process.stopTime == 0 && (end == Bare || !wasKilled);
}

bool areDefinitionsCut(const RecordedProcess& process)
{
    if (process.start.head.tag != 0)
        return isCut(process.definitions, process.start, 0);
    // A process can die before its first record, but no thread begins a journal before that.
    using enum JournalFile::End;
    const JournalFile::End end = process.definitions.end();
    return (end != Unbegun && end != Marked) || !threadJournalsIn(process.folder).empty();
}

bool lacksThreadJournals(const RecordedProcess& process)
{
    const auto isBegun = [](const RecordedThread& thread) { return thread.journal.end() != JournalFile::End::Unbegun; };
    return 1 + std::ranges::count_if(process.threads, isBegun) < process.start.journals;
}

} // namespace warpline::archive
