// A file mapped for reading. However much of all such files is read, only a bounded part stays resident.
#pragma once

#include "model/trace/file.h"

namespace warpline {

class Mapping {
public:
    /// `file` is not empty. Throws Error.
    explicit Mapping(const File& file);
    ~Mapping();
    Mapping(const Mapping&) = delete;
    Mapping& operator=(const Mapping&) = delete;

    std::span<const std::byte> bytes() const { return m_bytes; }

    /// Gives the resident pages back. They return when they are read again.
    void release() const;

private:
    std::span<std::byte> m_bytes;
};

inline constexpr std::uint64_t usualResidentBytes = std::uint64_t{1} << 30;

/// All mappings are released whenever about this much has become resident.
void limitResidentBytes(std::uint64_t bytes);

} // namespace warpline
