#include "model/query/trace.h"

#include "model/analysis/kept_result.h"
#include "model/import/importer.h"
#include "model/import/staging/stage_trace.h"
#include "model/index/build/builder.h"
#include "model/index/cache.h"
#include "model/query/clock_offsets.h"
#include "model/query/found_index.h"
#include "model/view/annotations.h"

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <cmath>

namespace warpline {
namespace {

/// In the cache, and only for as long as the index is being built.
struct ConversionFolder {
    ~ConversionFolder()
    {
        std::error_code ignored;
        std::filesystem::remove_all(path, ignored);
    }

    std::filesystem::path path;
};

/// The share of the first open that staging takes, roughly.
constexpr double stagingShare = 0.7;

/// The same, with progress that runs from `from` to `to`.
OpenOptions partOfOpening(OpenOptions options, double from, double to)
{
    if (options.progress)
        options.progress = [whole = options.progress, from, to](double done) { whole(std::lerp(from, to, done)); };
    return options;
}

FoundTrace convertTrace(const FoundTrace& found, const std::filesystem::path& scratch, const std::stop_token& stop)
{
    // The trace takes its title from its folder.
    const std::string& entry = found.entry.native();
    const std::filesystem::path top = entry.substr(0, entry.size() - found.importer->entryPath.size() - 1);
    const std::filesystem::path folder = scratch / top.filename();
    std::filesystem::create_directories(folder);
    found.importer->convert(found.entry, folder, stop);
    return findTrace(folder);
}

} // namespace

std::shared_ptr<const Index> indexOfFoundTrace(const FoundTrace& found, const OpenOptions& options,
                                               std::span<const std::int64_t> shifts)
{
    BuildPlan plan{shifts};
    // The writer of a single file or archive has seen to its clocks.
    if (found.parts.size() > 1)
        plan.review = [&](const Index& index) { return queryClockSkew(index, options.stop); };
    const auto build = [&](const File& file) {
        const ConversionFolder converted{
            std::filesystem::path(file.path()).replace_extension(".converted.warpline-part")};
        if (found.importer->stage) {
            const auto source = stageTrace(found, converted.path, partOfOpening(options, 0, stagingShare));
            buildIndex(*source, file, partOfOpening(options, stagingShare, 1), plan);
            return;
        }
        const FoundTrace readable = found.importer->convert ? convertTrace(found, converted.path, options.stop) : found;
        buildIndex(*readable.importer->open(readable.entry, options.stop), file, options, plan);
    };
    return cachedIndex(found.files(), build, fmt::to_string(fmt::join(shifts, " ")));
}

Trace Trace::open(const std::filesystem::path& path, const OpenOptions& options)
{
    return Trace(indexOfFoundTrace(findTrace(path), options));
}

Trace::Trace(std::shared_ptr<const Index> index)
    : m_index(withKeptResults(std::move(index)))
    , m_definitions(m_index, &m_index->definitions())
{
}

Trace Trace::annotated(const Annotations& annotations) const
{
    Trace result(m_index);
    if (annotations != Annotations{})
        result.m_definitions = std::make_shared<const Definitions>(annotate(m_index->definitions(), annotations));
    return result;
}

void runAtLowPriority(const std::function<void()>& queries)
{
    thread_local tbb::task_arena arena(tbb::task_arena::automatic, 1, tbb::task_arena::priority::low);
    arena.execute(queries);
}

} // namespace warpline
