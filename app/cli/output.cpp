#include "app/cli/output.h"

#include "app/options/options.h"
#include "model/export/output_file.h"
#include "model/query/trace_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

namespace warpline {
namespace {

/// Passes on only what lies past the `sent` bytes of an earlier attempt, which a pipe cannot take back.
class ResumingBuffer : public std::streambuf {
public:
    ResumingBuffer(std::ostream& target, std::streamsize& sent)
        : m_target(target)
        , m_sent(sent)
    {
    }

private:
    std::streamsize xsputn(const char* text, std::streamsize size) override
    {
        const std::streamsize repeated = std::min(size, m_sent - m_position);
        m_position += size;
        m_sent = std::max(m_sent, m_position);
        return m_target.write(text + repeated, size - repeated) ? size : 0;
    }

    int_type overflow(int_type code) override
    {
        const char character = traits_type::to_char_type(code);
        return xsputn(&character, 1) == 1 ? code : traits_type::eof();
    }

    std::ostream& m_target;
    std::streamsize& m_sent;
    std::streamsize m_position = 0;
};

} // namespace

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

void writeTo(const OutputOptions& options, const std::function<void(std::ostream&)>& write)
{
    if (options.namesFile())
        return writeFile(options.file, write);
    write(std::cout);
    if (!std::cout.flush())
        throw Error(fmt::format("Cannot write to standard output: {}.", std::generic_category().message(errno)));
}

void writeOutput(const TraceArgument& trace, const OutputOptions& options,
                 const std::function<void(std::ostream&, const OpenedTrace&)>& write)
{
    if (options.namesFile())
        refuseToOverwriteTrace(trace.path, options.file);
    const bool startsOver = options.namesFile() && !isWrittenInPlace(options.file);
    std::streamsize sent = 0;
    withTrace(trace, [&](const OpenedTrace& opened) {
        const auto fill = [&](std::ostream& target) {
            if (startsOver)
                sent = 0;
            ResumingBuffer buffer(target, sent);
            std::ostream out(&buffer);
            write(out, opened);
        };
        writeTo(options, fill);
    });
}

} // namespace warpline
