// Compiles a function once for each width of vector instructions. The loader picks the widest that the processor has.
#pragma once

#include <cstdint>

// ThreadSanitizer is not yet set up when the loader picks.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define WARPLINE_VECTORISED [[gnu::target_clones("avx512f", "avx2", "default")]]
#else
#define WARPLINE_VECTORISED
#endif
