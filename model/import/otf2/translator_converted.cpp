// Translator: archives that `warpline convert` wrote. They say outright what others leave to convention.
#include "model/import/otf2/converted.h"
#include "model/import/otf2/translator.h"

#include <algorithm>

namespace warpline::otf2 {

const Attribute* Translator::attributeMeaning(const Event& event, Meaning meaning) const
{
    for (const Attribute& attribute : event.attributes) {
        if (const NamedValue* name = m_catalogue.attributes.find(attribute.id); name && name->meaning == meaning)
            return &attribute;
    }
    return nullptr;
}

StringId Translator::textOf(const Attribute& value)
{
    const auto [text, added] = m_texts.try_emplace({value.type, value.bits});
    if (added)
        text->second = m_strings.intern(m_catalogue.describe(value.type, value.bits));
    return text->second;
}

Work Translator::convertedWork(const Event& event, FunctionId function)
{
    Work work{{.kind = indexOf(OperationKind::Other), .function = indexOf(function)}};
    for (const Attribute& attribute : event.attributes) {
        const NamedValue* name = m_catalogue.attributes.find(attribute.id);
        const Meaning meaning = name ? name->meaning : Meaning::None;
        if (meaning == Meaning::Work) {
            const auto& words = extension::workNames;
            const auto kind = std::ranges::find(words, m_catalogue.global.text(attribute.bits)) - words.begin();
            work.row.kind = std::min<std::uint64_t>(kind, indexOf(OperationKind::Other));
        } else if (meaning == Meaning::Direction) {
            for (std::size_t i = 0; i < directionCount; ++i) {
                if (directionName(Direction(i)) == m_catalogue.global.text(attribute.bits))
                    work.row.direction = i;
            }
        } else if (meaning == Meaning::WholeDuration) {
            work.row.duration = std::min(attribute.bits, timeLimit - 1 - m_builder.now());
        } else if (meaning == Meaning::Link) {
            work.launch = {LaunchKind::Correlation, attribute.bits};
        } else if (meaning == Meaning::SharedBytes) {
            work.row.sharedBytes1 = attribute.bits + 1;
        } else if (meaning >= Meaning::Bytes) {
            describeWork(work, meaning, attribute.bits);
        }
    }
    return work;
}

void Translator::enterConverted(const Event& event, FunctionId function)
{
    std::optional<std::uint64_t> ticket;
    if (m_extraLane || (m_builder.depth() == 0 && attributeMeaning(event, Meaning::Work))) {
        ticket = m_builder.beginWork(convertedWork(event, function), m_extraLane ? Box::ExtraLane : Box::FirstFreeLane);
        m_kernels.push_back({function, *ticket});
    } else {
        if (attributeMeaning(event, Meaning::Task))
            m_builder.resume(function);
        else
            m_builder.enter(function);
        if (const Attribute* link = attributeMeaning(event, Meaning::Link))
            m_builder.launch({LaunchKind::Correlation, link->bits});
    }
    for (const Attribute& attribute : event.attributes) {
        const NamedValue* name = m_catalogue.attributes.find(attribute.id);
        if (!name) {
            undefined("attribute", attribute.id);
        } else if (name->meaning < Meaning::Work) {
            const ValueType type = valueTypeOf(attribute.type);
            m_builder.fact(name->name, type, type == ValueType::Text ? indexOf(textOf(attribute)) : attribute.bits,
                           ticket);
        }
    }
}

void Translator::leaveConverted(FunctionId function, bool suspends)
{
    if (!m_kernels.empty() && (m_extraLane || m_builder.depth() <= 1)) {
        m_builder.endWork(m_kernels.back().ticket);
        m_kernels.pop_back();
    } else if (m_extraLane) {
        m_builder.problem(ProblemKind::StrayLeave, m_catalogue.definitions[function].rawName);
    } else if (suspends && m_builder.topCall().function == function) {
        m_builder.suspend();
    } else {
        m_builder.leave(function);
    }
}

void Translator::oneSidedConverted(const Event& event)
{
    const Fields& f = event.fields;
    if (attributeMeaning(event, Meaning::Repeated))
        return;
    if (const Attribute* region = attributeMeaning(event, Meaning::Region)) {
        m_copies[f[3]].push_back(m_builder.beginWork(convertedWork(event, meaningOf(region->bits).onHost), Box::None));
        return;
    }
    const WindowMeaning* window = m_catalogue.windows.find(f[0]);
    if (!window)
        return undefined("window", f[0]);
    const CommunicatorMeaning* communicator = m_catalogue.communicators.find(window->communicator);
    const LocationId peer = communicator ? m_catalogue.member(*communicator, f[1], m_location) : LocationId::None;
    if (event.record == Record::RmaAtomic)
        m_builder.oneSided(OneSidedKind::Atomic, m_catalogue.processOf(peer), window->name, f[3]);
    else
        m_builder.oneSided(event.record == Record::RmaPut ? OneSidedKind::Put : OneSidedKind::Get,
                           m_catalogue.processOf(peer), window->name, f[2]);
}

void Translator::convertedEvent(const Event& event)
{
    ++m_events;
    const Fields& f = event.fields;
    switch (event.record) {
    case Record::Enter:
        return enterConverted(event, meaningOf(f[0]).onHost);
    case Record::Leave:
        return leaveConverted(meaningOf(f[0]).onHost, attributeMeaning(event, Meaning::Task) != nullptr);
    case Record::ParameterUnsignedInt:
        if (const NamedValue* name = m_catalogue.parameters.find(f[0]); name && !m_kernels.empty())
            describeWork(m_builder.openWork(m_kernels.back().ticket), name->meaning, f[1]);
        return;
    case Record::RmaPut:
    case Record::RmaGet:
    case Record::RmaAtomic:
        return oneSidedConverted(event);
    case Record::RmaOpCompleteBlocking:
        if (const auto copies = m_copies.extract(f[1])) {
            for (const std::uint64_t ticket : copies.mapped())
                m_builder.endWork(ticket);
        }
        return;
    case Record::MpiCollectiveBegin:
        if (m_extraLane)
            return;
        break;
    default:
        break;
    }
    const Attribute* operation = attributeMeaning(event, Meaning::Operation);
    m_operationName = operation ? std::optional(textOf(*operation)) : std::nullopt;
    translate(event);
}

} // namespace warpline::otf2
