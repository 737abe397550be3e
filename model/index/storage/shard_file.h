// A new file of sections in the cache folder, which is deleted unless it is kept.
#pragma once

#include "model/index/storage/sections.h"

namespace warpline {

class ShardFile {
public:
    enum Naming : std::uint8_t { NamedIfShared, Named };

    /// Not even a kill leaves a file behind that has no name. Throws Error.
    ShardFile(const std::filesystem::path& folder, ShardName name, Naming naming = NamedIfShared);
    ~ShardFile();
    ShardFile(const ShardFile&) = delete;
    ShardFile& operator=(const ShardFile&) = delete;

    const File& file() const { return *m_file; }
    SectionWriter& writer() { return m_writer; }

    /// The whole family, once all its writers have finished.
    Sections read() const { return Sections(*m_file); }

    void keep() { m_kept = true; }

private:
    std::unique_ptr<File> m_file;
    SectionWriter m_writer;
    bool m_kept = false;
};

/// The name of a family's first file, for a number that no other family has.
ShardName newFamily(std::size_t shards = 1);

} // namespace warpline
