#include "model/trace/names.h"

#include <cxxabi.h>
#include <utf8.h>

#include <algorithm>
#include <memory>

namespace warpline {
namespace {

constexpr std::size_t longestTemplateArguments = 24;

/// Where the bracket opens that the last character of `text` closes.
std::size_t openingBracket(std::string_view text, char open, char close)
{
    int depth = 0;
    for (std::size_t i = text.size(); i-- > 0;) {
        depth += (text[i] == close) - (text[i] == open);
        if (depth == 0)
            return i;
    }
    return std::string_view::npos;
}

/// Where the last name begins: after the last space or "::" that no bracket encloses.
std::size_t lastNameStart(std::string_view text)
{
    int depth = 0;
    for (std::size_t i = text.size(); i-- > 0;) {
        const char c = text[i];
        depth += (c == '>' || c == ')' || c == '}') - (c == '<' || c == '(' || c == '{');
        if (depth == 0 && (c == ' ' || (c == ':' && i > 0 && text[i - 1] == ':')))
            return i + 1;
    }
    return 0;
}

} // namespace

std::string validText(std::string_view bytes)
{
    // The library throws on a sequence that the end of the input cuts, so give it an end that cannot be cut.
    std::string text = utf8::replace_invalid(std::string(bytes) + ' ');
    text.pop_back();
    return text;
}

std::string demangled(const std::string& name)
{
    if (!name.starts_with("_Z"))
        return name;
    const std::unique_ptr<char, decltype(&std::free)> text(abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr),
                                                           &std::free);
    return text ? text.get() : name;
}

std::string shortened(std::string_view name)
{
    std::string_view rest = name.substr(0, name.find(" [with "));
    if (rest.ends_with(") const"))
        rest.remove_suffix(6);
    const std::size_t parameters = rest.ends_with(')') ? openingBracket(rest, '(', ')') : std::string_view::npos;
    if (parameters != std::string_view::npos && parameters > 0 && rest[parameters - 1] != ' ')
        rest = rest.substr(0, parameters);
    else if (!rest.ends_with('>') || rest.starts_with('<'))
        return std::string(name);

    // An operator or a method means little without its class.
    if (const std::size_t word = rest.rfind("::operator"); word != std::string_view::npos && !rest.ends_with('>'))
        return shortened(std::string(rest.substr(0, word)) + "()") + std::string(rest.substr(word));
    if (rest.find("operator") != std::string_view::npos && rest.find('<') == std::string_view::npos)
        return std::string(rest.substr(rest.find("operator")));

    const std::size_t open = rest.ends_with('>') ? openingBracket(rest, '<', '>') : rest.size();
    if (open == std::string_view::npos)
        return std::string(name);
    const std::string_view arguments = rest.substr(open);
    rest = rest.substr(0, open);
    rest.remove_prefix(lastNameStart(rest));
    while (rest.starts_with('*') || rest.starts_with('&'))
        rest.remove_prefix(1);
    if (rest.empty())
        return std::string(name);
    return std::string(rest) + std::string(arguments.size() > longestTemplateArguments ? "<…>" : arguments);
}

bool containsAny(std::string_view name, std::initializer_list<std::string_view> parts)
{
    return std::ranges::any_of(parts, [&](std::string_view part) { return name.find(part) != name.npos; });
}

} // namespace warpline
