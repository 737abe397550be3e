#include "collector/values/value_file.h"

#include "collector/core/disk_room.h"
#include "collector/core/recorder.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>
#include <xxhash.h>

#include <cerrno>
#include <cstdlib>
#include <stdexcept>

namespace warpline::values {
namespace {

/// It is known before MPI_Init, and also in a job without MPI. Slurm comes last, since under another launcher its
/// variable describes that one's daemons.
std::uint32_t rankFromLauncher()
{
    for (const char* name : {"OMPI_COMM_WORLD_RANK", "MV2_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", "PALS_RANKID",
                             "FLUX_TASK_RANK", "RANK", "SLURM_PROCID"}) {
        if (const char* rank = std::getenv(name); rank && *rank)
            return std::strtoul(rank, nullptr, 10);
    }
    return 0;
}

/// An errno, or 0.
int obstacleTo(int file, std::uint64_t end, std::size_t growth)
{
    if (!collector::fitsFileLimit(end))
        return EFBIG;
    struct statvfs disk { };
    return growth > 4096 && fstatvfs(file, &disk) == 0 && collector::wouldFillDisk(disk, growth) ? ENOSPC : 0;
}

int writeAt(int file, const void* data, std::size_t bytes, std::uint64_t offset)
{
    if (const int obstacle = obstacleTo(file, offset + bytes, bytes))
        return obstacle;
    for (std::size_t done = 0; done < bytes;) {
        const ssize_t count
            = pwrite(file, static_cast<const char*>(data) + done, bytes - done, static_cast<off_t>(offset + done));
        if (count < 0 && errno != EINTR)
            return errno;
        done += std::max<ssize_t>(count, 0);
    }
    return 0;
}

std::string madeValueFolder()
{
    const std::string_view journals = collector::journalsFolder();
    const std::string folder = std::string(journals.substr(0, journals.rfind('/') + 1)) + folderName;
    mkdir(folder.c_str(), 0777);
    return folder;
}

} // namespace

void markValuesLost()
{
    mknod((madeValueFolder() + "/lost" + extension).c_str(), S_IFREG | 0666, 0);
}

ValueFile::ValueFile()
    : m_plain(chunkBytes)
    , m_packed(sizeof(ChunkHeader) + ZSTD_COMPRESSBOUND(chunkBytes))
{
    m_header = {magic, formatVersion, rankFromLauncher(), collector::realTimeNow(), sizeof m_header};
    std::array<char, 256> host{};
    gethostname(host.data(), host.size() - 1);
    const std::string name = host.data() + ('-' + std::to_string(getpid())) + '-' + std::to_string(m_header.started);
    m_path = madeValueFolder() + '/' + name + extension;
    m_firstId = XXH3_64bits(name.data(), name.size()) >> 1;

    // A forked child has its parent's.
    static constinit void* zstd = nullptr;
    if (!zstd)
        zstd = dlopen("libzstd.so.1", RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    const auto find = [&](const char* function) {
        if (void* found = zstd ? dlsym(zstd, function) : nullptr)
            return found;
        dlerror(); // The program must not find our failure there.
        throw std::runtime_error("libzstd.so.1 was not found, or is older than 1.4");
    };
    m_compress = reinterpret_cast<decltype(m_compress)>(find("ZSTD_compress2"));
    const auto set = reinterpret_cast<decltype(&ZSTD_CCtx_setParameter)>(find("ZSTD_CCtx_setParameter"));
    m_context = reinterpret_cast<decltype(&ZSTD_createCCtx)>(find("ZSTD_createCCtx"))();
    if (!m_context)
        throw std::bad_alloc();
    set(m_context, ZSTD_c_compressionLevel, 1);
    set(m_context, ZSTD_c_checksumFlag, 1);
}

void ValueFile::append(CheckHeader check, std::string_view name, std::string_view path, const Fetch& fetch)
{
    if (m_header.error != 0)
        return;
    name = name.substr(0, longestName);
    path.remove_prefix(path.size() - std::min<std::size_t>(path.size(), longestPath));
    check.nameBytes = name.size();
    check.pathBytes = path.size();
    std::string head(reinterpret_cast<const char*>(&check), sizeof check);
    head.append(name).append(path);
    check.checksum = XXH3_64bits(head.data() + sizeof check.checksum, head.size() - sizeof check.checksum);
    std::memcpy(head.data(), &check.checksum, sizeof check.checksum);

    const int file = open(m_path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    int error = file < 0 ? errno : m_header.checks == 0 ? writeHeader(file) : 0;
    error = error != 0 ? error : write(file, head.data(), head.size());
    error = error != 0 ? error : writeData(file, check.count * factsOf(check.type).bytes, fetch);
    if (error == 0) {
        m_header.bytes = m_end;
        ++m_header.checks;
        error = writeHeader(file);
    }
    if (error != 0) {
        m_header.error = error;
        [[maybe_unused]] const int harmless = truncate(m_path.c_str(), static_cast<off_t>(m_header.bytes));
        if (writeHeader(file) != 0)
            markValuesLost();
        collector::note(journal::NoteKind::Unavailable,
                        std::string("Later values were not saved: ") + std::strerror(error) + '.');
    }
    if (file >= 0)
        close(file);
}

int ValueFile::write(int file, const void* data, std::size_t bytes)
{
    return writeAt(file, data, bytes, (m_end += bytes) - bytes);
}

int ValueFile::writeData(int file, std::uint64_t bytes, const Fetch& fetch)
{
    for (std::uint64_t offset = 0; offset < bytes; offset += chunkBytes) {
        const std::size_t part = std::min<std::uint64_t>(bytes - offset, chunkBytes);
        const std::size_t room = m_packed.size() - sizeof(ChunkHeader);
        const std::size_t packed = fetch(offset, part, m_plain.data())
            ? m_compress(m_context, m_packed.data() + sizeof(ChunkHeader), room, m_plain.data(), part)
            : 0;
        if (packed > room)
            return ENOMEM;
        const ChunkHeader chunk{static_cast<std::uint32_t>(packed)};
        std::memcpy(m_packed.data(), &chunk, sizeof chunk);
        if (const int error = write(file, m_packed.data(), sizeof chunk + packed); error != 0 || packed == 0)
            return error;
    }
    return 0;
}

int ValueFile::writeHeader(int file)
{
    m_header.checksum = XXH3_64bits(&m_header, offsetof(FileHeader, checksum));
    return writeAt(file, &m_header, sizeof m_header, 0);
}

} // namespace warpline::values
