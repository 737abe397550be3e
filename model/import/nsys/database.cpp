#include "model/import/nsys/database.h"

#include "model/trace/errors.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <sstream>

namespace warpline::nsys {
namespace {

/// `immutable` is what keeps SQLite from making lock and journal files.
std::string immutableUri(const std::filesystem::path& path)
{
    std::string uri = "file://";
    const std::string absolute = std::filesystem::absolute(path).string();
    for (const unsigned char byte : absolute)
        uri += byte == '/' || std::isalnum(byte) ? std::string(1, char(byte)) : fmt::format("%{:02X}", byte);
    return uri + "?immutable=1";
}

bool isPlainName(std::string_view name)
{
    return std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) || c == '_'; });
}

} // namespace

bool Rows::next()
{
    if (!m_statement)
        return false;
    const int code = sqlite3_step(m_statement.get());
    if (code == SQLITE_ROW)
        return true;
    m_statement.reset();
    if (code != SQLITE_DONE)
        m_database->failed(m_table, code);
    return false;
}

std::optional<double> Rows::real(int column) const
{
    return number(column) ? std::optional(sqlite3_column_double(m_statement.get(), column)) : std::nullopt;
}

std::optional<std::string_view> Rows::text(int column) const
{
    const auto* bytes = reinterpret_cast<const char*>(sqlite3_column_text(m_statement.get(), column));
    if (!bytes)
        return std::nullopt;
    return std::string_view(bytes, sqlite3_column_bytes(m_statement.get(), column));
}

Database::Database(const std::filesystem::path& path, std::stop_token stop)
    : m_name(path.filename().string())
    , m_stop(std::move(stop))
{
    sqlite3* connection = nullptr;
    const int code = sqlite3_open_v2(immutableUri(path).c_str(), &connection,
                                     SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
    m_connection.reset(connection);
    if (code != SQLITE_OK)
        throw Error(fmt::format("{}: cannot be opened: {}", path.string(), sqlite3_errstr(code)));
    for (const int feature :
         {SQLITE_DBCONFIG_ENABLE_VIEW, SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_TRUSTED_SCHEMA})
        sqlite3_db_config(connection, feature, 0, nullptr);
    // Nothing can be written. This only makes SQLite read what is left of a file that was cut.
    sqlite3_db_config(connection, SQLITE_DBCONFIG_WRITABLE_SCHEMA, 1, nullptr);
    sqlite3_exec(connection, "PRAGMA cell_size_check = ON", nullptr, nullptr, nullptr);
    sqlite3_progress_handler(
        connection, 100'000, [](void* token) { return int{static_cast<std::stop_token*>(token)->stop_requested()}; },
        &m_stop);

    for (Rows rows = query("the list of tables",
                           "SELECT name FROM sqlite_master WHERE type = 'table' AND sql LIKE 'CREATE TABLE%'");
         rows.next();) {
        if (const auto name = rows.text(0); name && isPlainName(*name))
            m_tables.emplace(*name);
    }
}

std::string Database::selection(std::string_view table, std::string_view columns)
{
    if (!has(table))
        return {};
    // This leaves out generated columns, which are code as well.
    std::set<std::string> stored;
    for (Rows rows = query(table, fmt::format("PRAGMA table_info([{}])", table)); rows.next();)
        stored.emplace(rows.text(1).value_or(""));
    std::vector<std::string> terms;
    std::istringstream names{std::string(columns)};
    for (std::string name; names >> name;)
        terms.push_back(fmt::format(fmt::runtime(stored.contains(name) ? "[{}]" : "NULL AS [{}]"), name));
    return fmt::format("SELECT {} FROM [{}]", fmt::join(terms, ", "), table);
}

Rows Database::select(std::string_view table, std::string_view columns, std::string_view clauses)
{
    return has(table) ? query(table, fmt::format("{} {}", selection(table, columns), clauses)) : Rows{};
}

Rows Database::query(std::string_view table, const std::string& sql)
{
    throwIfStopped(m_stop);
    sqlite3_stmt* statement = nullptr;
    const int code = sqlite3_prepare_v2(m_connection.get(), sql.c_str(), -1, &statement, nullptr);
    Rows rows;
    rows.m_database = this;
    rows.m_table = table;
    rows.m_statement.reset(statement);
    if (code != SQLITE_OK)
        failed(table, code);
    return rows;
}

std::optional<RowRange> Database::rowIds(std::string_view table)
{
    // A fault here is no loss: whoever then reads the table in one piece meets it again, if it is damage.
    const ProblemLog before = problems;
    Rows rows = query(table, fmt::format("SELECT (SELECT min(_rowid_) FROM [{0}]), max(_rowid_) FROM [{0}]", table));
    const bool found = rows.next();
    problems = before;
    if (!found)
        return std::nullopt;
    return RowRange{rows.number(0).value_or(0), rows.number(1).value_or(0)};
}

void Database::failed(std::string_view table, int code)
{
    throwIfStopped(m_stop);
    if (code == SQLITE_FULL || code == SQLITE_CANTOPEN || code == SQLITE_NOMEM || code == SQLITE_IOERR) {
        throw Error(fmt::format("{}: cannot read {}: {}. Check the file's disk, and that TMPDIR has room for sorting",
                                m_name, table, sqlite3_errstr(code)));
    }
    problems.add(ProblemKind::DamagedEvents, [&] { return fmt::format("{}: {}", m_name, table); });
}

} // namespace warpline::nsys
