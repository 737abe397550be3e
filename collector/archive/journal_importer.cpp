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
