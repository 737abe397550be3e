#include "model/import/file_type.h"

#include "model/trace/environment.h"

#include <magic.h>

#include <memory>

namespace warpline {

std::string describeFileType(const std::filesystem::path& path)
{
    const std::unique_ptr<magic_set, decltype(&magic_close)> magic(magic_open(MAGIC_SYMLINK), magic_close);
    // The tarball brings its own libmagic, which reads only a database of its own version.
    const std::filesystem::path bundled = installationRoot() / "share/warpline/magic.mgc";
    const char* const type = magic_load(magic.get(), exists(bundled) ? bundled.c_str() : nullptr) == 0
        ? magic_file(magic.get(), path.c_str())
        : nullptr;
    const std::string_view words = type ? type : "data";
    return words == "data" ? "binary data of an unknown kind" : std::string(words.substr(0, words.find(',')));
}

} // namespace warpline
