// The server's socket and protocol, with good clients and bad ones.
#include "model/query/functions.h"
#include "model/remote/address.h"
#include "model/trace/bytes.h"
#include "tests/support/compare.h"
#include "tests/support/refusal.h"
#include "tests/support/served.h"
#include "tests/support/small_trace.h"
#include "tests/support/suite.h"

namespace warpline::test {

class RemoteLinkTest : public QObject {
    Q_OBJECT

    static std::string replyOn(remote::FrameSocket& socket)
    {
        remote::Reply reply{0, remote::ReplyKind::Progress};
        while (reply.kind == remote::ReplyKind::Progress)
            reply = fromBytes<remote::Reply>(socket.read(remote::largestReply).value());
        return reply.kind == remote::ReplyKind::Done ? "done" : reply.content;
    }

    SmallTrace m_small{1};
    std::filesystem::path m_anchor = m_small.calls(0, "0+a 10+b 20-b 30-a").anchor();
    Trace m_trace = Trace::open(m_anchor);

private slots:
    void aColonBeforeAnySlashMakesANameRemote()
    {
        const auto partsOf = [](const char* name) {
            const auto address = remote::addressOf(name);
            return address ? address->host + " " + address->path : "local";
        };
        COMPARE_TEXT(partsOf("ada@login.example.org:/runs/a:b"), "ada@login.example.org /runs/a:b");
        COMPARE_TEXT(partsOf("[::1]:~/run"), "::1 ./run");
        COMPARE_TEXT(partsOf("login:"), "login .");
        COMPARE_TEXT(partsOf("./login:run"), "local");
        COMPARE_TEXT(partsOf("-oProxyCommand=x:run"), "local");
    }

    void onlyTheOwnerCanReachTheSocketWhichGoesWithTheServer()
    {
        using std::filesystem::perms;
        remote::ServedTrace served;
        const remote::Announcement announcement({{m_anchor}});
        std::filesystem::path socket;
        {
            const remote::Door door(served, announcement, "node");
            socket = announcement.read().value().socket;
            QVERIFY(status(socket).permissions() == (perms::owner_read | perms::owner_write));
            QVERIFY(status(socket.parent_path()).permissions() == perms::owner_all);
        }
        QVERIFY(!exists(socket.parent_path()) && !announcement.read());
    }

    void anAnnouncementFindsOnlyOtherServersOfItsOwnTrace()
    {
        remote::ServedTrace served;
        const remote::Announcement aligned({{m_anchor}, true});
        const remote::Door door(served, aligned, "node");
        const remote::OtherServer other = remote::Announcement({{m_anchor}}).findOther().value();
        COMPARE_TEXT(other.host + " " + other.options, "node --align");
        QVERIFY(!aligned.findOther());
        SmallTrace unrelated(1);
        const remote::Announcement elsewhere({{unrelated.calls(0, "0+a 30-a").anchor()}});
        QVERIFY(!elsewhere.findOther());
    }

    void badRequestsAreRefusedAndTheServerGoesOn()
    {
        LocalServer server(m_trace);
        remote::FrameSocket socket(server.takeClientEnd());
        QVERIFY(remote::Greeting::parse(socket.readLine().value()));
        socket.sendText(remote::Greeting{}.line());
        const auto replyTo = [&](const std::string& message) {
            socket.send(message);
            return replyOn(socket);
        };
        socket.sendText(toBytes(std::uint32_t{5}) + "hello");
        VERIFY_CONTAINS(replyOn(socket), "not packed");
        const auto tooLong = static_cast<std::uint32_t>(2 * remote::largestRequest);
        socket.sendText(toBytes(tooLong));
        VERIFY_CONTAINS(replyOn(socket), "the limit is");
        socket.sendText(std::string(tooLong, 'x'));
        VERIFY_CONTAINS(replyTo(std::string(tooLong, 'x')), "the limit is");
        VERIFY_CONTAINS(replyTo("hello"), "malformed");
        VERIFY_CONTAINS(replyTo(toBytes(remote::Request{1, "queryWeather"})), "no query 'queryWeather'");
        VERIFY_CONTAINS(replyTo(toBytes(remote::Request{2, "functionsOfShare"})), "only for the ranks");
        VERIFY_CONTAINS(replyTo(toBytes(remote::Request{3, "queryCall", toBytes(CallId{{LocationId{7}}})})),
                        "location");
        VERIFY_CONTAINS(replyTo(toBytes(remote::Request{4, "queryCall", toBytes(CallId{{LocationId{0}}})})), "done");
    }

    void anotherProtocolIsRefusedByEitherSideWithBothNamed()
    {
        const std::string other = remote::Greeting{99, "9.1"}.line();
        const std::string own
            = fmt::format("Warpline {} with protocol {}", remote::Greeting::ownRelease(), remote::protocolVersion);
        LocalServer server(m_trace);
        remote::FrameSocket client(server.takeClientEnd());
        client.readLine();
        client.sendText(other);
        VERIFY_CONTAINS(replyOn(client), "client is Warpline 9.1 with protocol 99, but the server is " + own);

        auto sockets = remote::socketPair();
        remote::FrameSocket newer(std::move(sockets.first));
        newer.sendText("Welcome to the cluster!\n" + other);
        const std::string refusal = refusalOf([&] { remote::openServedTrace(std::move(sockets.second)); });
        VERIFY_CONTAINS(refusal, own + ", but the server is Warpline 9.1 with protocol 99");
    }

    void aLostLinkFailsEveryQueryAndKeepsTheDefinitions()
    {
        LocalServer server(m_trace);
        const Trace trace = server.connect();
        COMPARE_TEXT(functionsText(trace), "a 1 30 20, b 1 10 10");
        server.breakLink();
        QVERIFY_THROWS_EXCEPTION(LinkLost, functionsText(trace));
        QVERIFY(trace.linkState().loss);
        QCOMPARE(trace.definitions().events, 4);
    }

    void aQueryWithoutAStopTokenStillGivesUp()
    {
        LocalServer server(m_trace);
        const Trace trace = server.connect();
        const std::stop_source stop;
        stop.request_stop();
        QVERIFY_THROWS_EXCEPTION(Cancelled, runUntilStopped(stop.get_token(), [&] { functionsText(trace); }));
        COMPARE_TEXT(functionsText(trace), "a 1 30 20, b 1 10 10");
    }
};

WARPLINE_SUITE(remote_link, RemoteLinkTest)

} // namespace warpline::test

#include "remote_link_test.moc"
