// OpenCL's functions as the loader, or the next layer, offers them.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_layer.h>

namespace warpline::opencl {

inline cl_icd_dispatch next{};

} // namespace warpline::opencl
