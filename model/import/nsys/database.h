// Reads an SQLite file of unknown shape: any table or column may be absent, and any page damaged.
#pragma once

#include "model/trace/problems.h"

#include <sqlite3.h>

#include <filesystem>
#include <memory>
#include <set>
#include <stop_token>

namespace warpline::nsys {

class Database;

/// The rows of one query. Damage ends them early, and is counted in the database's problems.
class Rows {
public:
    /// Throws Cancelled.
    bool next();

    /// Empty unless the value is a number.
    std::optional<std::int64_t> number(int column) const
    {
        sqlite3_value* value = sqlite3_column_value(m_statement.get(), column);
        const int type = sqlite3_value_type(value);
        return type == SQLITE_INTEGER || type == SQLITE_FLOAT ? std::optional<std::int64_t>(sqlite3_value_int64(value))
                                                              : std::nullopt;
    }

    /// Zero unless the value is a positive number.
    std::uint64_t amount(int column) const { return std::max<std::int64_t>(number(column).value_or(0), 0); }

    std::optional<double> real(int column) const;

    /// Valid until the next row.
    std::optional<std::string_view> text(int column) const;

private:
    friend Database;

    Database* m_database = nullptr;
    std::string m_table;
    std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> m_statement{nullptr, sqlite3_finalize};
};

/// Row ids, both ends included.
struct RowRange {
    std::int64_t first = 0;
    std::int64_t last = 0;
};

/// One connection, for one thread. It never writes, locks or creates a file beside the database.
class Database {
public:
    /// Throws Error.
    Database(const std::filesystem::path& path, std::stop_token stop);
    Database(const Database&) = delete;
    Database& operator=(const Database&) = delete;

    /// Stored tables only: a view or a virtual table would run the file's own code.
    const std::set<std::string, std::less<>>& tables() const { return m_tables; }
    bool has(std::string_view table) const { return m_tables.contains(table); }

    /// `columns` are separated by blanks. Those that the table lacks read as NULL, and an absent table has no rows.
    Rows select(std::string_view table, std::string_view columns, std::string_view clauses = {});

    /// The text of that query, to build a larger one from. Empty if the table is absent.
    std::string selection(std::string_view table, std::string_view columns);

    /// `table` is for messages.
    Rows query(std::string_view table, const std::string& sql);

    /// Empty if the table has no row ids or they cannot be read.
    std::optional<RowRange> rowIds(std::string_view table);

    ProblemLog problems;

private:
    friend Rows;

    void failed(std::string_view table, int code);

    std::string m_name;
    std::stop_token m_stop;
    std::unique_ptr<sqlite3, decltype(&sqlite3_close_v2)> m_connection{nullptr, sqlite3_close_v2};
    std::set<std::string, std::less<>> m_tables;
};

} // namespace warpline::nsys
