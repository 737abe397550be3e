#include "model/query/trace.h"

#include "model/import/importer.h"
#include "model/index/build/builder.h"
#include "model/index/cache.h"

namespace warpline {

Trace Trace::open(const std::filesystem::path& path, const OpenOptions& options)
{
    const FoundTrace found = findTrace(path);
    return Trace(cachedIndex(found.importer->filesOf(found.entry), [&](const File& file) {
        buildIndex(*found.importer->open(found.entry, options.stop), file, options);
    }));
}

Trace::Trace(std::shared_ptr<const Index> index)
    : m_index(std::move(index))
{
}

const Definitions& Trace::definitions() const
{
    return m_index->definitions();
}

} // namespace warpline
