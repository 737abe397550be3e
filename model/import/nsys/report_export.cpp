#include "model/import/nsys/report_export.h"

#include "model/trace/child_process.h"
#include "model/trace/errors.h"

#include <fcntl.h>
#include <fmt/core.h>

namespace warpline::nsys {
namespace {

std::string exportAdvice(const std::filesystem::path& report, std::size_t others)
{
    const std::filesystem::path output = std::filesystem::path(report).replace_extension(".sqlite");
    return fmt::format(
        "{}: only Nsight Systems can read its reports, and `nsys` is not on the PATH. Add it, or run this "
        "where it is installed{}: nsys export --type sqlite --output {} {}",
        report.string(), others == 0 ? " and open the result" : ", likewise for each report, and open the folder again",
        quotedForShell(output.string()), quotedForShell(report.string()));
}

} // namespace

bool isReport(std::string_view head)
{
    return head.starts_with("NVIDIA Tegra Profiler Report");
}

void exportReport(const std::filesystem::path& report, const std::filesystem::path& output, std::size_t others,
                  const std::stop_token& stop)
{
    // An absolute path cannot be taken for an option.
    const std::filesystem::path input = std::filesystem::absolute(report);
    const File log(output.string() + ".log", O_RDWR | O_CREAT | O_TRUNC);
    int status = 0;
    try {
        status = ChildProcess(
                     {"nsys", "export", "--type", "sqlite", "--quiet", "true", "--output", absolute(output), input},
                     {-1, log.descriptor(), log.descriptor()})
                     .wait(stop);
    } catch (const std::system_error& error) {
        if (error.code() == std::errc::no_such_file_or_directory)
            throw Error(exportAdvice(input, others));
        throw Error(fmt::format("{}: cannot run `nsys export`: {}", report.string(), error.code().message()));
    }
    if (status != 0 || !std::filesystem::exists(output)) {
        const std::string words = lastWordsIn(log);
        throw Error(fmt::format("{}: `nsys export` failed: {}. Check that the report is whole, that nsys is no older "
                                "than the one that recorded it, and that the cache (WARPLINE_CACHE_DIR) has room",
                                report.string(),
                                words.empty() ? "it gave no message" : fmt::format("it said \"{}\"", words)));
    }
}

} // namespace warpline::nsys
