// Otf2Lane: what happens inside calls.
#include "model/export/convert/otf2_lane.h"
#include "model/import/otf2/converted.h"
#include "model/query/counters.h"
#include "model/trace/operations.h"

#include <algorithm>
#include <bit>

namespace warpline::convert {

std::uint8_t Otf2Lane::operation(std::span<const std::string_view> names, std::uint64_t name, std::uint8_t other)
{
    const auto known = std::ranges::find(names, m_definitions.strings[name]);
    if (known != names.end())
        return known - names.begin();
    word(otf2::extension::operation, m_definitions.strings[name]);
    return other;
}

void Otf2Lane::message(const Step& step)
{
    const auto& communicator = m_plan.communicators.at(static_cast<CommunicatorId>(step.object));
    const auto envelope = [&](auto* record, auto... request) {
        write(record, communicator.rankOf(step.peer), communicator.reference, step.detail, step.bytes, request...);
    };
    if (step.kind == StepKind::Send && step.blocking)
        envelope(OTF2_EvtWriter_MpiSend);
    else if (step.kind == StepKind::Send)
        envelope(OTF2_EvtWriter_MpiIsend, step.request());
    else if (step.blocking)
        envelope(OTF2_EvtWriter_MpiRecv);
    else
        envelope(OTF2_EvtWriter_MpiIrecv, step.request());
}

void Otf2Lane::endCollective(const Step& step)
{
    const auto& communicator = m_plan.communicators.at(static_cast<CommunicatorId>(step.object));
    const std::uint32_t root = step.peer == ProcessId::None ? OTF2_UNDEFINED_UINT32 : communicator.rankOf(step.peer);
    const std::uint8_t kind = operation(otf2::extension::collectiveNames, step.detail, OTF2_COLLECTIVE_OP_ALLTOALLW);
    if (step.blocking) {
        write(OTF2_EvtWriter_MpiCollectiveEnd, kind, communicator.reference, root, step.bytes, step.extra);
    } else {
        write(OTF2_EvtWriter_NonBlockingCollectiveComplete, kind, communicator.reference, root, step.bytes, step.extra,
              step.request());
    }
}

void Otf2Lane::oneSided(const Step& step)
{
    const OTF2_RmaWinRef window = m_plan.windows.at(static_cast<StringId>(step.object));
    const auto remote = static_cast<std::uint32_t>(step.peer);
    if (step.detail == indexOf(OneSidedKind::Atomic))
        write(OTF2_EvtWriter_RmaAtomic, window, remote, OTF2_RMA_ATOMIC_TYPE_ACCUMULATE, step.bytes, 0, 0);
    else if (step.detail == indexOf(OneSidedKind::Put))
        write(OTF2_EvtWriter_RmaPut, window, remote, step.bytes, 0);
    else
        write(OTF2_EvtWriter_RmaGet, window, remote, step.bytes, 0);
    write(OTF2_EvtWriter_RmaOpCompleteBlocking, window, 0);
}

void Otf2Lane::beginCopy(const Step& step)
{
    addWork({.kind = indexOf(OperationKind::Copy), .direction = step.detail, .bytes1 = step.bytes + step.extra});
    m_writer.check(OTF2_AttributeList_AddRegionRef(m_list.get(), attribute(otf2::extension::region, OTF2_TYPE_REGION),
                                                   m_plan.regions[step.object]));
    write(step.detail == indexOf(Direction::DtoH) ? OTF2_EvtWriter_RmaGet : OTF2_EvtWriter_RmaPut,
          m_plan.copyWindows.at(m_location.process), 0, step.bytes, step.request());
}

void Otf2Lane::sample(const Step& step)
{
    const auto& counter = m_plan.counters.at(static_cast<CounterId>(step.object));
    OTF2_MetricValue value{.unsigned_int = step.detail};
    if (counter.scaled)
        value.floating_point = counterValue(m_definitions.counters[step.object], step.detail);
    write(OTF2_EvtWriter_Metric, counter.reference, 1, &counter.type, &value);
}

void Otf2Lane::step(std::uint64_t time, const Step& step)
{
    m_now = time;
    switch (step.kind) {
    case StepKind::Send:
    case StepKind::Receive:
        return message(step);
    case StepKind::CompleteSend:
        return write(OTF2_EvtWriter_MpiIsendComplete, step.request());
    case StepKind::PostReceive:
        return write(OTF2_EvtWriter_MpiIrecvRequest, step.request());
    case StepKind::BeginCollective:
        return step.blocking ? write(OTF2_EvtWriter_MpiCollectiveBegin)
                             : write(OTF2_EvtWriter_NonBlockingCollectiveRequest, step.request());
    case StepKind::EndCollective:
        return endCollective(step);
    case StepKind::BeginIo:
        write(OTF2_EvtWriter_IoOperationBegin, m_plan.files.at(static_cast<StringId>(step.object)),
              operation(otf2::extension::ioNames, step.detail, OTF2_IO_OPERATION_MODE_FLUSH),
              step.blocking ? OTF2_IO_OPERATION_FLAG_NONE : OTF2_IO_OPERATION_FLAG_NON_BLOCKING, step.bytes,
              step.request());
        if (!step.blocking)
            write(OTF2_EvtWriter_IoOperationIssued, m_plan.files.at(static_cast<StringId>(step.object)),
                  step.request());
        return;
    case StepKind::EndIo:
        return write(OTF2_EvtWriter_IoOperationComplete, m_plan.files.at(static_cast<StringId>(step.object)),
                     step.bytes, step.request());
    case StepKind::OneSided:
        return oneSided(step);
    case StepKind::BeginCopy:
        return beginCopy(step);
    case StepKind::EndCopy:
        return write(OTF2_EvtWriter_RmaOpCompleteBlocking, m_plan.copyWindows.at(m_location.process), step.request());
    case StepKind::Sample:
        return sample(step);
    }
}

} // namespace warpline::convert
