#include "collector/cuda/cupti_library.h"

#include <dlfcn.h>
#include <link.h>

#include <cstdlib>
#include <stdexcept>
#include <vector>

namespace warpline::cuda {
namespace {

constexpr std::uint32_t cupti14 = 140000;

/// The best first. CUPTI works with a driver of its own major version or a later one, and knows the calls of runtimes
/// up to its own.
std::vector<std::string> namesForDriver()
{
    // This needs no driver that has started.
    void* const driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    const auto getVersion
        = reinterpret_cast<decltype(&cuDriverGetVersion)>(driver ? dlsym(driver, "cuDriverGetVersion") : nullptr);
    if (int version = 0; getVersion && getVersion(&version) == CUDA_SUCCESS && version < 13000)
        return {"libcupti.so.12"};
    return {"libcupti.so.13", "libcupti.so.12"};
}

/// Python's packages keep CUPTI beside the runtime.
int addRuntimeFolder(dl_phdr_info* object, std::size_t /*size*/, void* folder)
{
    const std::string_view path = object->dlpi_name ? object->dlpi_name : "";
    const std::size_t name = path.rfind("/libcudart.so");
    if (name == path.npos)
        return 0;
    *static_cast<std::string_view*>(folder) = path.substr(0, name + 1);
    return 1;
}

void* openCupti()
{
    constexpr int flags = RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE;
    if (const char* chosen = std::getenv("WARPLINE_CUPTI"); chosen && *chosen) {
        if (void* library = dlopen(chosen, flags))
            return library;
        throw std::runtime_error(std::string("WARPLINE_CUPTI names ") + chosen + ", which cannot be loaded");
    }
    // A second CUPTI beside the program's own would fight with it for the driver.
    const std::vector<std::string> names = namesForDriver();
    for (const std::string& name : names) {
        if (void* library = dlopen(name.c_str(), flags | RTLD_NOLOAD))
            return library;
    }
    std::vector<std::string> folders{""};
    if (std::string_view runtime; dl_iterate_phdr(addRuntimeFolder, &runtime) != 0)
        folders.emplace_back(runtime);
    for (const char* toolkit : std::initializer_list<const char*>{std::getenv("CUDA_HOME"), std::getenv("CUDA_PATH"),
                                                                  WARPLINE_CUDA_TOOLKIT, "/usr/local/cuda"}) {
        if (toolkit && *toolkit) {
            folders.push_back(std::string(toolkit) + "/lib64/");
            folders.push_back(std::string(toolkit) + "/extras/CUPTI/lib64/");
        }
    }
    for (const std::string& name : names) {
        for (const std::string& folder : folders) {
            if (void* library = dlopen((folder + name).c_str(), flags))
                return library;
        }
    }
    throw std::runtime_error(names.front()
                             + ", the CUPTI for this driver, was not found. Set WARPLINE_CUPTI to its path");
}

} // namespace

Cupti::Cupti()
    : library(openCupti())
{
    const auto getVersion = reinterpret_cast<decltype(&cuptiGetVersion)>(find("cuptiGetVersion"));
    if (getVersion(&version) != CUPTI_SUCCESS || version < cupti12 || version >= cupti14) {
        throw std::runtime_error("CUPTI has version " + std::to_string(version)
                                 + ", and Warpline needs that of CUDA 12 or 13. Set WARPLINE_CUPTI to the path of one");
    }
    subscribeByName = reinterpret_cast<decltype(subscribeByName)>(dlsym(library, "cuptiSubscribe_v2"));
    enableRuntimeCall = reinterpret_cast<decltype(enableRuntimeCall)>(dlsym(library, "cuptiActivityEnableRuntimeApi"));
    enableDriverCall = reinterpret_cast<decltype(enableDriverCall)>(dlsym(library, "cuptiActivityEnableDriverApi"));
#define WARPLINE_CUPTI_FIND(name) name = reinterpret_cast<decltype(name)>(find(#name));
    WARPLINE_CUPTI_FUNCTIONS(WARPLINE_CUPTI_FIND)
#undef WARPLINE_CUPTI_FIND
}

void* Cupti::find(const char* name) const
{
    if (void* function = dlsym(library, name))
        return function;
    throw std::runtime_error(std::string("this CUPTI has no ") + name);
}

std::string Cupti::describe(CUptiResult result) const
{
    const char* text = nullptr;
    return cuptiGetResultString(result, &text) == CUPTI_SUCCESS && text ? text : "error " + std::to_string(result);
}

void Cupti::require(CUptiResult result) const
{
    if (result != CUPTI_SUCCESS)
        throw std::runtime_error("CUPTI reports " + describe(result) + ". Check that the driver supports CUDA "
                                 + (version < cupti13 ? "12" : "13"));
}

} // namespace warpline::cuda
