#include "model/remote/linked_peers.h"

#include "model/query/query_progress.h"
#include "model/remote/query_list.h"
#include "model/trace/bytes.h"

#include <fmt/core.h>

namespace warpline::remote {

LinkedPeers::LinkedPeers(std::vector<std::shared_ptr<Link>> links)
    : m_links(std::move(links))
{
}

void LinkedPeers::ask(QueryAddress address, const Trace& trace, const void* arguments, void* results) const
{
    constexpr double progressSteps = 1000;
    const ListedQuery& query = listedQuery(address);
    const std::stop_token own = query.stopOf(arguments);
    const std::stop_token stop = own.stop_possible() ? own : stopOfThisThread();
    throwIfStopped(stop);
    const Request request{0, std::string(query.name), query.pack(arguments), trace.userGroups(), isAtLowPriority()};
    if (trace.isRemote() && toBytes(request).size() > largestRequest)
        throw Error(fmt::format("A request to a server may have {} MiB. Use a shorter filter.", largestRequest >> 20));
    std::deque<Link::Call> calls;
    for (const std::shared_ptr<Link>& link : m_links)
        calls.emplace_back(*link, request);

    // The shares are about equal, so the first one's progress stands for all.
    for (Link::Call& call : calls) {
        Reply reply = call.next(stop);
        for (; reply.kind != ReplyKind::Done; reply = call.next(stop)) {
            if (reply.kind == ReplyKind::Rows) {
                query.takeRows(reply.content, arguments);
            } else if (const auto share = fromBytes<double>(reply.content);
                       &call == &calls.front() && share >= 0 && share <= 1) {
                QueryProgress(stop, progressSteps).advance(static_cast<std::uint64_t>(share * progressSteps));
            }
        }
        query.takeResult(reply.content, results);
    }
}

} // namespace warpline::remote
