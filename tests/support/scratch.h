// Files for one test, gone when it ends.
#pragma once

#include <QTemporaryDir>

#include <filesystem>
#include <fstream>
#include <sstream>

namespace warpline::test {

class ScratchFolder {
public:
    std::filesystem::path path() const { return m_folder.path().toStdString(); }
    std::filesystem::path operator/(const std::filesystem::path& name) const { return path() / name; }

private:
    QTemporaryDir m_folder;
};

inline std::string contentOf(const std::filesystem::path& file)
{
    std::ostringstream content;
    content << std::ifstream(file, std::ios::binary).rdbuf();
    return content.str();
}

inline void setContent(const std::filesystem::path& file, std::string_view content)
{
    std::ofstream(file, std::ios::binary) << content;
}

/// The files in and below `folder`, if it exists.
inline std::vector<std::filesystem::path> filesUnder(const std::filesystem::path& folder)
{
    std::vector<std::filesystem::path> files;
    std::error_code missing;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder, missing)) {
        if (entry.is_regular_file())
            files.push_back(entry.path());
    }
    std::ranges::sort(files);
    return files;
}

/// An empty index cache, in use for as long as this lives.
class ScratchCache : public ScratchFolder {
public:
    ScratchCache() { qputenv("WARPLINE_CACHE_DIR", path().c_str()); }
    ~ScratchCache() { qputenv("WARPLINE_CACHE_DIR", m_previous); }

private:
    QByteArray m_previous = qgetenv("WARPLINE_CACHE_DIR");
};

} // namespace warpline::test
