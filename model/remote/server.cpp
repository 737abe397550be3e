#include "model/remote/server.h"

#include "model/index/index.h"
#include "model/remote/door.h"
#include "model/remote/linked_peers.h"
#include "model/remote/session.h"
#include "model/report/units.h"
#include "model/trace/bytes.h"

#include <fmt/core.h>

#include <csignal>

namespace warpline::remote {
namespace {

using ServerClock = std::chrono::steady_clock;

constexpr std::uint64_t leastResidentBytes = 32 << 20;
constexpr std::chrono::milliseconds betweenProgressReports{100};

std::atomic<bool> toldToEnd = false;

ServerShare shareOfRank(const Definitions& definitions, const Ranks& ranks)
{
    std::vector<std::uint64_t> events(definitions.processes.size());
    for (const Location& location : definitions.locations)
        events[indexOf(location.process)] += location.events;
    const std::vector<std::size_t> starts = shareOut(events, ranks.size());
    return {ranks.member(), ranks.size(), starts[ranks.member()], starts[ranks.member() + 1]};
}

OpenedTrace openTogether(const TraceRequest& request, Ranks& ranks, OpenOptions options)
try {
    options.team = &ranks;
    OpenedTrace trace = openRequestedTrace(request, options);
    ranks.hear();
    if (ranks.size() > 1) {
        limitResidentBytes(
            std::clamp(trace.index().sections().size() / ranks.size(), leastResidentBytes, usualResidentBytes));
    }
    return trace;
} catch (const std::exception& error) {
    ranks.fail(error.what());
    throw;
}

/// A rank's own share, which the first rank asks about.
class Shard {
public:
    Shard(const OpenedTrace& trace, const Ranks& ranks, std::function<void(std::string)> answer)
        : m_session(m_trace, Session::Asker::FirstRank, std::move(answer))
    {
        m_trace.setOpened({trace.withShare(shareOfRank(trace.definitions(), ranks))});
    }

    void receive(std::string_view message)
    {
        const std::scoped_lock lock(m_mutex);
        m_session.receive(message);
    }

    void tick()
    {
        const std::scoped_lock lock(m_mutex);
        if (ServerClock::now() >= m_ticked + betweenProgressReports) {
            m_ticked = ServerClock::now();
            m_session.tick();
        }
    }

private:
    std::mutex m_mutex;
    ServerClock::time_point m_ticked;
    ServedTrace m_trace;
    Session m_session;
};

void follow(const ServeRequest& request, Ranks& ranks)
{
    {
        Shard shard(openTogether(request.trace, ranks, {}), ranks,
                    [&](std::string message) { ranks.send(0, std::move(message)); });
        for (bool dismissed = false; !dismissed;) {
            ranks.deliver([&](std::size_t /*from*/, std::string_view message) {
                dismissed = message.empty();
                if (!dismissed)
                    shard.receive(message);
            });
        }
    }
    ranks.close();
}

/// Until `closed`, which comes only after the last client's last query.
void shareQueries(const OpenedTrace& trace, Ranks& ranks, ServedTrace& served, const std::stop_token& closed)
{
    std::vector<std::shared_ptr<Link>> links(ranks.size());
    Shard own(trace, ranks, [&](const std::string& message) { links[0]->receive(message); });
    links[0] = std::make_shared<Link>([&](const std::string& message) { own.receive(message); });
    for (std::size_t rank = 1; rank < links.size(); ++rank)
        links[rank] = std::make_shared<Link>([&, rank](std::string message) { ranks.send(rank, std::move(message)); });

    const auto peers = ranks.size() > 1 ? std::make_shared<LinkedPeers>(links) : nullptr;
    served.setOpened({trace.withShare({}, peers), trace.offsets}, ranks.size());
    while (!closed.stop_requested()) {
        ranks.deliver([&](std::size_t from, std::string_view message) { links[from]->receive(message); });
        own.tick();
    }
    for (std::size_t rank = 1; rank < links.size(); ++rank)
        ranks.send(rank, {});
    ranks.close();
}

void lead(const ServeRequest& request, Ranks& ranks)
{
    ServedTrace served;
    std::optional<Door> door;
    try {
        door.emplace(served, Announcement(request.trace), request.host.empty() ? ownHostName() : request.host);
    } catch (const std::exception& error) {
        ranks.fail(error.what());
        throw;
    }
    const std::stop_source closed;
    std::atomic<ServerClock::time_point> ready = ServerClock::time_point::max();
    const std::jthread attendant([&, closing = closed]() mutable {
        door->attend([&](ServerClock::duration idle) {
            return toldToEnd
                || (request.idle.count() > 0 && std::min(idle, ServerClock::now() - ready.load()) > request.idle);
        });
        closing.request_stop();
    });

    try {
        const ServerClock::time_point start = ServerClock::now();
        const OpenedTrace trace
            = openTogether(request.trace, ranks, {[&](double done) { served.setProgress(done); }, closed.get_token()});
        ready = ServerClock::now();
        fmt::print(stderr, "warpline: serving {} events on {} {}, ready after {}. Socket: {}:{}\n",
                   formatCount(trace.definitions().events), ranks.size(), ranks.size() == 1 ? "rank" : "ranks",
                   formatDuration(ready.load() - start), door->whereabouts().host, door->whereabouts().socket.native());
        shareQueries(trace, ranks, served, closed.get_token());
    } catch (const Cancelled&) {
        return;
    } catch (const std::exception& error) {
        served.setFailed(error.what());
    }
    if (const std::optional<std::string> failure = served.failure())
        throw Error(*failure);
    if (!toldToEnd)
        fmt::print(stderr, "warpline: nothing was asked for {} s, so the server exits.\n", request.idle.count());
}

} // namespace

void Ranks::deliver(const Receive& /*receive*/)
{
    std::this_thread::sleep_for(betweenProgressReports);
}

std::vector<std::string> serverArguments(const ServeRequest& request)
{
    std::vector<std::string> arguments{request.trace.paths.at(0), request.trace.align ? "aligned" : "recorded",
                                       std::to_string(request.idle.count()), request.host};
    std::ranges::move(partWords(request.trace.part), std::back_inserter(arguments));
    return arguments;
}

ServeRequest parseServerArguments(const std::vector<std::string>& arguments)
{
    if (arguments.size() < 4)
        throw Error("This program is for warpline's own use. Run `warpline serve` instead.");
    std::vector<std::string> rest(arguments.begin() + 4, arguments.end());
    return {{{arguments[0]}, arguments[1] == "aligned", takePartWords(rest)},
            std::chrono::seconds(std::stoll(arguments[2])),
            arguments[3]};
}

void serve(const ServeRequest& request, Ranks& ranks)
{
    // The first rank ends the others, once it has taken down its socket.
    for (const int number : {SIGINT, SIGTERM, SIGHUP})
        std::signal(number, [](int) { toldToEnd = true; });
    if (ranks.leads())
        lead(request, ranks);
    else
        follow(request, ranks);
}

} // namespace warpline::remote
