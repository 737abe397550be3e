// NVTX's domains and their category names, which all threads and modules of the process share.
#pragma once

#include "collector/journal/host_records.h"

#include <string>

namespace warpline::nvtx {

/// Lives as long as the process: several modules may create the same domain, and only one destroy it.
struct Domain {
    std::size_t index; ///< The default domain, whose handle is null, has 0.
    std::string prefix; ///< "NAME: "
    journal::RegionKind kind; ///< The ranges of NCCL and NVSHMEM are their calls.
};

inline std::size_t indexOf(const Domain* domain)
{
    return domain ? domain->index : 0;
}

/// The same domain for the same name. Past a limit, all new names share one.
const Domain* findDomain(std::string_view name);

void nameCategory(const Domain* domain, std::uint32_t category, std::string_view name);

/// None unless the program named it.
journal::TextId categoryName(const Domain* domain, std::uint32_t category);

} // namespace warpline::nvtx
