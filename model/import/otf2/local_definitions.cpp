#include "model/import/otf2/local_definitions.h"

#include "model/import/otf2/bytes.h"

namespace warpline::otf2 {

bool LocalDefinitions::read(const std::filesystem::path& path, std::uint64_t chunkBytes)
{
    constexpr std::uint8_t mappingTable = 5;
    constexpr std::uint8_t clockOffset = 6;
    return walkRecords(path, chunkBytes, [&](std::uint8_t type, Bytes& bytes, const std::uint8_t* end) {
        if (type == mappingTable) {
            const std::uint8_t kind = bytes.byte();
            const std::uint64_t size = bytes.number();
            const bool sparse = bytes.byte() != 0;
            for (std::uint64_t i = 0; i < size && kind < m_mappings.size() && bytes.at <= end; ++i) {
                const std::uint64_t local = sparse ? bytes.number() : i;
                m_mappings[kind].set(local, bytes.number());
            }
        } else if (type == clockOffset) {
            const ClockOffset next{bytes.raw<std::uint64_t>(), bytes.number(), 0};
            if (!m_offsets.empty()) {
                ClockOffset& last = m_offsets.back();
                if (next.time <= last.time)
                    return;
                last.slope = static_cast<double>(static_cast<std::int64_t>(next.offset - last.offset))
                    / static_cast<double>(next.time - last.time);
            }
            m_offsets.push_back(next);
        }
    });
}

} // namespace warpline::otf2
