// The value file of this process. Like a journal it keeps no descriptor, and leaves the program some of the disk.
#pragma once

#include "model/values/format.h"

#include <zstd.h>

#include <functional>
#include <string>
#include <vector>

namespace warpline::values {

/// Copies a part of the array into `to`. Returns whether it could.
using Fetch = std::function<bool(std::uint64_t offset, std::size_t bytes, void* to)>;

class ValueFile {
public:
    /// Throws std::runtime_error, which says why.
    ValueFile();

    std::uint64_t nextId() const { return m_firstId + m_header.checks; }

    /// Fills in the header's lengths and checksum. A failure is noted, and ends the file.
    void append(CheckHeader check, std::string_view name, std::string_view path, const Fetch& fetch);

private:
    int write(int file, const void* data, std::size_t bytes);
    int writeData(int file, std::uint64_t bytes, const Fetch& fetch);
    int writeHeader(int file);

    std::string m_path;
    FileHeader m_header{};
    std::uint64_t m_firstId = 0;
    std::uint64_t m_end = sizeof m_header;
    decltype(&ZSTD_compress2) m_compress = nullptr;
    ZSTD_CCtx* m_context = nullptr;
    std::vector<char> m_plain;
    std::vector<char> m_packed;
};

/// For a loss that no header can tell. It leaves an empty value file, which takes neither a descriptor nor space.
void markValuesLost();

} // namespace warpline::values
