// Otf2Lane: calls, work and their attributes.
#include "model/export/convert/otf2_lane.h"

#include "model/import/otf2/converted.h"
#include "model/trace/operations.h"

namespace warpline::convert {
namespace {

/// By ValueType.
constexpr std::array<OTF2_Type, 4> factTypes{OTF2_TYPE_UINT64, OTF2_TYPE_INT64, OTF2_TYPE_DOUBLE, OTF2_TYPE_STRING};

/// libotf2 takes 1,024 attributes an event, and the extension needs some.
constexpr std::size_t mostFacts = 1000;

} // namespace

FactAttributes::FactAttributes(const Definitions& definitions, Otf2Writer& writer)
    : m_definitions(definitions)
    , m_writer(writer)
{
}

OTF2_AttributeRef FactAttributes::referenceOf(const Key& key)
{
    using otf2::extension::attributes;
    const std::scoped_lock lock(m_mutex);
    const auto [entry, added] = m_references.try_emplace(key, OTF2_UNDEFINED_ATTRIBUTE);
    std::string name = m_definitions[std::get<0>(key)];
    if (!added || name.starts_with("WARPLINE::"))
        return entry->second;
    const OTF2_Type type = factTypes[indexOf(std::get<1>(key))];
    for (std::size_t i = 0; i < attributes.size(); ++i) {
        using Known = otf2::extension::Key;
        const bool ofWork = Known(i) == Known::Bytes || (Known(i) >= Known::GridX && Known(i) <= Known::BlockZ);
        if (!ofWork && name == attributes[i].label && type == attributes[i].type)
            name = attributes[i].name;
    }
    return entry->second = m_writer.addAttribute(name, type);
}

Otf2Lane::Otf2Lane(const Definitions& definitions, const Otf2Plan& plan, const Otf2Plan::PlannedLane& lane,
                   Otf2Writer& writer, FactAttributes& facts)
    : m_definitions(definitions)
    , m_plan(plan)
    , m_location(definitions[lane.id.location])
    , m_writer(writer)
    , m_facts(facts)
    , m_out(writer.events(lane.location))
    , m_list(OTF2_AttributeList_New(), &OTF2_AttributeList_Delete)
{
}

OTF2_AttributeRef Otf2Lane::attribute(const char* name, OTF2_Type type)
{
    const auto [entry, added] = m_names.try_emplace(name);
    if (added)
        entry->second = m_writer.attribute(name, type);
    return entry->second;
}

void Otf2Lane::number(const char* name, std::uint64_t value)
{
    m_writer.check(OTF2_AttributeList_AddUint64(m_list.get(), attribute(name, OTF2_TYPE_UINT64), value));
}

void Otf2Lane::number(otf2::extension::Key key, std::uint64_t value)
{
    number(otf2::extension::attributes[indexOf(key)].name, value);
}

void Otf2Lane::word(const char* name, std::string_view text)
{
    const auto [entry, added] = m_words.try_emplace(text);
    if (added)
        entry->second = m_writer.string(std::string(text));
    m_writer.check(OTF2_AttributeList_AddStringRef(m_list.get(), attribute(name, OTF2_TYPE_STRING), entry->second));
}

void Otf2Lane::parameter(const char* name, std::uint64_t value)
{
    const auto [entry, added] = m_names.try_emplace(name);
    if (added)
        entry->second = m_writer.parameter(name, OTF2_PARAMETER_TYPE_UINT64);
    write(OTF2_EvtWriter_ParameterUnsignedInt, entry->second, value);
}

void Otf2Lane::addFacts(const std::vector<FactValue>& facts)
{
    const auto kept = std::span(facts).first(std::min(facts.size(), mostFacts));
    if (kept.size() < facts.size())
        m_facts.dropped += facts.size() - kept.size();
    for (auto fact = kept.begin(); fact != kept.end(); ++fact) {
        const auto repeat = std::count_if(kept.begin(), fact, [&](const FactValue& f) { return f.name == fact->name; });
        const auto [attribute, isNew] = m_factAttributes.try_emplace({fact->name, fact->type, repeat});
        if (isNew)
            attribute->second = m_facts.referenceOf(attribute->first);
        if (attribute->second == OTF2_UNDEFINED_ATTRIBUTE) {
            ++m_facts.dropped;
            continue;
        }
        OTF2_AttributeValue value{.uint64 = fact->bits};
        if (fact->type == ValueType::Text) {
            const auto [text, added] = m_texts.try_emplace(fact->bits);
            if (added)
                text->second = m_writer.string(m_definitions.strings[fact->bits]);
            value.stringRef = text->second;
        }
        m_writer.check(
            OTF2_AttributeList_AddAttribute(m_list.get(), attribute->second, factTypes[indexOf(fact->type)], value));
    }
}

void Otf2Lane::addWork(const OperationRow& row)
{
    using otf2::extension::Key;
    word(otf2::extension::work, otf2::extension::workNames[row.kind]);
    if (row.direction != indexOf(Direction::Unknown))
        word(otf2::extension::direction, directionName(static_cast<Direction>(row.direction)));
    if (row.bytes1 != 0)
        number(Key::Bytes, row.bytes1 - 1);
    if (row.sharedBytes1 != 0)
        number(otf2::extension::sharedBytes, row.sharedBytes1 - 1);
    if (row.duration != 0)
        number(otf2::extension::wholeDuration, row.duration);
    const auto addAxes = [this](Key first, const Extent& axes) {
        for (std::size_t i = 0; i < axes.size() && axes != Extent{} && axes != Extent{axes[0], 1, 1}; ++i)
            number(static_cast<Key>(indexOf(first) + i), axes[i]);
    };
    addAxes(Key::GridX, {row.gridX, row.gridY, row.gridZ});
    addAxes(Key::BlockX, {row.blockX, row.blockY, row.blockZ});
}

void Otf2Lane::enter(const Opening& opening)
{
    m_now = opening.time;
    addFacts(opening.facts);
    if (opening.resumes)
        word(otf2::extension::task, "resumed");
    if (opening.link != 0)
        number(otf2::extension::link, opening.link);
    if (opening.work)
        addWork(*opening.work);
    write(OTF2_EvtWriter_Enter, m_plan.regions[indexOf(opening.function)]);
    if (++m_depth > 1 || !opening.work)
        return;

    const OperationRow& row = *opening.work;
    if (const std::uint64_t blocks = row.gridX * row.gridY * row.gridZ)
        parameter("blocks per grid", blocks);
    if (const std::uint64_t threads = row.blockX * row.blockY * row.blockZ)
        parameter("threads per block", threads);
    if (row.registers1 != 0)
        parameter("registers per thread", row.registers1 - 1);
    const bool toDevice = row.direction == indexOf(Direction::HtoD);
    m_inCopy = row.kind == indexOf(OperationKind::Copy) && m_location.kind == LocationKind::Stream && row.bytes1 != 0
        && (toDevice || row.direction == indexOf(Direction::DtoH));
    if (m_inCopy) {
        number(otf2::extension::repeated, 1);
        write(toDevice ? OTF2_EvtWriter_RmaGet : OTF2_EvtWriter_RmaPut, m_plan.copyWindows.at(m_location.process), 0,
              row.bytes1 - 1, 0);
    }
}

void Otf2Lane::leave(FunctionId function, std::uint64_t time, bool suspends)
{
    m_now = time;
    if (--m_depth == 0 && std::exchange(m_inCopy, false))
        write(OTF2_EvtWriter_RmaOpCompleteBlocking, m_plan.copyWindows.at(m_location.process), 0);
    if (suspends)
        word(otf2::extension::task, "suspended");
    write(OTF2_EvtWriter_Leave, m_plan.regions[indexOf(function)]);
}

void Otf2Lane::measurement(std::uint64_t time, OTF2_MeasurementMode mode)
{
    m_now = std::max(m_now, time);
    write(OTF2_EvtWriter_MeasurementOnOff, mode);
}

} // namespace warpline::convert
