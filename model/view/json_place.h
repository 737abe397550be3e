// Reads a JSON file that a person may have edited. Every Error names the place: line and column, or a JSON path.
#pragma once

#include "model/trace/errors.h"

#include <nlohmann/json.hpp>

#include <filesystem>

namespace warpline {

/// Refuses a file that is larger than `mostBytes`, or nested deeply, before it parses any of it.
nlohmann::json readJsonFile(const std::filesystem::path& path, std::size_t mostBytes);

/// A value and the way to it. One that is absent or null reads as an empty text, list or object.
class JsonPlace {
public:
    explicit JsonPlace(const nlohmann::json* value, std::string path = "$");

    explicit operator bool() const { return m_value != nullptr; }
    JsonPlace operator[](const std::string& key) const;

    std::string text() const;
    std::uint64_t number(std::uint64_t most) const;
    void forEachItem(const std::function<void(const JsonPlace&)>& visit) const;
    void forEachMember(const std::function<void(const std::string&, const JsonPlace&)>& visit) const;

    [[noreturn]] void refuse(std::string_view reason) const;

private:
    const nlohmann::json* m_value;
    std::string m_path;
};

} // namespace warpline
