#include "collector/archive/journal_importer.h"

#include "collector/archive/conversion.h"
#include "model/trace/errors.h"

#include <fmt/core.h>

namespace warpline::archive {
namespace {

Paths journalFiles(const std::filesystem::path& marker)
{
    using namespace std::filesystem;
    return {recursive_directory_iterator(marker.parent_path(), directory_options::skip_permission_denied), {}};
}

void convertForViewing(const std::filesystem::path& marker, const std::filesystem::path& folder,
                       const std::stop_token& stop)
{
    // libotf2 crashes after a failed write. Twice the journals is a generous guess at the archive's size.
    std::uintmax_t needed = 1 << 20;
    for (const std::filesystem::path& file : journalFiles(marker))
        needed += is_regular_file(file) ? 2 * file_size(file) : 0;
    if (std::filesystem::space(folder).available < needed) {
        throw Error(fmt::format(
            "{}: opening these journals needs {} MB in the cache. Set WARPLINE_CACHE_DIR to a folder with room",
            marker.parent_path().string(), needed / 1'000'000));
    }
    if (convertJournals(marker.parent_path(), folder, stop).processes == 0)
        throw Error(
            fmt::format("{}: the recording is empty: no process wrote a journal", marker.parent_path().string()));
}

} // namespace

const Importer journalImporter{.description = "its own journals (the folder that holds them)",
                               .filesOf = journalFiles,
                               .convert = convertForViewing,
                               .entryPath = "journals/warpline-journals"};

} // namespace warpline::archive
