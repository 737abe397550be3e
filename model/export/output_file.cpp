#include "model/export/output_file.h"

#include "model/trace/errors.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <fstream>
#include <random>

namespace warpline {
namespace {

void fillFile(const std::filesystem::path& path, std::ios::openmode mode,
              const std::function<void(std::ostream&)>& write)
{
    errno = 0;
    std::ofstream out(path, std::ios::binary | mode);
    if (out) {
        write(out);
        out.close();
    }
    if (!out)
        throw std::system_error(errno != 0 ? errno : EIO, std::generic_category());
}

/// Returns false if that fails, other than for a file system that cannot.
bool syncToDisk(const std::filesystem::path& path, int mode)
{
    const int file = ::open(path.c_str(), mode | O_CLOEXEC);
    if (file < 0)
        return false;
    const bool synced = ::fsync(file) == 0 || errno == EINVAL;
    ::close(file);
    return synced;
}

/// The data must be on the disk before the name is, or a power cut could leave an empty file in the old one's place.
void replaceFile(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write)
{
    // Nodes of a cluster share folders, and their processes may share a number.
    const auto temporary = path.parent_path() / fmt::format(".warpline-{}-{:x}.tmp", getpid(), std::random_device{}());
    const std::filesystem::file_status old = std::filesystem::status(path);
    // A rename asks only the folder's permission.
    if (is_regular_file(old) && access(path.c_str(), W_OK) != 0)
        throw std::system_error(errno, std::generic_category());
    try {
        fillFile(temporary, std::ios::trunc, [&](std::ostream& out) {
            std::error_code notOnEveryFileSystem;
            if (is_regular_file(old))
                std::filesystem::permissions(temporary, old.permissions(), notOnEveryFileSystem);
            write(out);
        });
        if (!syncToDisk(temporary, O_WRONLY))
            throw std::system_error(errno, std::generic_category());
        std::filesystem::rename(temporary, path);
        syncToDisk(path.parent_path(), O_RDONLY);
    } catch (...) {
        std::error_code ignored;
        std::filesystem::remove(temporary, ignored);
        throw;
    }
}

} // namespace

bool isWrittenInPlace(const std::filesystem::path& path)
{
    // A descriptor's name leads to the file that the shell has opened, perhaps to append to it.
    const std::filesystem::path folder = path.parent_path();
    std::error_code reportedOnWriting;
    return path == "/dev/stdout" || path == "/dev/stderr" || folder == "/dev/fd" || folder == "/proc/self/fd"
        || std::filesystem::is_other(path, reportedOnWriting);
}

void writeFile(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write)
{
    try {
        // A rename would put a plain file in the place of a device, a pipe or a symbolic link.
        if (isWrittenInPlace(path))
            fillFile(path, std::ios::app, write);
        else
            replaceFile(std::filesystem::weakly_canonical(path), write);
    } catch (const std::system_error& error) {
        throw Error(
            fmt::format("Cannot write {}: {}. Choose another place for it.", path.string(), error.code().message()));
    }
}

} // namespace warpline
