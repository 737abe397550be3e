// An open file, read and written by position, so that threads can share it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>

namespace warpline {

/// Members throw Error with the file and the cause.
class File {
public:
    /// `flags` as for open(2).
    File(std::filesystem::path path, int flags);
    ~File();
    File(const File&) = delete;
    File& operator=(const File&) = delete;

    int descriptor() const { return m_descriptor; }
    const std::filesystem::path& path() const { return m_path; }
    std::uint64_t size() const;

    void rename(const std::filesystem::path& path, std::error_code& error)
    {
        std::filesystem::rename(m_path, path, error);
        m_path = path;
    }

    /// Returns fewer bytes than asked for only at the end of the file.
    std::size_t read(std::uint64_t offset, std::span<std::uint8_t> bytes) const;
    void write(std::uint64_t offset, std::span<const std::byte> bytes) const;

private:
    [[noreturn]] void fail(const char* verb) const;

    std::filesystem::path m_path;
    int m_descriptor;
};

} // namespace warpline
