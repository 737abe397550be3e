#include "model/remote/link.h"

#include "model/query/call_tree.h"
#include "model/trace/bytes.h"
#include "model/trace/names.h"

namespace warpline::remote {
namespace {

constexpr std::size_t mostWaitingRowReplies = 64;

} // namespace

Link::Link(std::function<void(std::string)> send)
    : m_send(std::move(send))
{
}

void Link::receive(std::string_view message)
{
    auto reply = fromBytes<Reply>(message);
    if (reply.id == 0)
        throw Error(validText(reply.content));
    std::unique_lock lock(m_mutex);
    m_changed.wait(lock, [&] {
        const auto call = m_replies.find(reply.id);
        return reply.kind != ReplyKind::Rows || call == m_replies.end() || call->second.size() < mostWaitingRowReplies;
    });
    if (const auto call = m_replies.find(reply.id); call != m_replies.end())
        call->second.push_back(std::move(reply));
    m_changed.notify_all();
}

void Link::lose(const std::string& cause)
{
    const std::scoped_lock lock(m_mutex);
    m_loss = m_loss.value_or(cause);
    m_changed.notify_all();
}

std::optional<std::string> Link::loss()
{
    const std::scoped_lock lock(m_mutex);
    return m_loss;
}

Link::Call::Call(Link& link, Request request)
    : m_link(link)
{
    std::unique_lock lock(link.m_mutex);
    if (link.m_loss)
        throw LinkLost(*link.m_loss);
    m_id = request.id = ++link.m_lastId;
    link.m_replies[m_id];
    lock.unlock();
    link.m_send(toBytes(request));
}

Link::Call::~Call()
{
    std::unique_lock lock(m_link.m_mutex);
    m_link.m_replies.erase(m_id);
    m_link.m_changed.notify_all();
    const bool running = !m_ended && !m_link.m_loss;
    lock.unlock();
    if (running)
        m_link.m_send(toBytes(Request{m_id}));
}

Reply Link::Call::next(const std::stop_token& stop)
{
    std::unique_lock lock(m_link.m_mutex);
    std::deque<Reply>& replies = m_link.m_replies.at(m_id);
    m_link.m_changed.wait(lock, stop, [&] { return !replies.empty() || m_link.m_loss; });
    throwIfStopped(stop);
    if (replies.empty())
        throw LinkLost(m_link.m_loss.value_or(""));
    Reply reply = std::move(replies.front());
    replies.pop_front();
    m_link.m_changed.notify_all();
    m_ended = reply.kind >= ReplyKind::Done;
    switch (reply.kind) {
    case ReplyKind::Progress:
    case ReplyKind::Rows:
    case ReplyKind::Done:
        return reply;
    case ReplyKind::TooManyPaths:
        throw TooManyPaths(validText(reply.content));
    case ReplyKind::DamagedIndex:
        throw DamagedIndex(validText(reply.content));
    case ReplyKind::Stopped:
        throw Error("The server was stopped.");
    default:
        throw Error(validText(reply.content));
    }
}

} // namespace warpline::remote
