#include "model/remote/address.h"

#include "model/trace/child_process.h"
#include "model/trace/environment.h"

#include <fmt/format.h>
#include <re2/re2.h>

namespace warpline::remote {

std::optional<Address> addressOf(const std::filesystem::path& name)
{
    static const RE2 form(R"((?s)((?:\w[\w.@-]*@)?)(?:\[([\w:.%]+)\]|(\w[\w.-]*)):(.*))", RE2::Latin1);
    std::string user;
    std::string bracketed;
    Address address;
    std::error_code absent;
    if (!RE2::FullMatch(name.native(), form, &user, &bracketed, &address.host, &address.path) || exists(name, absent))
        return std::nullopt;
    address.host = user + bracketed + address.host;
    // A command of ssh starts in the home folder.
    if (address.path.empty() || address.path == "~" || address.path.starts_with("~/"))
        address.path.replace(0, 1, ".");
    return address;
}

std::filesystem::path lastingName(const std::filesystem::path& name)
{
    return addressOf(name) ? name : absolute(name);
}

std::vector<std::string> sshWords(const std::string& host, const std::string& command)
{
    // The keep-alive is what notices a network that has silently gone.
    return {"/bin/sh", "-c", fmt::format(R"(exec {} "$@")", environmentValue("WARPLINE_SSH", "ssh")),
            "ssh",     "-T", "-oServerAliveInterval=10",
            "--",      host, command};
}

std::vector<std::string> openingWords(const TraceRequest& request)
{
    std::vector<std::string> words;
    if (request.align)
        words.emplace_back("--align");
    std::ranges::move(partWords(request.part), std::back_inserter(words));
    return words;
}

std::vector<std::string> serveWords(const TraceRequest& request)
{
    std::vector<std::string> words = openingWords(request);
    words.insert(words.end(), {"--", request.paths.at(0)});
    return words;
}

std::string shellLine(const std::vector<std::string>& words)
{
    std::vector<std::string> quoted(words.size());
    std::ranges::transform(words, quoted.begin(), quotedForShell);
    return fmt::to_string(fmt::join(quoted, " "));
}

} // namespace warpline::remote
