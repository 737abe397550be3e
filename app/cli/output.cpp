#include "app/cli/output.h"

#include "model/export/output_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

namespace warpline {

std::string lowerCaseExtension(const std::filesystem::path& file)
{
    std::string extension = file.extension().string();
    std::ranges::transform(extension, extension.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return extension;
}

TableFormat outputFormat(const OutputOptions& options)
{
    const std::string extension = options.format.empty() ? lowerCaseExtension(options.file) : "." + options.format;
    if (extension == ".csv")
        return TableFormat::Csv;
    return extension == ".json" ? TableFormat::Json : TableFormat::Text;
}

void writeOutput(const OutputOptions& options, const std::function<void(std::ostream&)>& write)
{
    if (!options.file.empty() && options.file != "-")
        return writeFile(options.file, write);
    write(std::cout);
    if (!std::cout.flush())
        throw Error(fmt::format("Cannot write to standard output: {}.", std::generic_category().message(errno)));
}

} // namespace warpline
