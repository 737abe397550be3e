#include "model/query/quantity.h"

#include "model/export/table_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace warpline {
namespace {

bool startsCounterName(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

bool continuesCounterName(char c)
{
    return startsCounterName(c) || (c >= '0' && c <= '9') || c == ':' || c == '.';
}

class QuantityParser {
public:
    using Kind = QuantityStep::Kind;

    QuantityParser(std::string_view text, const Definitions& definitions, const std::vector<NamedCounter>& counters,
                   std::optional<CounterMode> mode)
        : m_text(text)
        , m_definitions(definitions)
        , m_counters(counters)
        , m_mode(mode)
    {
    }

    Quantity parse()
    {
        if (m_text.size() > longestExpression)
            fail(longestExpression, fmt::format("an expression may have no more than {} bytes", longestExpression));
        sum();
        if (skipSpace() < m_text.size())
            fail(m_at, m_text[m_at] == ')' ? "this ')' closes nothing" : "expected + - * / or the end");
        if (m_operands == 0)
            fail(0, "an expression must name a counter or a share");
        m_result.name = m_text;
        if (m_result.steps.size() > 1)
            m_result.unit.clear();
        return std::move(m_result);
    }

private:
    [[noreturn]] void fail(std::size_t at, const std::string& cause) const
    {
        const auto characters = std::ranges::count_if(m_text.substr(0, at), [](char c) { return (c & 0xc0) != 0x80; });
        throw ExpressionError(characters + 1, cause);
    }

    std::size_t skipSpace() { return m_at = std::min(m_text.find_first_not_of(" \t\r\n", m_at), m_text.size()); }
    char peek() { return skipSpace() < m_text.size() ? m_text[m_at] : '\0'; }

    bool take(char c)
    {
        const bool there = peek() == c;
        m_at += there;
        return there;
    }

    void close()
    {
        if (!take(')'))
            fail(m_at, "expected ')'");
    }

    void sum()
    {
        product();
        for (char c = peek(); take('+') || take('-'); c = peek()) {
            product();
            m_result.steps.push_back({c == '+' ? Kind::Add : Kind::Subtract});
        }
    }

    void product()
    {
        factor();
        for (char c = peek(); take('*') || take('/'); c = peek()) {
            factor();
            m_result.steps.push_back({c == '*' ? Kind::Multiply : Kind::Divide});
        }
    }

    void factor()
    {
        const char c = peek();
        const std::size_t start = m_at;
        if (++m_depth > deepestExpression)
            fail(start, fmt::format("an expression may nest no more than {} deep", deepestExpression));
        if (take('-')) {
            factor();
            m_result.steps.push_back({Kind::Negate});
        } else if (take('(')) {
            sum();
            close();
        } else if ((c >= '0' && c <= '9') || c == '.') {
            number();
        } else if (const std::string word = name("a number, a counter or '('"); c != '"' && take('(')) {
            call(word, start);
        } else {
            counter(word, start, m_mode);
        }
        --m_depth;
    }

    void number()
    {
        double value = 0;
        const auto result = std::from_chars(m_text.data() + m_at, m_text.data() + m_text.size(), value);
        if (result.ec != std::errc{})
            fail(m_at, "this number cannot be read");
        m_at = result.ptr - m_text.data();
        m_result.steps.push_back({Kind::Number, value});
    }

    std::string name(const std::string& expected)
    {
        const std::size_t start = skipSpace();
        std::string word;
        if (take('"')) {
            for (; m_at < m_text.size() && m_text[m_at] != '"'; ++m_at) {
                m_at += m_text[m_at] == '\\' && m_at + 1 < m_text.size();
                word += m_text[m_at];
            }
            if (!take('"'))
                fail(start, "this quote is never closed");
            return word;
        }
        if (!startsCounterName(peek()))
            fail(start, "expected " + expected);
        while (m_at < m_text.size() && continuesCounterName(m_text[m_at]))
            word += m_text[m_at++];
        return word;
    }

    void call(const std::string& function, std::size_t start)
    {
        const std::size_t inside = skipSpace();
        if (function == "rate" || function == "value") {
            counter(name("a counter's name"), inside, function == "rate" ? CounterMode::Rate : CounterMode::Value);
        } else if (function == "share") {
            share(name("a group's name"), inside);
        } else if (function == "abs") {
            sum();
            m_result.steps.push_back({Kind::Abs});
        } else if (function == "min" || function == "max") {
            sum();
            if (peek() != ',')
                fail(m_at, "expected ',' and a second value");
            while (take(',')) {
                sum();
                m_result.steps.push_back({function == "min" ? Kind::Min : Kind::Max});
            }
        } else {
            fail(start, "there is no function '" + function + "'. Use rate, value, share, min, max or abs");
        }
        close();
    }

    void counter(const std::string& word, std::size_t start, std::optional<CounterMode> mode)
    {
        const auto found = std::ranges::find(m_counters, word, &NamedCounter::name);
        if (found == m_counters.end())
            fail(start, "this trace has no counter '" + printable(word) + "'");
        const auto known = std::ranges::find(m_result.counters, word, &NamedCounter::name);
        const std::size_t place = known - m_result.counters.begin();
        if (known == m_result.counters.end())
            m_result.counters.push_back(*found);
        m_result.steps.push_back({Kind::Counter, 0, place, mode.value_or(found->usualMode)});
        m_result.unit = found->unitIn(m_result.steps.back().mode);
        ++m_operands;
    }

    void share(const std::string& word, std::size_t start)
    {
        const auto found = std::ranges::find(m_definitions.groups, word, &GroupStyle::name);
        if (found == m_definitions.groups.end())
            fail(start, "there is no group '" + printable(word) + "'");
        m_result.steps.push_back({Kind::Share, 0, static_cast<std::size_t>(found - m_definitions.groups.begin())});
        m_result.unit = "%";
        ++m_operands;
    }

    std::string_view m_text;
    const Definitions& m_definitions;
    const std::vector<NamedCounter>& m_counters;
    std::optional<CounterMode> m_mode;
    std::size_t m_at = 0;
    int m_depth = 0;
    int m_operands = 0;
    Quantity m_result;
};

} // namespace

ExpressionError::ExpressionError(std::size_t place, const std::string& cause)
    : Error(fmt::format("Column {} of the expression: {}.", place, cause))
    , column(place)
{
}

Quantity counterQuantity(const NamedCounter& counter, std::optional<CounterMode> mode)
{
    const CounterMode used = mode.value_or(counter.usualMode);
    return {counter.name, counter.unitIn(used), {{QuantityStep::Kind::Counter, 0, 0, used}}, {counter}};
}

Quantity shareQuantity(const Definitions& definitions, Group group)
{
    return {"Time in " + definitions[group].name, "%", {{QuantityStep::Kind::Share, 0, indexOf(group)}}, {}};
}

Quantity parseQuantity(std::string_view text, const Definitions& definitions, const std::vector<NamedCounter>& counters,
                       std::optional<CounterMode> mode)
{
    return QuantityParser(text, definitions, counters, mode).parse();
}

std::string spelledInExpression(std::string_view name)
{
    if (!name.empty() && startsCounterName(name.front()) && std::ranges::all_of(name, continuesCounterName))
        return std::string(name);
    std::string quoted = "\"";
    for (const char c : name) {
        if (c == '"' || c == '\\')
            quoted += '\\';
        quoted += c;
    }
    return quoted + '"';
}

} // namespace warpline
