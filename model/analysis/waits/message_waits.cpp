// Late senders and late receivers.
#include "model/analysis/waits/wait_scan.h"
#include "model/query/operation_reader.h"

namespace warpline {
namespace {

void addLateSender(WaitScan& scan, CallId send, CallId receive, Nanoseconds sendRecord)
{
    const Nanoseconds enter = scan[receive.lane.location].enter(receive.record);
    if (sendRecord <= enter || scan.role(receive) != MpiRole::Blocks)
        return;
    // The function around a message that has no call of its own may have begun long before.
    const Nanoseconds sent
        = scan.role(send) == MpiRole::NotMpi ? sendRecord : scan[send.lane.location].enter(send.record);
    const Nanoseconds leave = scan[receive.lane.location].leave(receive.record);
    scan.add({WaitPattern::LateSender, {enter, std::min(sent, leave)}, receive, send});
}

void addLateReceiver(WaitScan& scan, CallId done, CallId post, bool completes)
{
    const Nanoseconds posted = scan[post.lane.location].enter(post.record);
    const WaitScan::Place& sender = scan[done.lane.location];
    const Nanoseconds enter = sender.enter(done.record);
    if (posted <= enter || posted >= sender.leave(done.record) || scan.role(post) == MpiRole::NotMpi)
        return;
    const MpiRole role = scan.role(done);
    if (role == MpiRole::Blocks || (role == MpiRole::Starts && completes))
        scan.add({WaitPattern::LateReceiver, {enter, posted}, done, post});
}

} // namespace

void scanMessageWaits(WaitScan& scan, LocationId sender, std::uint64_t first, std::uint64_t last)
{
    const Index& index = scan.trace().index();
    index.read(index[sender].messages.rows).scan(first, last, [&](std::uint64_t /*number*/, const MessageRow& row) {
        if (row.receiverLocation1 == 0)
            return;
        const auto send = storedCall(indexOf(sender), row.sendCall1);
        const auto receive = storedCall(row.receiverLocation1 - 1, row.receiveCall1);
        const auto done = row.sendDoneLocation1 ? storedCall(row.sendDoneLocation1 - 1, row.sendDoneCall1) : send;
        const auto post = row.postLocation1 ? storedCall(row.postLocation1 - 1, row.postCall1) : receive;
        if (send && receive)
            addLateSender(scan, *send, *receive, Nanoseconds(row.sendTime));
        if (done && post)
            addLateReceiver(scan, *done, *post, row.sendDoneLocation1 != 0);
    });
}

} // namespace warpline
