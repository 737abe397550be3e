#include "model/trace/file.h"

#include "model/trace/errors.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

namespace warpline {

// O_NONBLOCK: opening a named pipe must not wait for a writer.
File::File(std::filesystem::path path, int flags)
    : m_path(std::move(path))
    , m_descriptor(::open(m_path.c_str(), flags | O_CLOEXEC | O_NONBLOCK, 0600))
{
    if (m_descriptor < 0)
        fail("open");
}

File::~File()
{
    ::close(m_descriptor);
}

std::uint64_t File::size() const
{
    struct stat status { };
    if (::fstat(m_descriptor, &status) != 0)
        fail("read");
    return status.st_size;
}

std::size_t File::read(std::uint64_t offset, std::span<std::uint8_t> bytes) const
{
    std::size_t done = 0;
    while (done < bytes.size()) {
        const ssize_t count = ::pread(m_descriptor, bytes.data() + done, bytes.size() - done, offset + done);
        if (count < 0)
            fail("read");
        if (count == 0)
            break;
        done += count;
    }
    return done;
}

void File::write(std::uint64_t offset, std::span<const std::byte> bytes) const
{
    for (std::size_t done = 0; done < bytes.size();) {
        const ssize_t count = ::pwrite(m_descriptor, bytes.data() + done, bytes.size() - done, offset + done);
        if (count < 0)
            fail("write");
        done += count;
    }
}

void File::fail(const char* verb) const
{
    const std::string cause = std::generic_category().message(errno);
    throw Error(fmt::format("{}: cannot {} the file: {}", m_path.string(), verb, cause));
}

} // namespace warpline
