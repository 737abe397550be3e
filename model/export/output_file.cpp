#include "model/export/output_file.h"

#include "model/trace/errors.h"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <fstream>

namespace warpline {
namespace {

void fillFile(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write)
{
    errno = 0;
    std::ofstream out(path, std::ios::binary);
    if (out) {
        write(out);
        out.close();
    }
    if (!out)
        throw std::system_error(errno != 0 ? errno : EIO, std::generic_category());
}

void replaceFile(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write)
{
    static std::atomic<unsigned> serial;
    const auto temporary = path.parent_path() / fmt::format(".warpline-{}-{}.tmp", getpid(), serial++);
    try {
        fillFile(temporary, write);
        std::filesystem::rename(temporary, path);
    } catch (...) {
        std::error_code ignored;
        std::filesystem::remove(temporary, ignored);
        throw;
    }
}

} // namespace

void writeFile(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write)
{
    try {
        // A rename would put a plain file in the place of a device, a pipe or a symbolic link.
        if (std::filesystem::is_other(path))
            fillFile(path, write);
        else
            replaceFile(std::filesystem::weakly_canonical(path), write);
    } catch (const std::system_error& error) {
        throw Error(
            fmt::format("Cannot write {}: {}. Choose another place for it.", path.string(), error.code().message()));
    }
}

} // namespace warpline
