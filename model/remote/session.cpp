#include "model/remote/session.h"

#include "model/query/call_tree.h"
#include "model/remote/query_list.h"
#include "model/trace/bytes.h"

#include <fmt/core.h>

namespace warpline::remote {
namespace {

constexpr std::size_t mostQueriesOfAClient = 256;

} // namespace

Session::Session(ServedTrace& trace, Asker asker, std::function<void(std::string)> send)
    : m_trace(trace)
    , m_asker(asker)
    , m_send(std::move(send))
{
}

Session::~Session()
{
    for (Running& running : m_running)
        running.stop.request_stop();
}

void Session::receive(std::string_view message)
{
    m_running.remove_if([](const Running& running) { return running.ended.load(); });
    Request request;
    try {
        request = fromBytes<Request>(message);
        if (request.query.empty()) {
            if (const auto running = std::ranges::find(m_running, request.id, &Running::id); running != m_running.end())
                running->stop.request_stop();
            return;
        }
        if (m_asker == Asker::Client && m_running.size() >= mostQueriesOfAClient)
            throw Error(fmt::format("The server runs at most {} queries of a client at once.", mostQueriesOfAClient));
    } catch (const Error& error) {
        m_send(toBytes(Reply{request.id, ReplyKind::Failed, error.what()}));
        return;
    }
    Running& running = m_running.emplace_back(request.id);
    running.thread = std::jthread([this, &running, asked = std::move(request)] {
        m_send(toBytes(answer(asked, running.stop.get_token())));
        running.ended = true;
    });
}

bool Session::tick()
{
    m_running.remove_if([](const Running& running) { return running.ended.load(); });
    for (const Running& running : m_running) {
        if (const std::optional<double> share = running.watch.share())
            m_send(toBytes(Reply{running.id, ReplyKind::Progress, toBytes(*share)}));
    }
    return !m_running.empty();
}

Reply Session::answer(const Request& request, const std::stop_token& stop) const
try {
    Reply reply{request.id};
    const auto work = [&] { reply.content = run(request, stop); };
    if (request.lowPriority)
        runAtLowPriority(work);
    else
        work();
    return reply;
} catch (const Cancelled&) {
    return {request.id, ReplyKind::Stopped};
} catch (const TooManyPaths& error) {
    return {request.id, ReplyKind::TooManyPaths, error.what()};
} catch (const DamagedIndex& error) {
    m_trace.setFailed(error.what());
    return {request.id, ReplyKind::DamagedIndex, error.what()};
} catch (const std::bad_alloc&) {
    return {request.id, ReplyKind::Failed, "The server is out of memory. Narrow the request."};
} catch (const std::exception& error) {
    return {request.id, ReplyKind::Failed, error.what()};
}

std::string Session::run(const Request& request, const std::stop_token& stop) const
{
    if (request.query == describeQuery)
        return toBytes(m_trace.describe(stop));
    const ListedQuery& query = listedQuery(request.query);
    if (m_asker == Asker::Client && !query.forClients)
        throw Error("That query is only for the ranks of the server.");
    const std::function<void(std::string)> sendRows = [&](std::string rows) {
        throwIfStopped(stop);
        m_send(toBytes(Reply{request.id, ReplyKind::Rows, std::move(rows)}));
    };
    std::string result = query.serve({m_trace.withGroups(request.groups, stop), request.arguments, stop, sendRows});
    if (result.size() >= largestReply / 2)
        throw Error("The answer is too large to send. Narrow the request.");
    return result;
}

} // namespace warpline::remote
