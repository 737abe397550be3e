// What libwarpline-cuda.so exports.
#include "collector/core/recorder.h"
#include "collector/cuda/session.h"

#include <cstdio>

using namespace warpline;

#pragma GCC visibility push(default)
extern "C" {

/// The driver calls this while it starts, if CUDA_INJECTION64_PATH names this library. No CUDA call may be made here.
int InitializeInjection() // NOLINT(readability-identifier-naming)
{
    static std::atomic_flag started;
    if (started.test_and_set() || !collector::wants("cuda"))
        return 1;
    try {
        cuda::Session::start();
    } catch (const std::exception& error) {
        std::array<char, 1024> sentence{};
        std::snprintf(sentence.data(), sentence.size(), "CUDA was not recorded: %s.", error.what());
        collector::note(journal::NoteKind::Unavailable, sentence.data());
    }
    return 1;
}

/// For the NVTX library, which cannot know CUPTI's number for a stream.
void warplineNameCudaStream(void* stream, const char* name)
{
    cuda::Session::with([&](const cuda::Session& session) { session.nameStream(static_cast<CUstream>(stream), name); });
}
}
#pragma GCC visibility pop
