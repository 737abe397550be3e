// Writes value files as the collector does.
#pragma once

#include "model/values/format.h"

#include <xxhash.h>
#include <zstd.h>

#include <filesystem>
#include <fstream>
#include <memory>
#include <string>
#include <vector>

namespace warpline::test {

/// The file is complete once this is destroyed.
class ValueWriter {
public:
    /// The files of one rank need different values of `started`.
    explicit ValueWriter(const std::filesystem::path& run, std::uint32_t rank = 0, std::uint64_t started = 0)
        : header{values::magic, values::formatVersion, rank, started, 0, 0, 0, 0, 0}
        , file(run / values::folderName / (std::to_string(rank) + "-" + std::to_string(started) + values::extension))
        , id(std::uint64_t{rank} << 32 | 1)
    {
        std::filesystem::create_directories(file.parent_path());
        m_out.open(file, std::ios::binary);
        put(&header, sizeof header);
        ZSTD_CCtx_setParameter(m_context.get(), ZSTD_c_checksumFlag, 1);
        ZSTD_CCtx_setParameter(m_context.get(), ZSTD_c_compressionLevel, 1);
    }

    ~ValueWriter()
    {
        header.checksum = XXH3_64bits(&header, offsetof(values::FileHeader, checksum));
        m_out.seekp(0);
        m_out.write(reinterpret_cast<const char*>(&header), sizeof header);
    }

    /// Null data is memory that could not be read.
    ValueWriter& add(const std::string& name, values::Type type, const void* data, std::uint64_t count)
    {
        const values::CheckHeader check{0,
                                        id++,
                                        time++,
                                        count,
                                        type,
                                        1,
                                        static_cast<std::uint32_t>(name.size()),
                                        static_cast<std::uint32_t>(path.size())};
        const std::string rest
            = std::string(reinterpret_cast<const char*>(&check), sizeof check).substr(sizeof check.checksum) + name
            + path;
        const std::uint64_t checksum = XXH3_64bits(rest.data(), rest.size());
        put(&checksum, sizeof checksum);
        put(rest.data(), rest.size());
        ++header.checks;
        const std::uint64_t bytes = count * values::factsOf(type).bytes;
        for (std::uint64_t done = 0; done < bytes; done += values::chunkBytes) {
            const std::size_t length = std::min<std::uint64_t>(bytes - done, values::chunkBytes);
            m_frame.resize(ZSTD_compressBound(length));
            values::ChunkHeader chunk{0};
            if (data) {
                chunk.length = static_cast<std::uint32_t>(ZSTD_compress2(
                    m_context.get(), m_frame.data(), m_frame.size(), static_cast<const char*>(data) + done, length));
            }
            put(&chunk, sizeof chunk);
            put(m_frame.data(), chunk.length);
            if (!data)
                break;
        }
        return *this;
    }

    ValueWriter& add(const std::string& name, const std::vector<double>& data)
    {
        return add(name, values::Type::Double, data.data(), data.size());
    }

    values::FileHeader header;
    const std::filesystem::path file;
    std::uint64_t id; ///< Of the next check, like the two below.
    std::uint64_t time = 1;
    std::string path = "main;_Z5solvev";

private:
    void put(const void* data, std::size_t bytes)
    {
        m_out.write(static_cast<const char*>(data), static_cast<std::streamsize>(bytes));
        header.bytes += bytes;
    }

    std::ofstream m_out;
    std::vector<char> m_frame;
    std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)> m_context{ZSTD_createCCtx(), ZSTD_freeCCtx};
};

} // namespace warpline::test
