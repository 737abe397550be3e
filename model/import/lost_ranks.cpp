#include "model/import/lost_ranks.h"

#include <algorithm>

namespace warpline {
namespace {

std::filesystem::path unpackedNameOf(const std::filesystem::path& file)
{
    return file.extension() == ".gz" ? file.stem() : file.filename();
}

std::string nameWithoutDigits(const std::filesystem::path& file)
{
    std::string name = unpackedNameOf(file);
    std::erase_if(name, [](char letter) { return letter >= '0' && letter <= '9'; });
    return name;
}

} // namespace

bool seemsALostRank(const std::filesystem::path& file, bool damaged, std::span<const std::filesystem::path> ranks)
{
    // Editors, rsync and macOS leave hidden files that are named after others.
    if (file.filename().string().starts_with('.'))
        return false;
    const std::string pattern = nameWithoutDigits(file);
    const std::filesystem::path extension = unpackedNameOf(file).extension();
    return std::ranges::any_of(ranks, [&](const std::filesystem::path& rank) {
        return nameWithoutDigits(rank) == pattern
            || (damaged && !extension.empty() && unpackedNameOf(rank).extension() == extension);
    });
}

} // namespace warpline
