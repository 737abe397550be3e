// An export of Nsight Systems that a test spells out table by table.
#pragma once

#include "model/query/trace.h"
#include "tests/support/scratch.h"

#include <QScopeGuard>
#include <fmt/format.h>
#include <sqlite3.h>

#include <regex>

namespace warpline::test {

/// Writes an export. In a row, `T7.8` is thread 8 of process 7, `P7` is that process, and `<name>` is a string's id.
class NsysExport {
public:
    /// `shape` is the table's name and its columns.
    NsysExport& table(const std::string& shape, std::string rows)
    {
        rows = std::regex_replace(rows, std::regex(R"(\bT(\d+)\.(\d+))"), "P$1+$2");
        rows = std::regex_replace(rows, std::regex(R"(\bP(\d+))"), "(1<<48)+($1<<24)");
        const std::regex name(R"(<([a-zA-Z/][^>]*)>)");
        for (std::sregex_iterator found(rows.begin(), rows.end(), name); found != std::sregex_iterator(); ++found)
            m_sql += fmt::format("INSERT OR IGNORE INTO StringIds(value) VALUES ('{}');", found->str(1));
        rows = std::regex_replace(rows, name, "(SELECT id FROM StringIds WHERE value = '$1')");
        return sql(fmt::format("CREATE TABLE {0}; INSERT INTO {0} {1} {2}", shape,
                               rows.starts_with('(') ? "VALUES" : "", rows));
    }

    NsysExport& kernels(const std::string& rows)
    {
        return table(
            "CUPTI_ACTIVITY_KIND_KERNEL(start, end, globalPid, deviceId, streamId, correlationId, demangledName)",
            rows);
    }

    NsysExport& api(const std::string& rows)
    {
        return table("CUPTI_ACTIVITY_KIND_RUNTIME(start, end, globalTid, correlationId, nameId, eventClass)", rows);
    }

    NsysExport& nvtx(const std::string& rows)
    {
        return table("NVTX_EVENTS(start, end, eventType, globalTid, domainId, text, textId, doubleValue)", rows);
    }

    /// The one process, 7, of a rank whose handle of the world is 1.
    NsysExport& rank(int rank, int size, std::int64_t sessionStart, const std::string& moreCommunicators = {})
    {
        table("MPI_RANKS(globalTid, rank)", fmt::format("(T7.7, {})", rank));
        table("TARGET_INFO_SESSION_START_TIME(utcEpochNs)",
              fmt::format("({})", 1'700'000'000'000'000'000 + sessionStart));
        return table(
            "MPI_COMMUNICATORS(rank, timestamp, commHandle, parentHandle, localRank, size, groupRoot, groupRootUid)",
            fmt::format("({0}, 0, 1, 0, {0}, {1}, NULL, NULL){2}", rank, size, moreCommunicators));
    }

    NsysExport& messages(const std::string& rows)
    {
        return table("MPI_P2P_EVENTS(start, end, globalTid, textId, commHandle, tag, remoteRank, size, requestHandle)",
                     rows);
    }

    NsysExport& waits(const std::string& rows)
    {
        return table("MPI_START_WAIT_EVENTS(start, end, globalTid, textId, requestHandle)", rows);
    }

    NsysExport& sql(const std::string& statements)
    {
        m_sql += statements + ";";
        return *this;
    }

    std::filesystem::path write(const std::filesystem::path& path) const
    {
        sqlite3* database = nullptr;
        sqlite3_open(path.c_str(), &database);
        const auto close = qScopeGuard([&] { sqlite3_close(database); });
        if (sqlite3_exec(database, (m_sql + "COMMIT").c_str(), nullptr, nullptr, nullptr) != SQLITE_OK)
            throw Error(sqlite3_errmsg(database));
        return path;
    }

    Trace open() const
    {
        const ScratchFolder folder;
        return Trace::open(write(folder / "run.sqlite"));
    }

private:
    std::string m_sql
        = "PRAGMA synchronous = OFF; BEGIN; CREATE TABLE StringIds(id INTEGER PRIMARY KEY, value UNIQUE);";
};

} // namespace warpline::test
