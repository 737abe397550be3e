#include "model/query/trace.h"

#include "model/analysis/kept_result.h"
#include "model/import/importer.h"
#include "model/index/index.h"
#include "model/query/found_index.h"
#include "model/view/annotations.h"

#include <tbb/task_arena.h>

namespace warpline {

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
