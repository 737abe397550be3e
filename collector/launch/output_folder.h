// The folder that a recording goes to, shared by the ranks of a job through the file system alone.
//
// Each rank holds a shared lock on the journals' marker. A lock ends with its holder, however that dies, so whoever
// can take it exclusively is the last.
#pragma once

#include "collector/launch/job.h"
#include "collector/launch/settings.h"
#include "model/trace/file.h"

#include <optional>

namespace warpline::launch {

class OutputFolder {
public:
    /// Creates the journals' folder, or joins the one that another rank of `job` has created. Throws Error.
    OutputFolder(const Settings& settings, const std::string& programName, Job job);

    const std::filesystem::path& path() const { return m_path; } ///< As the user would type it.
    const std::filesystem::path& journals() const { return m_journals; } ///< Absolute.
    const Job& job() const { return m_job; }

    /// Says that this rank's program has ended. True for the one rank that is to convert.
    bool leave();

    /// The rank that converts says when it is done, and the others can wait a few seconds for that.
    void announceClosed() const;
    void awaitClosed() const;

    /// Removes the journals, and the folder too if it was made for them and holds nothing else.
    void removeJournals();

private:
    void chooseNumbered(const std::string& programName);
    bool awaitsThisRank(const std::filesystem::path& folder) const;
    void create(bool force, const std::filesystem::path& firstCreated);
    void join();

    Job m_job;
    std::filesystem::path m_path;
    std::filesystem::path m_journals;
    std::optional<File> m_marker;
};

} // namespace warpline::launch
