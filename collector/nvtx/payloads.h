// Payloads that a schema describes, as NCCL's are. Their numbers become details of the range.
#pragma once

#include "collector/nvtx/events.h"

#include <nvtx3/nvToolsExtPayload.h>

#include <span>

namespace warpline::nvtx {

/// Returns the schema's id, or 0 if payloads of its kind are not read.
std::uint64_t registerSchema(const Domain* domain, const nvtxPayloadSchemaAttr_t* schema);

/// For the range or mark that began last. `region` is its own.
void appendPayloads(const Domain* domain, std::span<const nvtxPayloadData_t> payloads, journal::RegionId region,
                    std::uint64_t time);

} // namespace warpline::nvtx
