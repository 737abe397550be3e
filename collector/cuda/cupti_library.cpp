#include "collector/cuda/cupti_library.h"

#include <dlfcn.h>
#include <link.h>

#include <cstdlib>
#include <stdexcept>
#include <vector>

namespace warpline::cuda {
namespace {

constexpr std::uint32_t cuptiMajor = CUPTI_API_VERSION / 10000;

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
    // The bare name also finds a copy that the program has loaded, from wherever.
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
    const std::string name = "libcupti.so." + std::to_string(cuptiMajor);
    for (const std::string& folder : folders) {
        if (void* library = dlopen((folder + name).c_str(), flags))
            return library;
    }
    throw std::runtime_error(name + " was not found. Set WARPLINE_CUPTI to its path");
}

} // namespace

Cupti::Cupti()
    : library(openCupti())
{
    const auto getVersion = reinterpret_cast<decltype(&cuptiGetVersion)>(find("cuptiGetVersion"));
    std::uint32_t version = 0;
    if (getVersion(&version) != CUPTI_SUCCESS || version / 10000 != cuptiMajor) {
        throw std::runtime_error("CUPTI has version " + std::to_string(version) + ", and Warpline was built for CUDA "
                                 + std::to_string(cuptiMajor));
    }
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
                                 + std::to_string(cuptiMajor));
}

} // namespace warpline::cuda
