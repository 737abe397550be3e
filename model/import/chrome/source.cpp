#include "model/import/chrome/source.h"

#include "model/import/chrome/dialect.h"
#include "model/import/chrome/json_framer.h"
#include "model/import/chrome/warpline_file.h"
#include "model/import/lost_ranks.h"
#include "model/import/staging/stage.h"
#include "model/trace/errors.h"

#include <fmt/core.h>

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

/// Among others, a rank without events is a problem. Alone, its file is refused with the reason.
void stageChromeFiles(const Paths& files, Stage& stage)
{
    ProblemLog lost;
    Paths readable;
    for (const std::filesystem::path& file : files) {
        if (contentOf(file) == JsonContent::Events)
            readable.push_back(file);
        else
            lost.add(ProblemKind::MissingEventFile,
                     [&] { return file.filename().string() + " is empty, cut or damaged before its events"; });
    }
    if (!readable.empty()) {
        stage.addProblems(lost);
    } else if (contentOf(files.front()) == JsonContent::Other) {
        Framer(files.front(), nullptr, 1).findEvents(); // Knows the reason best, unless the file is a list.
        throw Error(
            fmt::format("{}: this is JSON, but no trace: the objects of its array have no \"ph\". Open a file in the "
                        "Chrome trace format, such as PyTorch's export_chrome_trace() writes.",
                        files.front().string()));
    }
    for (const std::filesystem::path& file : readable.empty() ? files : readable)
        stageChromeFile(file, stage);
}

/// A file that lies there both packed and unpacked is one rank. A damaged one is kept, so that no rank is lost unseen.
Paths chooseChromeRanks(Paths files)
{
    std::map<JsonContent, std::set<std::filesystem::path>> filesWith;
    for (const std::filesystem::path& file : files)
        filesWith[contentOf(file)].insert(file);
    const std::set<std::filesystem::path>& whole = filesWith[JsonContent::Events];
    const Paths ranks(whole.begin(), whole.end());
    std::erase_if(files, [&](const std::filesystem::path& file) {
        if (file.extension() == ".gz" && whole.contains(file.parent_path() / file.stem()))
            return true;
        return !whole.contains(file) && !seemsALostRank(file, filesWith[JsonContent::Damaged].contains(file), ranks);
    });
    return files;
}

} // namespace

const Importer importer{
    .description = "Chrome JSON (.json, .json.gz)",
    .recognises = looksLikeJson,
    .filesOf = [](const std::filesystem::path& entry) { return Paths{entry}; },
    .open = nullptr,
    .stage = stageChromeFiles,
    .format = "chrome",
    .chooseRanks = chooseChromeRanks,
};

} // namespace warpline::chrome
