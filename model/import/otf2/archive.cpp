#include "model/import/otf2/archive.h"

#include "model/import/otf2/bytes.h"
#include "model/trace/errors.h"
#include "model/trace/names.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <cstdio>
#include <mutex>
#include <utility>

namespace warpline::otf2 {
namespace {

thread_local std::string libraryError;

OTF2_ErrorCode keepLibraryError(void* /*user*/, const char* /*file*/, std::uint64_t /*line*/, const char* /*function*/,
                                OTF2_ErrorCode code, const char* format, va_list arguments)
{
    if (libraryError.empty() && code > OTF2_SUCCESS) {
        std::array<char, 512> text{};
        std::vsnprintf(text.data(), text.size(), format ? format : "", arguments);
        libraryError = fmt::format("{} ({})", OTF2_Error_GetDescription(code), validText(text.data()));
    }
    return code;
}

/// libotf2 believes an anchor's count of properties: past a cut or a damaged byte it loops billions of times.
bool holdsItsProperties(std::string_view bytes)
{
    constexpr std::size_t versionAt = 7;
    constexpr std::size_t textsAt = 46;
    if (bytes.size() < textsAt)
        return false;
    const bool hasProperties = bytes[versionAt] != 1;
    const bool swapped = bytes[1] != littleEndian;
    bytes.remove_prefix(textsAt);
    const auto skipTexts = [&](std::uint64_t count) {
        for (std::size_t end = 0; count > 0 && (end = bytes.find('\0')) != std::string_view::npos; --count)
            bytes.remove_prefix(end + 1);
        return count == 0;
    };
    if (!skipTexts(3)) // The machine, the creator and a description.
        return false;
    std::uint32_t properties = 0;
    if (!hasProperties || bytes.size() < sizeof properties)
        return !hasProperties;
    std::memcpy(&properties, bytes.data(), sizeof properties);
    bytes.remove_prefix(sizeof properties);
    return skipTexts(std::uint64_t{2} * (swapped ? __builtin_bswap32(properties) : properties));
}

} // namespace

void captureLibraryErrors()
{
    static std::once_flag once;
    std::call_once(once, OTF2_Error_RegisterCallback, keepLibraryError, nullptr);
    libraryError.clear();
}

std::string lastLibraryError()
{
    return std::exchange(libraryError, {});
}

Archive::Archive(std::filesystem::path anchorFile)
    : anchor(std::move(anchorFile))
{
    if (anchor.extension() != ".otf2")
        throw Error(fmt::format("{}: the name of an OTF2 anchor file must end in .otf2. Rename it", anchor.string()));
    std::vector<std::uint8_t> head(OTF2_CHUNK_SIZE_MIN);
    head.resize(File(anchor, O_RDONLY).read(0, head));
    if (!holdsItsProperties({reinterpret_cast<const char*>(head.data()), head.size()}))
        throw Error(fmt::format("{}: the file is cut or damaged. Copy it again from the run", anchor.string()));
    const Reader reader = open();
    OTF2_FileSubstrate substrate{};
    OTF2_Compression compression{};
    char* text = nullptr;
    OTF2_Reader_GetChunkSize(reader.get(), &eventChunkBytes, &definitionChunkBytes);
    OTF2_Reader_GetFileSubstrate(reader.get(), &substrate);
    OTF2_Reader_GetCompression(reader.get(), &compression);
    OTF2_Reader_GetCreator(reader.get(), &text);
    const std::unique_ptr<char, decltype(&std::free)> owned(text, &std::free);
    creator = validText(text ? text : "");
    for (const std::uint64_t bytes : {eventChunkBytes, definitionChunkBytes}) {
        if (bytes < OTF2_CHUNK_SIZE_MIN || bytes > OTF2_CHUNK_SIZE_MAX)
            throw Error(fmt::format("{}: the file is damaged: it gives a chunk size of {}", anchor.string(), bytes));
    }
    plain = head[1] == littleEndian && substrate == OTF2_SUBSTRATE_POSIX && compression == OTF2_COMPRESSION_NONE;
}

Reader Archive::open() const
{
    captureLibraryErrors();
    Reader reader(OTF2_Reader_Open(anchor.c_str()));
    if (!reader || OTF2_Reader_SetSerialCollectiveCallbacks(reader.get()) != OTF2_SUCCESS)
        throw Error(
            fmt::format("{}: the OTF2 library cannot open the archive: {}", anchor.string(), lastLibraryError()));
    return reader;
}

std::filesystem::path Archive::file(const char* extension) const
{
    return std::filesystem::path(anchor).replace_extension(extension);
}

std::filesystem::path Archive::file(OTF2_LocationRef location, const char* extension) const
{
    return file("") / (std::to_string(location) + extension);
}

std::string Archive::shortName(OTF2_LocationRef location, const char* extension) const
{
    return file(location, extension).lexically_relative(anchor.parent_path()).string();
}

} // namespace warpline::otf2
