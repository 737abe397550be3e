#include "model/query/trace.h"

#include "model/import/importer.h"
#include "model/index/index.h"
#include "model/query/forwarding.h"
#include "model/query/found_index.h"
#include "model/query/kept_result.h"
#include "model/view/annotations.h"

#include <tbb/task_arena.h>

namespace warpline {
namespace {

thread_local bool lowPriorityThread = false;
thread_local std::stop_token threadStop;

template <class Value>
class SetForAWhile {
public:
    SetForAWhile(Value& variable, Value value)
        : m_variable(variable)
        , m_before(std::exchange(variable, std::move(value)))
    {
    }
    ~SetForAWhile() { m_variable = std::move(m_before); }
    SetForAWhile(const SetForAWhile&) = delete;
    SetForAWhile& operator=(const SetForAWhile&) = delete;

private:
    Value& m_variable;
    Value m_before;
};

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
    const SetForAWhile mark(lowPriorityThread, true);
    arena.execute(queries);
}

void runUntilStopped(const std::stop_token& stop, const std::function<void()>& queries)
{
    const SetForAWhile mark(threadStop, stop);
    queries();
}

std::stop_token stopOfThisThread()
{
    return threadStop;
}

bool isAtLowPriority()
{
    return lowPriorityThread;
}

} // namespace warpline
