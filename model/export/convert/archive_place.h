// Where a converted OTF2 archive goes, and how it gets there whole.
#pragma once

#include <filesystem>

namespace warpline::convert {

struct ArchivePlace {
    /// `output` is a folder, or an anchor file's name.
    explicit ArchivePlace(const std::filesystem::path& output);

    /// Throws Error if there is something in the way that no conversion wrote.
    void check() const;

    /// A folder that exists, on the file system of the result.
    std::filesystem::path workshop() const;

    /// Takes the archive `traces` out of the folder `written`, and leaves there what it replaces.
    void moveIn(const std::filesystem::path& written) const;

    std::filesystem::path folder;
    std::filesystem::path anchor;
    bool ownsFolder = false;
};

} // namespace warpline::convert
