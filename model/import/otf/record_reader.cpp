#include "model/import/otf/record_reader.h"

#include "model/trace/errors.h"

#include <fmt/core.h>

#include <algorithm>
#include <new>

namespace warpline::otf {
namespace {

template <class Handle>
Handle* allocated(Handle* handle)
{
    if (!handle)
        throw std::bad_alloc();
    return handle;
}

/// The library would take all lines up to the next quote for the rest of the text. Returns how many it blanked.
std::uint64_t blankLinesWithOpenQuotes(std::span<char> lines)
{
    const std::string_view text(lines.data(), lines.size());
    std::uint64_t blanked = 0;
    for (std::size_t quote = text.find('"'); quote != std::string_view::npos;) {
        const std::size_t start = text.rfind('\n', quote) + 1;
        const std::span line = lines.subspan(start, text.find('\n', quote) - start);
        if (std::ranges::count(line, '"') % 2 != 0) {
            std::ranges::fill(line, '\n');
            ++blanked;
        }
        quote = text.find('"', start + line.size());
    }
    return blanked;
}

OTF_RBuffer*& bufferOf(OTF_RStream& stream, FileKind kind)
{
    if (kind == FileKind::Events)
        return stream.eventBuffer;
    return kind == FileKind::Definitions ? stream.defBuffer : stream.markerBuffer;
}

} // namespace

RecordReader::RecordReader(ProblemLog& problems)
    : m_problems(problems)
    , m_array(allocated(OTF_HandlerArray_open()), OTF_HandlerArray_close)
{
    on<OTF_Handler_UnknownRecord>(OTF_UNKNOWN_RECORD, [this](std::uint64_t, Token, const char* record) {
        const std::string_view line = textOf(record);
        m_problems.add(
            ProblemKind::UnknownRecord, [&] { return fmt::format("{}: {}", m_fileName, line.substr(0, 60)); },
            line.empty() ? 0 : 1);
    });
}

void RecordReader::setHandler(std::uint32_t record, void (*call)(), std::shared_ptr<void> handler)
{
    OTF_HandlerArray_setHandler(m_array.get(), reinterpret_cast<OTF_FunctionPointer*>(call), record);
    OTF_HandlerArray_setFirstHandlerArg(m_array.get(), handler.get(), record);
    m_handlers.push_back(std::move(handler));
}

/// One buffer takes all batches of a file, since it remembers the time, the process and any pending values.
void RecordReader::parse(OTF_RStream& stream, FileKind kind, std::span<char> lines)
{
    m_badLines += blankLinesWithOpenQuotes(lines);
    OTF_RBuffer& buffer = *bufferOf(stream, kind);
    if (buffer.size <= lines.size() && !OTF_RBuffer_setSize(&buffer, lines.size() + 4096))
        throw std::bad_alloc();
    buffer.pos = buffer.end = buffer.lastnewline = 0;
    buffer.file->externalbuffer = lines.data();
    buffer.file->externallen = lines.size();
    buffer.file->externalpos = 0;

    const auto readRecords = kind == FileKind::Events ? OTF_RStream_readEvents
        : kind == FileKind::Definitions               ? OTF_RStream_readDefinitions
                                                      : OTF_RStream_readMarker;
    while (readRecords(&stream, m_array.get()) == OTF_READ_ERROR) {
        if (m_failure)
            std::rethrow_exception(m_failure);
        ++m_badLines;
        OTF_KeyValueList_reset(buffer.list);
        if (buffer.pos >= buffer.end)
            return;
        OTF_RBuffer_readNewline(&buffer);
    }
}

bool RecordReader::read(const std::filesystem::path& path, FileKind kind,
                        const std::function<bool(std::uint64_t)>& goOn)
{
    const bool events = kind == FileKind::Events;
    std::optional<LineSource> source;
    try {
        source.emplace(path);
    } catch (const Error& error) {
        m_problems.add(events ? ProblemKind::MissingEventFile : ProblemKind::DamagedDefinitions,
                       [&] { return error.what(); });
        return false;
    }
    m_fileName = path.filename().string();
    m_badLines = 0;

    // The library insists on these, though it opens no file.
    const std::unique_ptr<OTF_FileManager, decltype(&OTF_FileManager_close)> manager(allocated(OTF_FileManager_open(1)),
                                                                                     OTF_FileManager_close);
    const std::unique_ptr<OTF_RStream, decltype(&OTF_RStream_close)> stream(
        allocated(OTF_RStream_open("", 0, manager.get())), OTF_RStream_close);
    static const std::string nothing(4096, '\n');
    bufferOf(*stream, kind) = allocated(OTF_RBuffer_open_with_external_buffer(nothing.size(), nothing.data(), 0));

    std::uint64_t counted = 0;
    for (std::span<char> lines = source->next(); !lines.empty(); lines = source->next()) {
        if (!goOn(source->bytesRead() - counted))
            return false;
        counted = source->bytesRead();
        parse(*stream, kind, lines);
    }

    const FileEnd end = source->end();
    const ProblemKind damage = events ? ProblemKind::DamagedEvents : ProblemKind::DamagedDefinitions;
    m_problems.add(
        events ? ProblemKind::InvalidEvent : damage, [&] { return m_fileName + ": a line is no record"; }, m_badLines);
    if (end == FileEnd::Damaged)
        m_problems.add(damage, [&] { return m_fileName + ": the rest of the file cannot be decoded"; });
    else if (end == FileEnd::Cut)
        m_problems.add(events ? ProblemKind::CutEventFile : damage, [&] { return m_fileName + " ends early"; });
    return end == FileEnd::Sound;
}

} // namespace warpline::otf
