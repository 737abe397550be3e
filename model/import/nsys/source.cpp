#include "model/import/nsys/source.h"

#include "model/import/nsys/cuda_calls.h"
#include "model/import/nsys/mpi.h"
#include "model/import/nsys/report_export.h"
#include "model/trace/errors.h"
#include "model/trace/file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>
#include <tbb/task_arena.h>

#include <algorithm>

namespace warpline::nsys {
namespace {

using ReadTable = std::function<void(TableReader&)>;

struct TableKind {
    std::string_view name; ///< Or the start of several, if it ends in an underscore.
    ReadTable read;
    bool divisible = true;
};

bool isReportFile(const std::filesystem::path& path)
{
    std::array<std::uint8_t, 64> head{};
    const std::size_t size = File(path, O_RDONLY).read(0, head);
    return isReport({reinterpret_cast<const char*>(head.data()), size});
}

/// A large table is read by several threads.
std::vector<TablePart> partsOfTable(Database& database, const std::string& table, bool divisible)
{
    constexpr std::uint64_t partRows = 200'000;
    constexpr std::uint64_t mostParts = 64;
    const auto ids = divisible ? database.rowIds(table) : std::nullopt;
    if (!ids || ids->first < 0 || ids->last < ids->first || ids->last > INT64_MAX / 2)
        return {{table}};
    const std::int64_t step = std::max<std::int64_t>(partRows, (ids->last - ids->first) / mostParts + 1);
    std::vector<TablePart> parts;
    for (std::int64_t first = ids->first; first <= ids->last; first += step)
        parts.push_back({table, RowRange{first, std::min(first + step - 1, ids->last)}});
    return parts;
}

void readExport(ExportFile& file, const ReadTable& readMpiTables, Stage& stage)
{
    Database database(file.path, stage.stop());
    file.loadNames(database);
    const std::vector<Dependency> dependencies = readDependencies(file, database);
    const std::vector<TableKind> kinds{
        {"CUPTI_ACTIVITY_KIND_KERNEL", readKernels},
        {"CUPTI_ACTIVITY_KIND_MEMCPY", readCopies},
        {"CUPTI_ACTIVITY_KIND_MEMSET", readMemsets},
        {"CUPTI_ACTIVITY_KIND_GRAPH_TRACE", readGraphs},
        {"CUPTI_ACTIVITY_KIND_RUNTIME", [&](TableReader& reader) { readCudaCalls(reader, dependencies); }},
        {"CUPTI_ACTIVITY_KIND_OPENACC_", readOpenAcc},
        {"CUPTI_ACTIVITY_KIND_OVERHEAD", readOverhead},
        {"PROFILER_OVERHEAD", readOverhead},
        {"CUDA_UM_GPU_PAGE_FAULT_EVENTS", readGpuFaults},
        {"CUDA_UM_CPU_PAGE_FAULT_EVENTS", readCpuFaults, false},
        {"CUDA_GPU_MEMORY_USAGE_EVENTS", readMemoryUse, false},
        {"CUBLAS_EVENTS", readLibraryCalls},
        {"CUDNN_EVENTS", readLibraryCalls},
        {"NVTX_EVENTS", readNvtx},
        {"OSRT_API", readSystemCalls},
        {"OPENMP_EVENT_KIND_", readOpenMp},
        {"COMPOSITE_EVENTS", readSamples, false},
        {"GPU_METRICS", readGpuMetrics},
        {"DIAGNOSTIC_EVENT", readDiagnostics},
    };

    std::vector<std::pair<TablePart, const ReadTable*>> tasks;
    if (file.hasMpi)
        tasks.emplace_back(TablePart{"MPI events"}, &readMpiTables);
    for (const std::string& table : database.tables()) {
        const auto kind = std::ranges::find_if(kinds, [&](const TableKind& k) {
            return k.name.ends_with('_') ? table.starts_with(k.name) : table == k.name;
        });
        if (kind == kinds.end())
            continue;
        for (TablePart& part : partsOfTable(database, table, kind->divisible))
            tasks.emplace_back(std::move(part), &kind->read);
    }
    stage.addProblems(database.problems);

    const std::uint64_t share = File(file.shownPath, O_RDONLY).size() / std::max<std::size_t>(tasks.size(), 1);
    // A thread that waits here must not start on another file, or the names of all would be in memory at once.
    tbb::this_task_arena::isolate([&] {
        tbb::parallel_for_each(tasks, [&](const auto& task) {
            TableReader reader(file, stage, task.first);
            (*task.second)(reader);
            reader.finish();
            stage.progress(share);
        });
    });
    file.strings = {};
}

void stageExports(const Paths& paths, Stage& stage)
{
    stage.numberByName();
    Paths databases = paths;
    std::vector<std::size_t> reports;
    for (std::size_t i = 0; i < paths.size(); ++i) {
        if (isReportFile(paths[i])) {
            reports.push_back(i);
            databases[i] = stage.scratchFolder() / fmt::format("export{}.sqlite", i);
        }
    }
    const auto exportOne
        = [&](std::size_t i) { exportReport(paths[i], databases[i], reports.size() - 1, stage.stop()); };
    if (!reports.empty()) {
        // The first goes alone, so that a missing or broken nsys is told once, and of the first report.
        exportOne(reports.front());
        tbb::parallel_for_each(reports.begin() + 1, reports.end(), exportOne);
    }

    std::vector<std::unique_ptr<ExportFile>> files(paths.size());
    tbb::parallel_for(std::size_t{0}, paths.size(),
                      [&](std::size_t i) { files[i] = std::make_unique<ExportFile>(databases[i], paths[i], stage); });
    for (std::uint32_t i = 0; i < files.size(); ++i) {
        // Messages need a rank, so here the order of the files cannot wait for placeTracks().
        ExportFile& file = *files[i];
        if (file.hasMpi && !file.launcherRank && !file.communicators.empty())
            file.launcherRank = file.communicators.front().rank;
        else if (file.hasMpi && !file.launcherRank && files.size() > 1)
            file.launcherRank = i;
    }
    const Communicators communicators(files, stage);
    const WildcardSources sources = resolveWildcards(files, communicators, stage);
    const ReadTable readMpiTables = [&](TableReader& reader) { readMpi(reader, communicators, sources); };
    tbb::parallel_for_each(files, [&](const auto& file) { readExport(*file, readMpiTables, stage); });
    placeTracks(files, stage);
}

/// An export stands in for the report of the same name. A damaged database is kept, so that no rank is lost unseen.
Paths chooseExports(Paths files)
{
    std::set<std::filesystem::path> exported;
    Paths chosen;
    Paths reports;
    for (std::filesystem::path& path : files) {
        if (isReportFile(path)) {
            reports.push_back(std::move(path));
        } else if (const Database database(path, {}); isExport(database) || !database.problems.list().empty()) {
            chosen.push_back(path);
            exported.insert(path.stem());
        }
    }
    for (const std::filesystem::path& report : reports) {
        if (!exported.contains(report.stem()))
            chosen.push_back(report);
    }
    return chosen;
}

} // namespace

const Importer importer{
    .description = "Nsight Systems (.sqlite, .nsys-rep)",
    .recognises = [](std::string_view head) { return head.starts_with("SQLite format 3") || isReport(head); },
    .filesOf = [](const std::filesystem::path& entry) { return Paths{entry}; },
    .stage = stageExports,
    .format = "nsys",
    .chooseRanks = chooseExports,
};

} // namespace warpline::nsys
