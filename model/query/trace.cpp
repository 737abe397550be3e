#include "model/query/trace.h"

#include "model/analysis/kept_result.h"
#include "model/import/importer.h"
#include "model/index/index.h"
#include "model/query/forwarding.h"
#include "model/query/found_index.h"
#include "model/view/annotations.h"

#include <tbb/task_arena.h>

namespace warpline {
namespace {

thread_local bool lowPriorityThread = false;

} // namespace

Trace Trace::open(const std::filesystem::path& path, const OpenOptions& options)
{
    return Trace(indexOfFoundTrace(findTrace(path), options));
}

Trace::Trace(std::shared_ptr<const Index> index)
    : m_index(withKeptResults(std::move(index)))
    , m_plainDefinitions(m_index, &m_index->definitions())
{
}

Trace::Trace(Definitions definitions, std::shared_ptr<const Peers> server)
    : m_plainDefinitions(std::make_shared<const Definitions>(std::move(definitions)))
    , m_peers(std::move(server))
{
}

Trace Trace::annotated(const Annotations& annotations) const
{
    Trace result = *this;
    result.m_definitions = annotations == Annotations{}
        ? m_plainDefinitions
        : std::make_shared<const Definitions>(annotate(*m_plainDefinitions, annotations));
    result.m_groups = std::make_shared<const std::vector<GroupEdit>>(annotations.groups);
    return result;
}

LinkState Trace::linkState() const
{
    return m_peers ? m_peers->state() : LinkState{};
}

const std::vector<GroupEdit>& Trace::userGroups() const
{
    static const std::vector<GroupEdit> none;
    return m_groups ? *m_groups : none;
}

Trace Trace::withShare(ServerShare share, std::shared_ptr<const Peers> ranks) const
{
    Trace result = *this;
    result.m_share = share;
    result.m_peers = std::move(ranks);
    return result;
}

void runAtLowPriority(const std::function<void()>& queries)
{
    thread_local tbb::task_arena arena(tbb::task_arena::automatic, 1, tbb::task_arena::priority::low);
    const struct PriorityMark {
        bool before = std::exchange(lowPriorityThread, true);
        ~PriorityMark() { lowPriorityThread = before; }
    } mark;
    arena.execute(queries);
}

bool isAtLowPriority()
{
    return lowPriorityThread;
}

} // namespace warpline
