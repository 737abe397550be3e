// Reads the value files of a run, trusting none of their bytes. A reader has one file open and holds one check's
// header.
#pragma once

#include "model/trace/file.h"
#include "model/values/format.h"

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

struct ZSTD_DCtx_s;

namespace warpline::values {

struct ValueFile {
    std::filesystem::path path;
    FileHeader header;
    std::uint64_t size;
};

struct RunFiles {
    std::map<std::uint32_t, std::vector<ValueFile>> ranks; ///< Each in the order written.
    std::vector<std::string> damage; ///< Of the files whose rank cannot be told.
    std::uint64_t bytes = 0;
};

/// Empty if the run has none.
std::vector<std::filesystem::path> valueFilesOf(const std::filesystem::path& run);

/// Throws Error if there are no files, or one has a later format.
RunFiles listValueFiles(const std::filesystem::path& run);

struct StoredChunk {
    std::uint64_t offset;
    std::uint32_t length;
};

struct StoredCheck {
    CheckHeader header{};
    std::string name;
    std::string path;
    std::vector<StoredChunk> chunks; ///< Fewer than the count needs if it is unreadable or broken.
    bool unreadable = false; ///< The program's memory was.
    bool broken = false; ///< The file is cut or damaged within its data.
    std::uint64_t position = 0; ///< In the rank's files laid end to end.
};

/// The checks of one rank, up to its first damage: past that, occurrences cannot be counted.
class RankReader {
public:
    explicit RankReader(std::span<const ValueFile> files);

    /// False at the end.
    bool next();

    /// Makes next() read the check that had this position.
    void seek(std::uint64_t position);

    const StoredCheck& check() const { return m_check; }
    const std::filesystem::path& file() const { return m_files[m_current].path; }

    /// A sentence, once next() has met damage.
    const std::string& damage() const { return m_damage; }

    /// Of check(). Thread-safe. Empty if it cannot be read.
    std::span<const std::uint8_t> frame(std::size_t chunk, std::vector<std::uint8_t>& room) const;

private:
    const std::uint8_t* take(std::size_t bytes);
    bool readCheck();
    bool readChunks();
    bool leaveFile();
    bool fail(std::string_view what);

    std::span<const ValueFile> m_files;
    std::size_t m_current = 0;
    std::uint64_t m_fileStart = 0;
    std::uint64_t m_offset = sizeof(FileHeader);
    std::optional<std::uint64_t> m_checksInFile = 0; ///< Unknown after a seek.
    std::optional<File> m_file;
    std::vector<std::uint8_t> m_buffer;
    std::uint64_t m_bufferStart = 0;
    StoredCheck m_check;
    std::string m_damage;
};

/// Decompresses chunks for one thread.
class ChunkDecoder {
public:
    ChunkDecoder();

    std::span<const std::uint8_t> frame(const RankReader& reader, std::size_t chunk);

    /// Null if the frame is damaged. Valid until the next call.
    const std::uint8_t* decode(std::span<const std::uint8_t> frame, const CheckHeader& check, std::size_t chunk);

private:
    std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> m_context;
    std::vector<std::uint8_t> m_frame;
    std::vector<std::uint8_t> m_data;
};

/// The sentence for a chunk of the reader's check that does not decode.
std::string damagedDataNotice(const RankReader& reader);

} // namespace warpline::values
