#include "model/import/chrome/json_repair.h"

#include "model/import/chrome/json_limits.h"
#include "model/import/chrome/json_numbers.h"
#include "model/import/chrome/json_scan.h"
#include "model/trace/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace warpline::chrome {
namespace {

/// Members that return bool return false once the result's status is set.
class ValueRepairer {
public:
    explicit ValueRepairer(std::string_view text)
        : m_text(text)
    {
    }

    RepairedValue readValue()
    {
        value(0);
        return result();
    }

    RepairedValue readKey()
    {
        key();
        return result();
    }

private:
    RepairedValue result()
    {
        m_result.length = std::min(m_at, m_text.size());
        return std::move(m_result);
    }

    char charAt(std::size_t at) const { return at < m_text.size() ? m_text[at] : '\0'; }

    char next()
    {
        m_at = pastSpace(m_text, m_at);
        return charAt(m_at);
    }

    bool fail(const char* fault)
    {
        m_result.status = m_at >= m_text.size() ? RepairedValue::Cut : RepairedValue::Malformed;
        m_result.fault = fault;
        return false;
    }

    void note(std::size_t at, const char* what, ProblemKind kind = ProblemKind::RepairedSyntax)
    {
        m_result.repairs.push_back({kind, at, what});
    }

    bool value(int depth)
    {
        const char first = next();
        if (first == '{' || first == '[')
            return container(first == '{', depth + 1);
        return first == '"' ? string(false) : word();
    }

    bool container(bool isObject, int depth)
    {
        if (depth > nestingLimit) {
            m_result.status = RepairedValue::TooDeep;
            return false;
        }
        const char closer = isObject ? '}' : ']';
        m_result.json += m_text[m_at++];
        while (next() != closer) {
            if (!(isObject ? member(depth) : value(depth)))
                return false;
            if (next() == closer)
                break;
            if (next() != ',')
                return fail("a comma or a closing bracket is missing");
            const std::size_t comma = m_at++;
            if (next() == closer)
                note(comma, "a comma before a closing bracket");
            else
                m_result.json += ',';
        }
        m_result.json += m_text[m_at++];
        return true;
    }

    bool key()
    {
        if (next() != '"')
            return fail("the name of a member is missing");
        if (!string(true))
            return false;
        if (next() != ':')
            return fail("a colon is missing");
        ++m_at;
        return true;
    }

    bool member(int depth)
    {
        m_result.hasPhase |= depth == 1 && m_text.substr(m_at, 4) == "\"ph\"";
        if (!key())
            return false;
        m_result.json += ':';
        if (next() != ',' && next() != '}')
            return value(depth);
        note(m_at, "a member without a value");
        m_result.json += "null";
        return true;
    }

    /// Numbers, and whatever printf or Python makes of one: inf, -nan(ind), 1.#INF, 0x1f, None.
    bool word()
    {
        const auto belongs = [](char c) {
            return isDigit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z')
                || std::string_view("+-.#()_").find(c) != std::string_view::npos;
        };
        const std::size_t start = m_at;
        while (belongs(charAt(m_at)))
            ++m_at;
        if (m_at == start || m_at == m_text.size())
            return fail("a value is missing");
        const std::string_view text = m_text.substr(start, m_at - start);
        if (isJsonWord(text)) {
            m_result.json += text;
        } else {
            note(start, "a word such as inf or nan is kept as text");
            m_result.json.append("\"").append(text).append("\"");
        }
        return true;
    }

    /// Whether what follows the quote at `at` may follow a string. The end of the text may.
    bool endsString(std::size_t at) const
    {
        at = pastSpace(m_text, at + 1);
        return at == m_text.size() || m_text[at] == ',' || m_text[at] == '}' || m_text[at] == ']';
    }

    /// The code unit of a `\u` escape at `at`.
    std::optional<unsigned> codeUnit(std::size_t at) const
    {
        if (at + 6 > m_text.size() || m_text[at] != '\\' || m_text[at + 1] != 'u')
            return std::nullopt;
        unsigned unit = 0;
        const char* const digits = m_text.data() + at + 2;
        return std::from_chars(digits, digits + 4, unit, 16).ptr == digits + 4 ? std::optional(unit) : std::nullopt;
    }

    /// Zero if the backslash at `at` starts no valid escape.
    std::size_t escapeLength(std::size_t at) const
    {
        const std::optional<unsigned> unit = codeUnit(at);
        if (!unit)
            return std::string_view("\"\\/bfnrt").find(charAt(at + 1)) == std::string_view::npos ? 0 : 2;
        if (*unit >> 11 != 0xd800 >> 11)
            return 6;
        return *unit < 0xdc00 && codeUnit(at + 6).value_or(0) >> 10 == 0xdc00 >> 10 ? 12 : 0;
    }

    struct StringFaults {
        std::size_t backslash = 0; ///< The place of the first, or zero.
        std::size_t quote = 0;
        std::size_t control = 0;
        bool isPath = false; ///< Its writer escapes nothing, so `\t` is no tab either.
        bool beyondAscii = false;
    };

    /// Moves to the closing quote.
    bool findStringEnd(bool isKey, StringFaults& faults)
    {
        const auto mark = [&](std::size_t& first) { first = first != 0 ? first : m_at; };
        for (++m_at; m_at < m_text.size(); ++m_at) {
            const auto c = static_cast<unsigned char>(m_text[m_at]);
            if (c == '"') {
                if (isKey || endsString(m_at))
                    return true;
                // That is the end of a later key, so going on would swallow members.
                if (charAt(pastSpace(m_text, m_at + 1)) == ':')
                    return fail("a quote is out of place");
                mark(faults.quote);
            } else if (c == '\\') {
                const std::size_t length = escapeLength(m_at);
                if (length == 0) {
                    mark(faults.backslash);
                    faults.isPath |= !codeUnit(m_at) && charAt(m_at + 1) != '\'';
                } else if (!faults.isPath || m_text[m_at + 1] != '"' || !endsString(m_at + 1)) {
                    m_at += length - 1;
                }
            } else if (c < ' ') {
                mark(faults.control);
            } else if (c >= 0x80) {
                faults.beyondAscii = true;
            }
        }
        return fail("a string is not closed");
    }

    std::string escaped(std::size_t at, std::size_t end, bool isPath) const
    {
        std::string json;
        while (at < end) {
            const char c = m_text[at];
            std::size_t length = c == '\\' ? escapeLength(at) : 0;
            if (at + length > end || (isPath && length == 2 && m_text[at + 1] != '\\' && m_text[at + 1] != '"'))
                length = 0;
            if (length != 0)
                json += m_text.substr(at, length);
            else if (c == '\\' || c == '"')
                json += {'\\', c};
            else if (static_cast<unsigned char>(c) < ' ')
                json += fmt::format("\\u{:04x}", int(c));
            else
                json += c;
            at += std::max<std::size_t>(length, 1);
        }
        return json;
    }

    bool string(bool isKey)
    {
        const std::size_t start = m_at + 1;
        StringFaults faults;
        if (!findStringEnd(isKey, faults))
            return false;
        std::string_view content = m_text.substr(start, m_at - start);
        std::string mended;
        if (faults.backslash != 0)
            note(faults.backslash, "a backslash that starts no escape is kept");
        if (faults.quote != 0)
            note(faults.quote, "a quote within a string is kept");
        if (faults.control != 0)
            note(faults.control, "a control character within a string is kept");
        if (faults.backslash != 0 || faults.quote != 0 || faults.control != 0)
            content = mended = escaped(start, m_at, faults.isPath);
        if (faults.beyondAscii) {
            std::string valid = validText(content);
            if (valid != content) {
                note(start, "a string is not UTF-8", ProblemKind::InvalidText);
                content = mended = std::move(valid);
            }
        }
        m_result.json += '"';
        m_result.json += content;
        m_result.json += '"';
        ++m_at;
        return true;
    }

    std::string_view m_text;
    std::size_t m_at = 0;
    RepairedValue m_result;
};

} // namespace

RepairedValue repairValue(std::string_view text)
{
    return ValueRepairer(text).readValue();
}

RepairedValue repairKey(std::string_view text)
{
    return ValueRepairer(text).readKey();
}

} // namespace warpline::chrome
