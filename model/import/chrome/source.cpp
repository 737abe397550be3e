#include "model/import/chrome/source.h"

#include "model/import/chrome/dialect.h"
#include "model/import/chrome/warpline_file.h"

#include <set>

namespace warpline::chrome {
namespace {

void stageChromeFile(const std::filesystem::path& file, Stage& stage)
{
    const std::array dialects{
        rocprofDialect,
        tauDialect,
        tensorFlowDialect,
    };
    if (!stageConvertedFile(file, stage))
        stageKinetoOr(dialects, file, stage);
}

/// A file that lies there both packed and unpacked is one rank.
Paths chooseChromeRanks(Paths files)
{
    std::erase_if(files, [](const auto& file) { return !holdsEvents(file); });
    const std::set<std::filesystem::path> all(files.begin(), files.end());
    std::erase_if(files, [&](const std::filesystem::path& file) {
        return file.extension() == ".gz" && all.contains(file.parent_path() / file.stem());
    });
    return files;
}

} // namespace

const Importer importer{
    .description = "Chrome JSON (.json, .json.gz)",
    .recognises = looksLikeJson,
    .filesOf = [](const std::filesystem::path& entry) { return Paths{entry}; },
    .open = nullptr,
    .stage = stageChromeFile,
    .format = "chrome",
    .chooseRanks = chooseChromeRanks,
};

} // namespace warpline::chrome
