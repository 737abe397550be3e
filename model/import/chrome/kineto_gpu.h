// Kineto's events on a GPU, and the calls that cause them.
#pragma once

#include "model/import/chrome/translator.h"

namespace warpline::chrome {

/// A call of the CUDA or HIP runtime or driver.
void translateKinetoCall(const Event& event, Translator& out);

/// An operator, which may say what its NCCL kernel does not.
void translateKinetoOperator(const Event& event, Translator& out);

/// Returns false if the category is not a GPU's. `owner` is as in RowKey.
bool translateKinetoGpu(const Event& event, std::string_view owner, Translator& out);

} // namespace warpline::chrome
