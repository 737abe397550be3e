#include "model/values/check_pair.h"

#include "model/trace/errors.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cstring>

namespace warpline::values {
namespace {

std::size_t commonChunksOf(const ReaderPair& readers)
{
    return std::min(readers[0]->check().chunks.size(), readers[1]->check().chunks.size());
}

/// A damaged side is null.
ElementRange decodeChunkPair(const ReaderPair& readers, std::array<ChunkDecoder, 2>& decoders, std::size_t chunk)
{
    const CheckHeader& base = readers[0]->check().header;
    const CheckHeader& other = readers[1]->check().header;
    const std::array frames{decoders[0].frame(*readers[0], chunk), decoders[1].frame(*readers[1], chunk)};
    const std::uint64_t perChunk = chunkBytes / factsOf(base.type).bytes;
    const std::uint64_t first = chunk * perChunk;
    // Even of equal frames one is decoded: a copy of a damaged run must not pass.
    const std::uint8_t* data = decoders[0].decode(frames[0], base, chunk);
    const bool same = data && base.count == other.count && frames[0].size() == frames[1].size()
        && std::memcmp(frames[0].data(), frames[1].data(), frames[0].size()) == 0;
    return {base.type, data, same ? data : decoders[1].decode(frames[1], other, chunk),
            std::min(perChunk, std::min(base.count, other.count) - first), first};
}

void advanceToCheck(RankReader& reader, const std::filesystem::path& run, const CheckKey& key,
                    const std::stop_token& stop)
{
    for (std::uint64_t seen = 0; reader.next();) {
        throwIfStopped(stop);
        if (reader.check().name == key.name && ++seen == key.occurrence && !reader.check().broken)
            return;
    }
    if (!reader.damage().empty())
        throw Error(reader.damage());
    throw Error(fmt::format("{}: rank {} has no occurrence {} of the check '{}'.", run.string(), key.rank,
                            key.occurrence, key.name));
}

} // namespace

PairErrors compareCheckData(const ReaderPair& readers, DecoderPool& decoders, const ComparisonOptions& options,
                            std::size_t mostListed)
{
    PairErrors total;
    const auto compareChunk = [&](std::size_t chunk) {
        throwIfStopped(options.stop);
        const ElementRange range
            = decodeChunkPair(readers, decoders.at(tbb::this_task_arena::current_thread_index()), chunk);
        if (!range.base || !range.other)
            return PairErrors{{}, {!range.base, !range.other}};
        return PairErrors{compareElements(range, options.tolerance, mostListed - total.errors.listed.size())};
    };
    const std::size_t chunks = commonChunksOf(readers);
    if (chunks == 1)
        return compareChunk(0);
    constexpr std::size_t chunksAtOnce = 64;
    for (std::size_t first = 0; first < chunks; first += chunksAtOnce) {
        std::vector<PairErrors> parts(std::min(chunksAtOnce, chunks - first));
        // Isolated, or a waiting thread would start on further ranks and open their files.
        tbb::this_task_arena::isolate([&] {
            tbb::parallel_for(std::size_t{0}, parts.size(), [&](std::size_t i) { parts[i] = compareChunk(first + i); });
        });
        for (PairErrors& part : parts) {
            total.errors.append(std::move(part.errors), mostListed);
            total.damaged = {total.damaged[0] || part.damaged[0], total.damaged[1] || part.damaged[1]};
        }
    }
    return total;
}

std::vector<ErrorBin> errorOverElements(const std::filesystem::path& base, const std::filesystem::path& other,
                                        const CheckKey& key, const Tolerance& tolerance, std::size_t bins,
                                        const std::stop_token& stop)
{
    std::array runs{listValueFiles(base), listValueFiles(other)};
    RankReader baseReader(runs[0].ranks[key.rank]);
    RankReader otherReader(runs[1].ranks[key.rank]);
    advanceToCheck(baseReader, base, key, stop);
    advanceToCheck(otherReader, other, key, stop);
    const ReaderPair readers{&baseReader, &otherReader};
    const Type type = baseReader.check().header.type;
    if (type != otherReader.check().header.type)
        throw Error(fmt::format("The check '{}' has another type in each run, so its elements do not pair.", key.name));

    const std::size_t chunks = commonChunksOf(readers);
    const std::size_t bytes = factsOf(type).bytes;
    const std::uint64_t count
        = std::min({baseReader.check().header.count, otherReader.check().header.count, chunks * (chunkBytes / bytes)});
    if (count == 0 || bins == 0)
        return {};
    const std::uint64_t width = (count - 1) / bins + 1;
    std::vector<ErrorBin> result((count - 1) / width + 1);
    std::array<ChunkDecoder, 2> decoders;
    for (std::size_t chunk = 0; chunk < chunks; ++chunk) {
        throwIfStopped(stop);
        const ElementRange range = decodeChunkPair(readers, decoders, chunk);
        if (!range.base || !range.other)
            throw Error(damagedDataNotice(range.base ? otherReader : baseReader));
        for (std::size_t done = 0; done < range.count;) {
            const std::uint64_t first = range.firstElement + done;
            const std::size_t length = std::min(range.count - done, width - first % width);
            const ElementErrors errors = compareElements(
                {type, range.base + done * bytes, range.other + done * bytes, length, first}, tolerance, 0);
            ErrorBin& bin = result[first / width];
            bin = {first - first % width, std::max(bin.largestError, errors.largestError),
                   bin.differing + errors.differing,
                   bin.notFinite || errors.differsByNotANumber || errors.infinite > 0};
            done += length;
        }
    }
    return result;
}

} // namespace warpline::values
