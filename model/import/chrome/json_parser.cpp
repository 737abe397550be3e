#include "model/import/chrome/json_parser.h"

#include "model/import/chrome/json_numbers.h"
#include "model/trace/errors.h"

#include <simdjson.h>

#include <bit>
#include <charconv>

namespace warpline::chrome {
namespace {

namespace ondemand = simdjson::ondemand;

[[noreturn]] void rejectBatch()
{
    throw simdjson::simdjson_error(simdjson::TAPE_ERROR);
}

template <class Number>
bool readNumber(std::string_view text, ValueType type, Argument& argument)
{
    Number number{};
    const std::from_chars_result result = std::from_chars(text.data(), text.data() + text.size(), number);
    if (result.ec != std::errc() || result.ptr != text.data() + text.size())
        return false;
    argument.type = type;
    argument.bits = std::bit_cast<std::uint64_t>(number);
    return true;
}

} // namespace

/// Throws simdjson_error at the first thing that needs repair.
class BatchParser::Reader {
public:
    std::string repaired;

    std::span<const Event> read(std::string& text, std::uint64_t order)
    {
        m_events.clear();
        m_arguments.clear();
        m_argumentEnds.clear();
        if (m_compacted.size() < text.size())
            m_compacted.resize(text.size());
        m_free = m_compacted.data();
        m_hasEscapes = text.find('\\') != std::string::npos;

        text.reserve(text.size() + simdjson::SIMDJSON_PADDING);
        ondemand::document document = m_parser.iterate(text.data(), text.size(), text.capacity());
        for (ondemand::object object : document.get_array())
            readEvent(object, order++);
        if (document.current_location().error() == simdjson::SUCCESS)
            rejectBatch();

        // Only now have the arguments stopped moving.
        for (std::size_t event = 0, begin = 0; event < m_events.size(); begin = m_argumentEnds[event++])
            m_events[event].arguments = {m_arguments.data() + begin, m_argumentEnds[event] - begin};
        return m_events;
    }

private:
    /// Only inlined functions may take it. Otherwise the compiler copies each through memory, which stalls the parse.
    struct Member {
        std::string_view key;
        ondemand::value value;
        std::string_view token; ///< The whole of a string or word, but only the bracket of anything else.
    };

    [[gnu::always_inline]] Member memberOf(simdjson::simdjson_result<ondemand::field>& result)
    {
        if (result.error() != simdjson::SUCCESS)
            rejectBatch();
        ondemand::field& field = result.value_unsafe();
        Member member{{}, field.value(), field.value().raw_json_token()};
        while (member.token.size() > 1 && static_cast<unsigned char>(member.token.back()) <= ' ')
            member.token.remove_suffix(1);
        const char* const begin = field.key().raw();
        const char* end = member.token.data() - 2;
        while (*end != '"')
            --end;
        member.key = {begin, std::size_t(end - begin)};
        if (m_hasEscapes && member.key.find('\\') != std::string_view::npos)
            member.key = field.unescaped_key();
        return member;
    }

    /// A string's content, and anything else as JSON.
    [[gnu::always_inline]] std::string_view textOf(Member& member)
    {
        const std::string_view token = member.token;
        if (token[0] == '"' && !(m_hasEscapes && token.find('\\') != std::string_view::npos))
            return {token.data() + 1, token.size() - 2};
        if (token[0] == '"' || token[0] == '[' || token[0] == '{')
            return slowText(member.value, token[0]);
        if (!isJsonWord(token))
            rejectBatch();
        return token;
    }

    [[gnu::noinline]] std::string_view slowText(ondemand::value value, char first)
    {
        if (first == '"')
            return value.get_string();
        return compacted(first == '[' ? value.get_array().value().raw_json() : value.get_object().value().raw_json());
    }

    std::string_view labelOf(Member& member) { return member.token == "null" ? std::string_view() : textOf(member); }

    std::optional<std::int64_t> timeOf(Member& member)
    {
        const std::optional<std::int64_t> time = exactNanoseconds(member.token);
        return time ? time : exactNanoseconds(textOf(member));
    }

    bool flagOf(Member& member)
    {
        const std::string_view text = textOf(member);
        return text == "true" || text == "1";
    }

    /// Drops white space. simdjson does not look into what it skips, so all but integers and plain strings is checked.
    std::string_view compacted(std::string_view json)
    {
        char* const begin = m_free;
        char* end = begin;
        bool plain = true;
        for (std::size_t at = 0; at < json.size(); ++at) {
            const char c = json[at];
            if (c == '"') {
                do {
                    if (json[at] == '\\') {
                        plain = false;
                        *end++ = json[at++];
                    }
                    *end++ = json[at++];
                } while (json[at] != '"');
            }
            plain &= (c | 0x20) < 'a' || (c | 0x20) > 'z';
            *end = c;
            end += static_cast<unsigned char>(c) > ' ' ? 1 : 0;
        }
        if (!plain) {
            const RepairedValue value = repairValue(json);
            if (value.status != RepairedValue::Whole || !value.repairs.empty())
                rejectBatch();
        }
        m_free = end;
        return {begin, std::size_t(end - begin)};
    }

    [[gnu::flatten, gnu::noinline]] void readArguments(ondemand::object object)
    {
        for (auto field : object) {
            Member member = memberOf(field);
            Argument& argument = m_arguments.emplace_back();
            argument.name = member.key;
            if (isDigit(member.token[0]) && readNumber<std::uint64_t>(member.token, ValueType::Unsigned, argument))
                continue;
            const std::string_view text = textOf(member);
            if (isDigit(member.token[0]) || member.token[0] == '-') {
                // An integer beyond 64 bits keeps its digits as text.
                if (text.find_first_of(".eE") == std::string_view::npos
                        ? readNumber<std::int64_t>(text, ValueType::Signed, argument)
                        : readNumber<double>(text, ValueType::Real, argument))
                    continue;
            }
            argument.text = text;
        }
    }

    void readRareMember(Member& member, Event& event, std::string_view& boundId)
    {
        const std::string_view key = member.key;
        if (key == "id2" && member.token[0] == '{') {
            for (auto field : member.value.get_object()) {
                Member inner = memberOf(field);
                event.id = labelOf(inner);
                event.localId = inner.key == "local";
            }
        } else if (key == "bind_id") {
            boundId = labelOf(member);
        } else if (key == "s" || key == "scope") {
            event.scope = labelOf(member);
        } else if (key == "flow_in") {
            event.flowIn = flagOf(member);
        } else if (key == "flow_out") {
            event.flowOut = flagOf(member);
        } else if (key == "sf") {
            event.stackFrame = labelOf(member);
        } else {
            textOf(member); // Only to check it.
        }
    }

    [[gnu::flatten, gnu::noinline]] void readEvent(ondemand::object object, std::uint64_t order)
    {
        Event& event = m_events.emplace_back(m_blank);
        event.order = order;
        std::string_view boundId;
        bool empty = true;
        for (auto field : object) {
            empty = false;
            Member member = memberOf(field);
            const std::string_view key = member.key;
            if (key == "ph") {
                const std::string_view phase = labelOf(member);
                event.phase = phase.size() == 1 ? phase[0] : '\0';
            } else if (key == "cat") {
                event.category = labelOf(member);
            } else if (key == "name") {
                event.name = labelOf(member);
            } else if (key == "pid") {
                event.process = labelOf(member);
            } else if (key == "tid") {
                event.thread = labelOf(member);
            } else if (key == "ts") {
                event.time = timeOf(member);
            } else if (key == "dur") {
                event.duration = timeOf(member);
            } else if (key == "args" && member.token[0] == '{') {
                readArguments(member.value.get_object());
            } else if (key == "id") {
                event.id = labelOf(member);
            } else {
                readRareMember(member, event, boundId);
            }
        }
        if (!boundId.empty() && (event.id.empty() || event.flowIn || event.flowOut))
            event.id = boundId;
        if (empty)
            m_events.pop_back();
        else
            m_argumentEnds.push_back(m_arguments.size());
    }

    ondemand::parser m_parser;
    Event m_blank; ///< Copying it is faster than the `rep stos` that clears a new one.
    std::vector<Event> m_events;
    std::vector<Argument> m_arguments;
    std::vector<std::size_t> m_argumentEnds;
    std::string m_compacted; ///< As long as the batch, so that it never moves.
    char* m_free = nullptr;
    bool m_hasEscapes = false;
};

BatchParser::BatchParser()
    : m_reader(std::make_unique<Reader>())
{
}

BatchParser::~BatchParser() = default;

std::span<const Event> BatchParser::parse(Batch& batch, const std::filesystem::path& file, ProblemLog& problems)
{
    // An event has at least two bytes, so counting on from the batch's offset never reaches that of the next.
    try {
        return m_reader->read(batch.text, batch.place.offset);
    } catch (const simdjson::simdjson_error&) {
        m_reader->repaired = repairedBatch({problems, file, batch.place, batch.events()});
    }
    try {
        return m_reader->read(m_reader->repaired, batch.place.offset);
    } catch (const simdjson::simdjson_error& error) {
        throw Error(batch.place.describe(file, std::string("the events from here on cannot be read: ") + error.what()));
    }
}

} // namespace warpline::chrome
