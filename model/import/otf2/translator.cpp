#include "model/import/otf2/translator.h"

#include <fmt/core.h>

namespace warpline::otf2 {
namespace {

constexpr std::size_t mostKnownRegions = 2048;

StringId nameAmong(const std::vector<StringId>& names, std::uint64_t number)
{
    return names[std::min<std::uint64_t>(number, names.size() - 1)];
}

} // namespace

Translator::Translator(const Catalogue& catalogue, StringTable& strings, Clock clock, LocationId location,
                       LocationBuilder& builder, bool extraLane)
    : m_catalogue(catalogue)
    , m_strings(strings)
    , m_clock(clock)
    , m_location(location)
    , m_builder(builder)
    , m_onStream(catalogue.definitions[location].kind == LocationKind::Stream)
    , m_extraLane(extraLane)
    , m_overlaps(m_onStream || catalogue.converted || catalogue.extraLanes.contains(location))
    , m_knownMask(m_overlaps ? 0 : std::bit_ceil(std::min(catalogue.global.regions.size(), mostKnownRegions)) - 1)
    , m_known(m_knownMask + 1)
{
}

void Translator::callWithCare(bool leaves, std::uint64_t region)
{
    const RegionMeaning& meaning = meaningOf(region);
    if (m_overlaps)
        return leaves ? leaveWork(meaning) : enterWork(meaning);
    if (leaves)
        return m_builder.leave(meaning.onHost);
    m_builder.enter(meaning.onHost);
    // Each use of an undefined region counts as a problem.
    if (&meaning != &m_catalogue.undefinedRegion)
        m_known[region & m_knownMask] = {region, m_builder.topCall()};
}

void Translator::undefined(const char* what, std::uint64_t reference)
{
    m_builder.problem(ProblemKind::UndefinedReference, fmt::format("{} {}", what, reference));
}

void Translator::event(const Event& event)
{
    if (m_catalogue.converted)
        return convertedEvent(event);
    // Attributes go to the call that the event is about, so a leave's come first.
    const bool leaving = event.record == Record::Leave || event.record == Record::CallingContextLeave;
    if (leaving && !event.attributes.empty())
        attributes(event);
    if (event.record == Record::Enter || event.record == Record::Leave) {
        call(leaving, event.fields[0]);
    } else {
        ++m_events;
        translate(event);
    }
    if (!leaving && !event.attributes.empty())
        attributes(event);
    m_begunCopy.reset();
}

void Translator::translate(const Event& event)
{
    const Fields& f = event.fields;
    switch (event.record) {
    case Record::MpiSend:
        return message(EndKind::Blocking, f, true);
    case Record::MpiIsend:
        return message(EndKind::Posted, f, true);
    case Record::MpiIsendComplete:
        return m_builder.send({.kind = EndKind::Completed, .request = f[0]});
    case Record::MpiIrecvRequest:
        return m_builder.receive({.kind = EndKind::Posted, .request = f[0]});
    case Record::MpiRecv:
        return message(EndKind::Blocking, f, false);
    case Record::MpiIrecv:
        return message(EndKind::Completed, f, false);
    case Record::MpiProbe:
    case Record::MpiMrecv:
    case Record::MpiImrecvRequest:
    case Record::MpiImrecv:
        return probedMessage(event.record, f);
    case Record::MpiRequestCancelled:
        return m_builder.cancel(f[0]);
    case Record::MpiCollectiveBegin:
        return isInKernel() ? void() : m_builder.beginCollective();
    case Record::MpiCollectiveEnd:
        return collective(f, std::nullopt);
    case Record::NonBlockingCollectiveRequest:
        return m_builder.beginCollective(f[0]);
    case Record::NonBlockingCollectiveComplete:
        return collective(f, f[5]);
    case Record::Metric:
        return metric(event);
    case Record::ParameterString:
    case Record::ParameterInt:
    case Record::ParameterUnsignedInt: {
        const OTF2_Type number = event.record == Record::ParameterInt ? OTF2_TYPE_INT64 : OTF2_TYPE_UINT64;
        const OTF2_Type type = event.record == Record::ParameterString ? OTF2_Type{OTF2_TYPE_STRING} : number;
        if (const NamedValue* name = m_catalogue.parameters.find(f[0]))
            return value(*name, {0, type, f[1]}, OperationKind::Other);
        return undefined("parameter", f[0]);
    }
    case Record::RmaPut:
        return oneSided(OneSidedKind::Put, f, f[2]);
    case Record::RmaGet:
        return oneSided(OneSidedKind::Get, f, f[2]);
    case Record::RmaAtomic:
        return oneSided(OneSidedKind::Atomic, f, std::max(f[3], f[4]));
    case Record::RmaOpCompleteBlocking:
    case Record::RmaOpCompleteNonBlocking:
        return endCopy(f[0]);
    case Record::ThreadTeamBegin:
        return m_builder.beginTeam();
    case Record::ThreadTeamEnd:
        return m_builder.endTeam();
    case Record::ThreadTaskSwitch:
        // Generation 0 is a thread's implicit task.
        return m_builder.switchTask({f[2] == 0 ? 0 : f[0] << 32 | f[1], f[2]});
    case Record::OmpTaskSwitch:
        return m_builder.switchTask({0, f[0]});
    case Record::CallingContextEnter:
    case Record::CallingContextSample:
        return moveToContext(f[0], f[1], event.record == Record::CallingContextEnter);
    case Record::CallingContextLeave:
        return leaveContext(f[0]);
    case Record::IoOperationBegin:
    case Record::IoOperationComplete:
    case Record::IoOperationCancelled:
        return io(event);
    case Record::Unknown:
        return m_builder.problem(ProblemKind::UnknownRecord);
    default:
        return;
    }
}

void Translator::message(EndKind kind, const Fields& fields, bool sending)
{
    const CommunicatorMeaning* communicator = m_catalogue.communicators.find(fields[1]);
    if (!communicator)
        return undefined("communicator", fields[1]);
    const LocationId peer = m_catalogue.member(*communicator, fields[0], m_location);
    if (peer == LocationId::None)
        return undefined("rank", fields[0]);
    const MessageEnd end{kind,
                         m_catalogue.processOf(peer),
                         communicator->id,
                         static_cast<std::uint32_t>(fields[2]),
                         fields[3],
                         kind == EndKind::Blocking ? 0 : fields[4]};
    if (sending)
        m_builder.send(end);
    else
        m_builder.receive(end);
}

/// A matching probe takes its message's place in the order of receives, as a posted receive does.
void Translator::probedMessage(Record record, const Fields& fields)
{
    constexpr std::uint64_t unlikeAnyRequest = std::uint64_t{1} << 63;
    if (record == Record::MpiProbe) {
        if (fields[3] != OTF2_UNDEFINED_UINT64) {
            const std::uint64_t request = fields[3] | unlikeAnyRequest;
            m_builder.receive({.kind = EndKind::Posted, .request = request});
            m_probed[{false, fields[3]}] = {fields[0], fields[1], fields[2], 0, request};
        }
        return;
    }
    auto probed = m_probed.extract({record == Record::MpiImrecv, fields[0]});
    if (!probed)
        return undefined("probed message", fields[0]);
    if (record == Record::MpiImrecvRequest) {
        m_probed[{true, fields[1]}] = probed.mapped();
    } else {
        probed.mapped()[3] = fields[1];
        message(EndKind::Completed, probed.mapped(), false);
    }
}

void Translator::collective(const Fields& fields, std::optional<std::uint64_t> request)
{
    const CommunicatorMeaning* communicator = m_catalogue.communicators.find(fields[1]);
    if (!communicator)
        return undefined("communicator", fields[1]);
    const LocationId root = fields[2] == OTF2_COLLECTIVE_ROOT_SELF
        ? m_location
        : m_catalogue.member(*communicator, fields[2], m_location);
    const CollectivePart part{m_operationName.value_or(nameAmong(m_catalogue.collectiveNames, fields[0])),
                              communicator->id, m_catalogue.processOf(root), fields[3], fields[4]};
    if (isInKernel() || (m_catalogue.converted && m_extraLane && !m_kernels.empty()))
        m_builder.endCollectiveOfWork(part, m_kernels.back().ticket);
    else
        m_builder.endCollective(part, request);
}

void Translator::metric(const Event& event)
{
    const std::vector<CounterId>* counters = m_catalogue.metrics.find(event.fields[0]);
    for (const Attribute& member : event.metricValues) {
        if (!counters || member.id >= counters->size())
            return undefined("metric", event.fields[0]);
        const CounterId counter = (*counters)[member.id];
        if (counter == CounterId::None) {
            m_builder.problem(ProblemKind::UnknownRecord, "a value of a metric of no known mode and type");
            continue;
        }
        // The event's type says what the bits are, even where the definition says otherwise.
        const bool real = m_catalogue.definitions[counter].type == ValueType::Real;
        std::uint64_t bits = member.bits;
        if (real && member.type != OTF2_TYPE_DOUBLE)
            bits = std::bit_cast<std::uint64_t>(static_cast<double>(static_cast<std::int64_t>(bits)));
        else if (!real && member.type == OTF2_TYPE_DOUBLE)
            bits = std::llrint(std::bit_cast<double>(bits));
        m_builder.sample(counter, bits);
    }
}

void Translator::io(const Event& event)
{
    const Fields& f = event.fields;
    const StringId* file = m_catalogue.handleFiles.find(f[0]);
    if (!file)
        undefined("file handle", f[0]);
    else if (event.record == Record::IoOperationBegin)
        m_builder.beginIo({f[0], f[4]}, *file, m_operationName.value_or(nameAmong(m_catalogue.ioNames, f[1])));
    else if (event.record == Record::IoOperationComplete)
        m_builder.endIo({f[0], f[2]}, f[1] == OTF2_UNDEFINED_UINT64 ? 0 : f[1]); // A failed call moved nothing.
    else
        m_builder.endIo({f[0], f[1]}, std::nullopt);
}

void Translator::finish()
{
    // A sampled frame has no leave to wait for.
    popContexts(std::ranges::find(m_contexts.rbegin(), m_contexts.rend(), true, &ContextFrame::entered).base()
                - m_contexts.begin());
    m_builder.countEvents(m_events);
}

} // namespace warpline::otf2
