// A window that slides over the text of a plain or gzip file.
#pragma once

#include "model/trace/file.h"
#include "model/trace/problems.h"

#include <functional>
#include <memory>

struct z_stream_s;

namespace warpline::chrome {

/// In the unpacked text.
struct TextPlace {
    std::uint64_t offset = 0;
    std::uint64_t line = 1;

    TextPlace after(std::string_view text) const;
    std::string describe(const std::filesystem::path& file, std::string_view what) const;
};

inline bool startsAsGzip(std::string_view head)
{
    return head.starts_with("\x1f\x8b");
}

/// Unpacks gzip members, one after another.
class Inflater {
public:
    Inflater();
    ~Inflater();
    Inflater(const Inflater&) = delete;
    Inflater& operator=(const Inflater&) = delete;

    /// Removes from `packed` what it has used, and returns the bytes written.
    std::size_t unpack(std::string_view& packed, std::span<char> text);

    bool withinMember() const { return m_withinMember; }
    const std::string& damage() const { return m_damage; } ///< Empty while all is well.

private:
    std::unique_ptr<z_stream_s> m_stream;
    bool m_withinMember = true;
    std::string m_damage;
};

class JsonInput {
public:
    JsonInput(const std::filesystem::path& path, std::function<void(std::uint64_t)> progress);

    /// The next `bytes`, or fewer at the end. Earlier views become invalid. Throws Error past the unpacking limit.
    std::string_view peek(std::size_t bytes);
    void skip(std::size_t bytes); ///< No more than were peeked at.

    const TextPlace& place() const { return m_place; }
    const std::filesystem::path& path() const { return m_file.path(); }

    /// What ended a gzip stream before its time, once the reading has come that far.
    const std::optional<Problem>& fault() const { return m_fault; }

private:
    std::size_t readFile(std::span<char> bytes);
    std::size_t unpack(std::span<char> text);

    File m_file;
    std::function<void(std::uint64_t)> m_progress;
    std::uint64_t m_fileOffset = 0;

    std::optional<Inflater> m_inflater;
    std::string m_packedBuffer;
    std::string_view m_packed;
    std::uint64_t m_unpackedBytes = 0;
    std::optional<Problem> m_fault;

    std::string m_buffer;
    std::size_t m_begin = 0;
    std::size_t m_end = 0;
    bool m_ended = false;
    TextPlace m_place;
};

} // namespace warpline::chrome
