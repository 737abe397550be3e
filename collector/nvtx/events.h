// Turns NVTX's marks and ranges into journal records. Return values are those that NVTX documents.
#pragma once

#include "collector/nvtx/domains.h"

#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

namespace warpline::nvtx {

/// As UTF-8. Null is empty.
std::string textOf(const char* text);
std::string textOf(const wchar_t* text);

/// Every form of a call is brought to the Ex form.
nvtxEventAttributes_t attributesOf(const char* message);
nvtxEventAttributes_t attributesOf(const wchar_t* message);
nvtxEventAttributes_t attributesOf(const nvtxEventAttributes_t* given);

nvtxStringHandle_t registerString(const Domain* domain, std::string_view text);

void mark(const Domain* domain, const nvtxEventAttributes_t& event);
nvtxRangeId_t startRange(const Domain* domain, const nvtxEventAttributes_t& event);
void endRange(nvtxRangeId_t range);
int pushRange(const Domain* domain, const nvtxEventAttributes_t& event);
int popRange(const Domain* domain);

} // namespace warpline::nvtx
