// Tells journals that a copy has cut short or left out from those that a killed process left. docs/journals.md has the
// rules.
#pragma once

#include "collector/archive/recording.h"

namespace warpline::archive {

std::vector<std::filesystem::path> threadJournalsIn(const std::filesystem::path& process);

/// `lastKind` is that of the journal's last record.
bool isCut(const JournalFile& journal, const journal::ProcessStart& process, journal::Kind lastKind);

/// Once its definitions have been read.
bool areDefinitionsCut(const RecordedProcess& process);

/// Once each of its files has been read into a thread.
bool lacksThreadJournals(const RecordedProcess& process);

} // namespace warpline::archive
