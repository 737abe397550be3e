#include "collector/values/memory.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <sys/uio.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstring>
#include <mutex>

namespace warpline::values {
namespace {

/// Null unless the program has loaded it. Asking dlopen each time would search the disk, and a child that is forked
/// during that crashes in its own next dlopen.
void* loadedDriver()
{
    static constinit std::atomic<void*> library;
    if (library)
        return library;
    // A child must not inherit the lock of dl_iterate_phdr from us.
    static constinit std::mutex looking;
    [[maybe_unused]] static const int guarded
        = pthread_atfork([] { looking.lock(); }, [] { looking.unlock(); }, [] { looking.unlock(); });
    const auto isDriver = [](dl_phdr_info* object, std::size_t, void*) {
        return static_cast<int>(std::strstr(object->dlpi_name, "libcuda.so") != nullptr);
    };
    if (const std::scoped_lock lock(looking); dl_iterate_phdr(isDriver, nullptr) == 0)
        return nullptr;
    return library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
}

/// The few calls of CUDA's driver that it takes, so that no toolkit is needed to build. They return 0 for success.
class Driver {
public:
    enum Attribute : int { Context = 1, MemoryType = 2, DeviceNumber = 9 };
    static constexpr unsigned deviceMemory = 2;

    Driver()
        : m_library(loadedDriver())
    {
    }

    template <class... Arguments>
    bool call(const char* name, Arguments... arguments) const
    {
        void* const function = m_library ? dlsym(m_library, name) : nullptr;
        return function && reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
    }

    /// Runs `work` with the context of a device pointer as the current one.
    template <class Work>
    bool inContextOf(const void* data, Work work) const
    {
        void* context = nullptr;
        int device = 0;
        // Memory from a pool belongs to no context.
        const bool borrows = !call("cuPointerGetAttribute", &context, Context, data) || !context;
        if (borrows
            && !(call("cuPointerGetAttribute", &device, DeviceNumber, data)
                 && call("cuDevicePrimaryCtxRetain", &context, device)))
            return false;
        const bool pushed = call("cuCtxPushCurrent_v2", context);
        const bool done = pushed && work();
        if (pushed)
            call("cuCtxPopCurrent_v2", &context);
        if (borrows)
            call("cuDevicePrimaryCtxRelease_v2", device);
        return done;
    }

private:
    void* m_library;
};

} // namespace

Fetch fetchFromHost(const void* data)
{
    return [data](std::uint64_t offset, std::size_t bytes, void* to) {
        const iovec local{to, bytes};
        const iovec remote{reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(data) + offset), bytes};
        const ssize_t count = process_vm_readv(gettid(), &local, 1, &remote, 1, 0);
        if (count >= 0 || errno == EFAULT || !data)
            return count == static_cast<ssize_t>(bytes);
        std::memcpy(to, remote.iov_base, bytes); // Some containers forbid that call.
        return true;
    };
}

Fetch fetchFromAnywhere(const void* data)
{
    const Driver driver;
    unsigned type = 0;
    if (!driver.call("cuPointerGetAttribute", &type, Driver::MemoryType, data) || type != Driver::deviceMemory)
        return fetchFromHost(data);
    const bool ready = driver.inContextOf(data, [&] { return driver.call("cuCtxSynchronize"); });
    return [=](std::uint64_t offset, std::size_t bytes, void* to) {
        return ready && driver.inContextOf(data, [&] {
            return driver.call("cuMemcpyDtoH_v2", to, reinterpret_cast<std::uintptr_t>(data) + offset, bytes);
        });
    };
}

} // namespace warpline::values
