#include "model/import/otf/copies.h"

#include <algorithm>
#include <tuple>

namespace warpline::otf {
namespace {

Direction directionOfCopy(const Place& from, const Place& to)
{
    if (!from.isStream())
        return to.isStream() ? Direction::HtoD : Direction::HtoH;
    if (!to.isStream())
        return Direction::DtoH;
    const auto [source, target] = std::pair(from.location.device, to.location.device);
    return source >= 0 && target >= 0 && source != target ? Direction::PtoP : Direction::DtoD;
}

auto channelOfCopy(const Copy& copy)
{
    return std::tuple(copy.from->token, copy.to->token, copy.group, copy.tag);
}

} // namespace

void writeCopy(StageWriter& writer, const Catalogue& catalogue, const Copy& copy, std::int64_t end,
               const Place& recorder)
{
    const Direction direction = directionOfCopy(*copy.from, *copy.to);
    const Place& place = direction == Direction::HtoD ? *copy.to : direction == Direction::DtoH ? *copy.from : recorder;
    writer.work(place.track,
                {.kind = indexOf(OperationKind::Copy),
                 .function = indexOf(catalogue.copies[indexOf(direction)]),
                 .direction = indexOf(direction),
                 .bytes1 = copy.bytes + 1},
                {copy.time, std::max(copy.time, end)}, copy.order);
    writer.launch({LaunchKind::NextCopy, place.token});
}

void writeCopyMessages(CopyMessages messages, const Catalogue& catalogue, Stage& stage, ProblemLog& problems)
{
    for (std::vector<Copy>* ends : {&messages.sent, &messages.received})
        std::ranges::sort(*ends, {},
                          [](const Copy& end) { return std::tuple(channelOfCopy(end), end.time, end.order); });
    const auto lone = [&](const Copy& end) {
        problems.add(ProblemKind::UnfinishedOperation,
                     [&] { return "a copy from " + end.from->fullName + " to " + end.to->fullName; });
    };
    StageWriter writer(stage.spool());
    auto received = messages.received.begin();
    for (const Copy& sent : messages.sent) {
        while (received != messages.received.end() && channelOfCopy(*received) < channelOfCopy(sent))
            lone(*received++);
        if (received != messages.received.end() && channelOfCopy(*received) == channelOfCopy(sent))
            writeCopy(writer, catalogue, sent, received++->time, *sent.from);
        else
            lone(sent);
    }
    std::for_each(received, messages.received.end(), lone);
    writer.flush();
}

} // namespace warpline::otf
