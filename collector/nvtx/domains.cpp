#include "collector/nvtx/domains.h"

#include "collector/core/recorder.h"

#include <map>
#include <mutex>
#include <pthread.h>

namespace warpline::nvtx {

namespace {

constexpr std::size_t mostDomains = 1024;
constexpr std::size_t mostCategoryNames = 65536;

struct Registry {
    std::map<std::string, Domain, std::less<>> domains;
    std::map<std::pair<std::size_t, std::uint32_t>, journal::TextId> categories;
};

std::mutex registryMutex;

/// A child must not inherit the lock from a thread that it lacks.
[[gnu::constructor]] void guardRegistryAcrossFork()
{
    const auto unlock = [] { registryMutex.unlock(); };
    pthread_atfork([] { registryMutex.lock(); }, unlock, unlock);
}

/// Never destroyed, since programs use NVTX in their own destructors.
Registry& registry()
{
    static Registry& instance = *new Registry;
    return instance;
}

journal::RegionKind kindOfDomain(std::string_view name)
{
    if (name == "NCCL" && collector::wants("nccl"))
        return journal::RegionKind::Nccl;
    return name == "NVSHMEM" && collector::wants("nvshmem") ? journal::RegionKind::Nvshmem : journal::RegionKind::Nvtx;
}

} // namespace

const Domain* findDomain(std::string_view name)
{
    const std::lock_guard lock(registryMutex);
    auto& domains = registry().domains;
    if (domains.size() >= mostDomains && !domains.contains(name))
        name = "other domains";
    const Domain fresh{domains.size() + 1, name.empty() ? std::string() : std::string(name) + ": ", kindOfDomain(name)};
    return &domains.try_emplace(std::string(name), fresh).first->second;
}

void nameCategory(const Domain* domain, std::uint32_t category, std::string_view name)
{
    const journal::TextId text = collector::defineText(name);
    const std::lock_guard lock(registryMutex);
    auto& categories = registry().categories;
    if (const std::pair key{indexOf(domain), category};
        categories.size() < mostCategoryNames || categories.contains(key))
        categories[key] = text;
}

journal::TextId categoryName(const Domain* domain, std::uint32_t category)
{
    const std::lock_guard lock(registryMutex);
    const auto& categories = registry().categories;
    const auto found = categories.find({indexOf(domain), category});
    return found == categories.end() ? journal::TextId::None : found->second;
}

} // namespace warpline::nvtx
