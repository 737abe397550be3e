#include "model/import/nsys/export_file.h"

#include "model/trace/errors.h"
#include "model/trace/file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

namespace warpline::nsys {
namespace {

constexpr std::int64_t nvtxThreadName = 39;
constexpr std::int64_t nvtxDomainName = 75;

/// SQLite's header gives the page size and the number of pages, both big-endian.
bool isCutDatabase(const std::filesystem::path& path)
{
    const File file(path, O_RDONLY);
    std::array<std::uint8_t, 32> header{};
    file.read(0, header);
    const std::uint64_t pageBytes = header[16] << 8 | header[17] << 16;
    std::uint64_t pages = 0;
    for (const std::uint8_t byte : std::span(header).last(4))
        pages = pages << 8 | byte;
    return file.size() < std::max<std::uint64_t>(pages * pageBytes, 512);
}

std::optional<std::uint32_t> validRank(std::optional<std::int64_t> rank)
{
    return rank && *rank >= 0 && *rank < rankLimit ? std::optional<std::uint32_t>(*rank) : std::nullopt;
}

/// Lowers `best` to the place in this list of a variable that `environment` sets.
void findLauncherRank(std::string_view environment, std::size_t& best, std::optional<std::uint32_t>& rank)
{
    // An inner launcher comes before an outer one, whose variables its processes inherit.
    constexpr std::array<std::string_view, 8> names{
        "RANK",      "OMPI_COMM_WORLD_RANK", "MV2_COMM_WORLD_RANK", "PMI_RANK",
        "PMIX_RANK", "PALS_RANKID",          "FLUX_TASK_RANK",      "SLURM_PROCID"};
    static const RE2 setting(R"re((?:^|;)(\w+)="?(\d+)\b)re", RE2::Latin1);
    re2::StringPiece rest(environment.data(), environment.size());
    std::string name;
    for (std::string digits; RE2::FindAndConsume(&rest, setting, &name, &digits);) {
        const std::size_t place = std::ranges::find(names, name) - names.begin();
        if (place < std::min(best, names.size()) && digits.size() < 8) {
            best = place;
            rank = validRank(std::stoi(digits));
        }
    }
}

void readSession(ExportFile& file, Database& database, Stage& stage)
{
    if (Rows rows = database.select("TARGET_INFO_SESSION_START_TIME", "utcEpochNs"); rows.next() && rows.amount(0) > 0)
        file.sessionStart = std::min(*rows.number(0), stagedTimeLimit);

    std::string creator = "NVIDIA Nsight Systems";
    std::size_t best = SIZE_MAX;
    for (const char* table : {"META_DATA_EXPORT", "EXPORT_META_DATA", "META_DATA_CAPTURE", "TARGET_INFO_SYSTEM_ENV"}) {
        for (Rows rows = database.select(table, "name value"); rows.next();) {
            const std::string_view name = rows.text(0).value_or("");
            const std::string_view value = rows.text(1).value_or("");
            if (name == "EXPORT_PRODUCT_VERSION")
                creator = fmt::format("NVIDIA Nsight Systems {:.40}", value);
            else if (name == "Hostname")
                file.host = value;
            else if (name == "DeviceEnvironment" || name.ends_with("ENVIRONMENT_VARIABLE"))
                findLauncherRank(value, best, file.launcherRank);
        }
    }
    stage.setCreator(creator);
}

void readRanks(ExportFile& file, Database& database)
{
    file.hasMpi = std::ranges::any_of(mpiTables, [&](std::string_view table) { return database.has(table); });
    for (Rows rows = database.select("MPI_RANKS", "globalTid rank"); rows.next();) {
        if (const auto rank = validRank(rows.number(1)))
            file.ranks.try_emplace(processOf(rows.number(0).value_or(0)), *rank);
    }
    for (Rows rows = database.select("MPI_COMMUNICATORS",
                                     "rank timestamp commHandle parentHandle localRank size groupRoot groupRootUid");
         rows.next();) {
        if (const auto rank = validRank(rows.number(0))) {
            file.communicators.push_back({*rank, rows.number(1).value_or(0), std::uint64_t(rows.number(2).value_or(0)),
                                          std::uint64_t(rows.number(3).value_or(0)), rows.number(4), rows.number(5),
                                          rows.number(6), rows.number(7)});
        }
    }
}

/// Nsight names the thread that starts MPI after its rank. Older versions say it nowhere else.
void nameThread(ExportFile& file, GlobalId thread, const std::string& name)
{
    static const RE2 rankName(R"(MPI Rank (\d{1,6}))", RE2::Latin1);
    if (std::uint32_t rank = 0; RE2::FullMatch(name, rankName, &rank)) {
        file.ranks.try_emplace(processOf(thread), rank);
        file.threadNames.erase(thread);
    } else {
        file.threadNames[thread] = name;
    }
}

} // namespace

bool isExport(const Database& database)
{
    return std::ranges::any_of(database.tables(),
                               [](std::string_view name) {
                                   return name == "StringIds" || name == "NVTX_EVENTS" || name == "MPI_RANKS"
                                       || name == "TARGET_INFO_SESSION_START_TIME"
                                       || name == "CUPTI_ACTIVITY_KIND_KERNEL";
                               })
        && !database.has("StringTable"); // That is nvprof's, whose other tables have the same names.
}

ExportFile::ExportFile(std::filesystem::path database, std::filesystem::path original, Stage& stage)
    : path(std::move(database))
    , shownPath(std::move(original))
{
    Database tables(path, stage.stop());
    const bool cut = isCutDatabase(path);
    if (!isExport(tables)) {
        const char* cause = "this SQLite database is no export of Nsight Systems. Make one with";
        if (cut || !tables.problems.list().empty())
            cause = "this SQLite database is cut or damaged. Copy it again, or export it again with";
        else if (tables.has("StringTable"))
            cause = "this is a profile of nvprof, which Warpline does not read. Record with `nsys profile`, then run";
        throw Error(fmt::format("{}: {} `nsys export --type sqlite REPORT.nsys-rep`", shownPath.string(), cause));
    }
    if (cut)
        tables.problems.add(ProblemKind::CutEventFile, [&] { return name(); });

    readSession(*this, tables, stage);
    readRanks(*this, tables);
    if (Rows rows = tables.select("CUPTI_ACTIVITY_KIND_RUNTIME", "globalTid"); rows.next())
        firstProcess = processOf(rows.number(0).value_or(0));
    for (Rows rows = tables.select("PROCESSES", "globalPid name"); rows.next();)
        processNames[processOf(rows.number(0).value_or(0))] = rows.text(1).value_or("");
    for (Rows rows = tables.select("TARGET_INFO_NVTX_CUDA_STREAM", "processId streamId name"); rows.next();)
        streamNames[{rows.amount(0), rows.amount(1)}] = rows.text(2).value_or("");
    stage.addProblems(tables.problems);
}

void ExportFile::loadNames(Database& database)
{
    for (Rows rows = database.select("StringIds", "id value"); rows.next();)
        strings.try_emplace(rows.number(0).value_or(-1), rows.text(1).value_or(""));
    const auto stored = [&](std::optional<std::int64_t> id) {
        const auto found = id ? strings.find(*id) : strings.end();
        return found == strings.end() ? std::string() : found->second;
    };

    for (Rows rows = database.select("ThreadNames", "globalTid nameId"); rows.next();)
        nameThread(*this, rows.number(0).value_or(0), stored(rows.number(1)));
    for (Rows rows = database.select("NVTX_EVENTS", "eventType globalTid domainId text textId",
                                     fmt::format("WHERE eventType IN ({}, {})", nvtxThreadName, nvtxDomainName));
         rows.next();) {
        const GlobalId thread = rows.number(1).value_or(firstProcess);
        const std::string text = rows.text(3) ? std::string(*rows.text(3)) : stored(rows.number(4));
        if (rows.number(0) == nvtxThreadName)
            nameThread(*this, thread, text);
        else
            domains[{processOf(thread), rows.number(2).value_or(0)}] = text;
    }
}

} // namespace warpline::nsys
