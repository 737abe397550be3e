#include "model/remote/announcement.h"

#include "model/export/output_file.h"
#include "model/import/importer.h"
#include "model/index/cache.h"
#include "model/remote/address.h"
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

struct PostedAnnouncement {
    Whereabouts whereabouts;
    std::string traceKey;
    std::string options;
};

/// A line for each field, of which the last two may be missing. Empty if it has expired.
std::optional<PostedAnnouncement> readPosted(const std::filesystem::path& file)
{
    std::ifstream in(file);
    PostedAnnouncement posted;
    std::string socket;
    std::error_code gone;
    const auto written = last_write_time(file, gone);
    if (gone || written + announcementLife < std::filesystem::file_time_type::clock::now()
        || !std::getline(in, posted.whereabouts.host) || !std::getline(in, socket))
        return std::nullopt;
    posted.whereabouts.socket = socket;
    std::getline(std::getline(in, posted.traceKey), posted.options);
    return posted;
}

} // namespace

std::string ownHostName()
{
    utsname names{};
    ::uname(&names);
    return names.nodename;
}

Announcement::Announcement(const TraceRequest& request)
    : m_options(shellLine(openingWords(request)))
{
    const Paths files = canonicalFilesOf(request.paths.at(0));
    m_file = announcementFolder() / cacheKey(files, toBytes(request.align, request.part));
    m_traceKey = cacheKey(files, {});
}

void Announcement::post(const Whereabouts& whereabouts) const
{
    std::error_code reportedByWrite;
    if (create_directories(m_file.parent_path(), reportedByWrite))
        permissions(m_file.parent_path(), std::filesystem::perms::owner_all, reportedByWrite);
    writeFile(m_file, [&](std::ostream& out) {
        out << whereabouts.host << '\n'
            << whereabouts.socket.native() << '\n'
            << m_traceKey << '\n'
            << m_options << '\n';
    });
}

void Announcement::withdraw(const Whereabouts& whereabouts) const
{
    if (std::error_code ignored; read() == whereabouts)
        remove(m_file, ignored);
}

std::optional<Whereabouts> Announcement::read() const
{
    const std::optional<PostedAnnouncement> posted = readPosted(m_file);
    return posted ? std::optional(posted->whereabouts) : std::nullopt;
}

std::optional<OtherServer> Announcement::findOther() const
{
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator(m_file.parent_path(), absent)) {
        const std::optional<PostedAnnouncement> posted = readPosted(entry.path());
        if (posted && posted->traceKey == m_traceKey && posted->options != m_options)
            return OtherServer{posted->whereabouts.host, posted->options};
    }
    return std::nullopt;
}

} // namespace warpline::remote
