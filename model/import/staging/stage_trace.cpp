#include "model/import/staging/stage_trace.h"

#include "model/import/staging/stage.h"

namespace warpline {

std::unique_ptr<Source> stageTrace(const FoundTrace& found, const std::filesystem::path& scratch,
                                   const OpenOptions& options)
{
    std::uint64_t bytes = 0;
    std::error_code reportedWhenOpened;
    for (const std::filesystem::path& file : found.files()) {
        const std::uintmax_t size = std::filesystem::file_size(file, reportedWhenOpened);
        bytes += reportedWhenOpened ? 0 : size;
    }
    std::filesystem::create_directories(scratch, reportedWhenOpened);
    Stage stage(scratch, bytes, options);
    found.importer->stage(found.parts, stage);

    std::filesystem::path title = found.entry.filename();
    if (title.extension() == ".gz")
        title = title.stem();
    return stage.finish(std::string(found.importer->format), (found.parts.size() == 1 ? title.stem() : title).native());
}

} // namespace warpline
