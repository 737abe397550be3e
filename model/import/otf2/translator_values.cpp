// Translator: attributes and parameters, some of which describe GPU work or link it to its launch.
#include "model/import/otf2/translator.h"

namespace warpline::otf2 {

ValueType valueTypeOf(OTF2_Type type)
{
    if (type >= OTF2_TYPE_INT8 && type <= OTF2_TYPE_INT64)
        return ValueType::Signed;
    if (type == OTF2_TYPE_FLOAT || type == OTF2_TYPE_DOUBLE)
        return ValueType::Real;
    return type >= OTF2_TYPE_STRING ? ValueType::Text : ValueType::Unsigned;
}

void Translator::attributes(const Event& event)
{
    const RegionMeaning* entered = event.record == Record::Enter ? m_catalogue.regions.find(event.fields[0]) : nullptr;
    for (const Attribute& attribute : event.attributes) {
        if (const NamedValue* name = m_catalogue.attributes.find(attribute.id))
            value(*name, attribute, entered ? entered->launches : OperationKind::Other);
        else
            undefined("attribute", attribute.id);
    }
}

void Translator::value(const NamedValue& name, const Attribute& value, OperationKind launches)
{
    const ValueType type = valueTypeOf(value.type);
    const bool whole = type == ValueType::Unsigned || type == ValueType::Signed;
    const std::optional<std::uint64_t> work = m_begunCopy || m_kernels.empty() ? m_begunCopy : m_kernels.back().ticket;
    if (whole && work && m_onStream && describeWork(m_builder.openWork(*work), name.meaning, value.bits))
        return;
    if (whole && name.meaning == Meaning::Correlation && !m_overlaps)
        m_builder.launch({LaunchKind::Correlation, value.bits});
    if (whole && name.meaning == Meaning::CallSite && !m_onStream)
        m_builder.launch({LaunchKind::CallSite, value.bits});
    if (name.meaning == Meaning::Stream && launches != OperationKind::Other) {
        const auto kind = launches == OperationKind::Kernel ? LaunchKind::NextKernel : LaunchKind::NextCopy;
        if (const auto stream = m_catalogue.locations.find(value.bits); stream != m_catalogue.locations.end())
            m_builder.launch({kind, indexOf(stream->second)});
    }

    const std::uint64_t bits = type == ValueType::Text ? indexOf(textOf(value)) : value.bits;
    m_builder.fact(name.name, type, bits, m_builder.depth() <= 1 ? work : std::nullopt);
}

} // namespace warpline::otf2
