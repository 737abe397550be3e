// Translator: the key-value lists of records, and what they say about launches and waits.
#include "model/import/otf/translator.h"
#include "model/trace/fact_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace warpline::otf {

Translator::Value Translator::valueOf(OTF_KeyValueList* list, const OTF_KeyValuePair& pair, StringId name)
{
    const auto whole = [&]<class Number>(Number number) {
        return Value{name, std::is_signed_v<Number> ? ValueType::Signed : ValueType::Unsigned,
                     static_cast<std::uint64_t>(number)};
    };
    const auto real = [&](double number) { return Value{name, ValueType::Real, std::bit_cast<std::uint64_t>(number)}; };
    const auto text = [&](std::string_view words) {
        return Value{name, ValueType::Text, indexOf(m_stage.string(words))};
    };
    const OTF_Value& value = pair.value;
    switch (pair.type) {
    case OTF_CHAR:
        return text({&value.otf_char, 1});
    case OTF_INT8:
        return whole(value.otf_int8);
    case OTF_UINT8:
        return whole(value.otf_uint8);
    case OTF_INT16:
        return whole(value.otf_int16);
    case OTF_UINT16:
        return whole(value.otf_uint16);
    case OTF_INT32:
        return whole(value.otf_int32);
    case OTF_UINT32:
        return whole(value.otf_uint32);
    case OTF_INT64:
        return whole(value.otf_int64);
    case OTF_FLOAT:
        return real(value.otf_float);
    case OTF_DOUBLE:
        return real(value.otf_double);
    case OTF_BYTE_ARRAY:
        break;
    default:
        return whole(value.otf_uint64);
    }

    // A long array comes in pieces, each of which has the length of all that is left.
    std::vector<std::uint8_t> bytes;
    for (const OTF_KeyValuePairList* entry = list->kvBegin; entry != list->kvCurrent; entry = entry->kvNext) {
        const byte_array& piece = entry->kvPair.value.otf_byte_array;
        if (entry->kvPair.key == pair.key && entry->kvPair.type == OTF_BYTE_ARRAY)
            bytes.insert(bytes.end(), piece.array, piece.array + std::min<std::size_t>(piece.len, sizeof piece.array));
    }
    const std::string words(bytes.begin(), bytes.end() - (!bytes.empty() && bytes.back() == 0 ? 1 : 0));
    const bool readable = std::ranges::all_of(words, [](char letter) { return letter >= ' ' && letter <= '~'; });
    return text(readable ? words : fmt::format("{:02x}", fmt::join(bytes, " ")));
}

/// Returns the stream that the list names, if any.
const Place* Translator::readValues(OTF_KeyValueList* list, std::vector<Value>& values)
{
    if (!list)
        return nullptr;
    const Place* stream = nullptr;
    const OTF_KeyValuePair* before = nullptr;
    for (const OTF_KeyValuePairList* entry = list->kvBegin; entry != list->kvCurrent; entry = entry->kvNext) {
        const OTF_KeyValuePair& pair = entry->kvPair;
        if (const auto* last = std::exchange(before, &pair); last && last->key == pair.key)
            continue;
        const KeyMeaning* key = m_catalogue.keys.find(m_stream, pair.key);
        if (!key) {
            undefined("key", pair.key);
        } else if (key->role != KeyRole::Hidden) {
            const Value value = valueOf(list, pair, key->name);
            const Place* named = key->role == KeyRole::Stream ? m_catalogue.placeOf(value.bits) : nullptr;
            if (named && named->isStream())
                addStream(*(stream = named), values);
            else
                values.push_back(value);
        }
    }
    return stream;
}

void Translator::addStream(const Place& stream, std::vector<Value>& values) const
{
    if (stream.location.device >= 0)
        values.push_back({m_deviceFact, ValueType::Unsigned, static_cast<std::uint64_t>(stream.location.device)});
    if (stream.location.stream >= 0)
        values.push_back({m_streamFact, ValueType::Unsigned, static_cast<std::uint64_t>(stream.location.stream)});
}

void Translator::writeValues(const std::vector<Value>& values)
{
    for (const Value& value : values)
        m_writer.fact(value.name, value.type, value.bits);
}

void Translator::writeValues(OTF_KeyValueList* list)
{
    m_values.clear();
    readValues(list, m_values);
    writeValues(m_values);
}

void Translator::noteValues(OTF_KeyValueList* list)
{
    if (list && list->count > 0) {
        point(m_process->now);
        writeValues(list);
    }
}

void Translator::describeCall(Frame& frame, OTF_KeyValueList* list, bool entering)
{
    const FunctionMeaning& function = *frame.function;
    m_values.clear();
    const Place* stream = readValues(list, m_values);
    if (entering && !function.dependency.empty()) {
        m_values.push_back(
            {m_stage.string(facts::dependency), ValueType::Text, indexOf(m_stage.string(function.dependency))});
    }
    writeValues(m_values);

    // Where no call says which stream it uses, there is no doubt only if there is no choice.
    if (!stream && (function.launches == LaunchKind::NextCopy || !m_catalogue.launchesNameStreams))
        stream = m_process->place->onlyStream;
    if (stream && function.launches != LaunchKind::None && !std::exchange(frame.launched, true))
        m_writer.launch({function.launches, stream->token});
}

} // namespace warpline::otf
