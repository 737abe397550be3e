#include "model/remote/announcement.h"

#include "model/export/output_file.h"
#include "model/import/importer.h"
#include "model/index/cache.h"
#include "model/trace/bytes.h"
#include "model/trace/environment.h"

#include <sys/utsname.h>

#include <fstream>

namespace warpline::remote {
namespace {

/// Generous, since the clocks of nodes and file servers differ.
constexpr std::chrono::minutes announcementLife{2};

std::filesystem::path announcementFolder()
{
    return std::filesystem::path(environmentValue("XDG_STATE_HOME", environmentValue("HOME") + "/.local/state"))
        / "warpline/servers";
}

Paths canonicalFilesOf(const std::filesystem::path& trace)
{
    std::error_code reportedByFind;
    const std::filesystem::path real = canonical(trace, reportedByFind);
    return findTrace(real.empty() ? trace : real).files();
}

} // namespace

std::string ownHostName()
{
    utsname names{};
    ::uname(&names);
    return names.nodename;
}

Announcement::Announcement(const TraceRequest& request)
    : m_file(announcementFolder()
             / cacheKey(canonicalFilesOf(request.paths.at(0)), toBytes(request.align, request.part)))
{
}

void Announcement::post(const Whereabouts& whereabouts) const
{
    std::error_code reportedByWrite;
    if (create_directories(m_file.parent_path(), reportedByWrite))
        permissions(m_file.parent_path(), std::filesystem::perms::owner_all, reportedByWrite);
    writeFile(m_file, [&](std::ostream& out) {
        out << whereabouts.host << '\n' << whereabouts.socket.native() << '\n';
    });
}

void Announcement::withdraw(const Whereabouts& whereabouts) const
{
    if (std::error_code ignored; read() == whereabouts)
        remove(m_file, ignored);
}

std::optional<Whereabouts> Announcement::read() const
{
    std::ifstream in(m_file);
    std::string host;
    std::string socket;
    std::error_code gone;
    const auto posted = last_write_time(m_file, gone);
    if (gone || posted + announcementLife < std::filesystem::file_time_type::clock::now() || !std::getline(in, host)
        || !std::getline(in, socket))
        return std::nullopt;
    return Whereabouts{host, socket};
}

} // namespace warpline::remote
