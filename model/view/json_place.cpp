#include "model/view/json_place.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <sstream>

namespace warpline {
namespace {

constexpr int deepestJson = 32;

[[noreturn]] void refuseJsonAt(std::string_view text, std::size_t offset, std::string_view reason)
{
    const std::string_view before = text.substr(0, offset);
    const std::size_t lineStart = before.rfind('\n') + 1;
    throw Error(fmt::format("line {}, column {}: {}", std::ranges::count(before, '\n') + 1,
                            before.size() - lineStart + 1, reason));
}

/// The parser's own callback would tell the depth too, but it makes a long list of objects quadratic.
void refuseDeepJson(std::string_view text)
{
    int depth = 0;
    bool quoted = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] == '"')
            quoted = !quoted;
        else if (quoted)
            i += text[i] == '\\' ? 1 : 0;
        else if (text[i] == ']' || text[i] == '}')
            --depth;
        else if ((text[i] == '[' || text[i] == '{') && ++depth > deepestJson)
            refuseJsonAt(text, i, fmt::format("it is nested more than {} deep.", deepestJson));
    }
}

} // namespace

nlohmann::json readJsonFile(const std::filesystem::path& path, std::size_t mostBytes)
{
    std::error_code failure;
    const std::uintmax_t size = std::filesystem::file_size(path, failure);
    if (failure)
        throw Error(failure == std::errc::not_supported ? "it is no plain file." : failure.message() + ".");
    if (size > mostBytes)
        throw Error(fmt::format("it is larger than {} MiB.", mostBytes >> 20));
    std::string text(size, '\0');
    errno = 0;
    if (!std::ifstream(path, std::ios::binary).read(text.data(), std::ssize(text)))
        throw Error(std::generic_category().message(errno != 0 ? errno : EIO) + ".");
    refuseDeepJson(text);

    std::istringstream in(text);
    try {
        return nlohmann::json::parse(in);
    } catch (const nlohmann::json::parse_error& error) {
        // "[id] parse error at PLACE: syntax error while parsing WHAT - REASON; last read: 'a token of any length'"
        std::string_view reason = error.what();
        reason = reason.substr(0, reason.find("; last read"));
        if (const std::size_t dash = reason.find(" - "); dash != std::string_view::npos)
            reason.remove_prefix(dash + 3);
        refuseJsonAt(text, error.byte - 1, fmt::format("this is no JSON ({}).", reason));
    } catch (const nlohmann::json::out_of_range&) {
        const std::streamoff past = in.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
        refuseJsonAt(text, static_cast<std::size_t>(past) - 1, "the number is too large.");
    }
}

JsonPlace::JsonPlace(const nlohmann::json* value, std::string path)
    : m_value(value && !value->is_null() ? value : nullptr)
    , m_path(std::move(path))
{
}

JsonPlace JsonPlace::operator[](const std::string& key) const
{
    if (m_value && !m_value->is_object())
        refuse("expected an object.");
    return JsonPlace(m_value && m_value->contains(key) ? &m_value->at(key) : nullptr,
                     fmt::format("{}.{:.60}", m_path, key));
}

std::string JsonPlace::text() const
{
    if (m_value && !m_value->is_string())
        refuse("expected text in quotes.");
    return m_value ? m_value->get<std::string>() : std::string();
}

std::uint64_t JsonPlace::number(std::uint64_t most) const
{
    if (!m_value || !m_value->is_number_unsigned() || m_value->get<std::uint64_t>() > most)
        refuse(fmt::format("expected a whole number from 0 to {}.", most));
    return m_value->get<std::uint64_t>();
}

void JsonPlace::forEachItem(const std::function<void(const JsonPlace&)>& visit) const
{
    if (m_value && !m_value->is_array())
        refuse("expected a list.");
    for (std::size_t i = 0; m_value && i < m_value->size(); ++i)
        visit(JsonPlace(&m_value->at(i), fmt::format("{}[{}]", m_path, i)));
}

void JsonPlace::forEachMember(const std::function<void(const std::string&, const JsonPlace&)>& visit) const
{
    if (!m_value)
        return;
    if (!m_value->is_object())
        refuse("expected an object.");
    for (const auto& member : m_value->items())
        visit(member.key(), (*this)[member.key()]);
}

void JsonPlace::refuse(std::string_view reason) const
{
    throw Error(fmt::format("at {}: {}", m_path, reason));
}

} // namespace warpline
