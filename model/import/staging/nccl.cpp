#include "model/import/staging/nccl.h"

#include <fmt/core.h>

#include <array>
#include <cctype>

namespace warpline {

std::string_view ncclOperation(std::string_view name)
{
    // The first that occurs wins, so a word comes before those that it contains.
    constexpr std::array<std::pair<std::string_view, std::string_view>, 16> words{{
        {"reducescatter", "reduce_scatter"},
        {"allreduce", "allreduce"},
        {"allgather", "allgather"},
        {"alltoallv", "alltoallv"},
        {"alltoall", "alltoall"},
        {"sendrecv", "sendrecv"},
        {"broadcast", "bcast"},
        {"bcast", "bcast"},
        {"barrier", "barrier"},
        {"onerankreduce", "unknown"},
        {"reduce", "reduce"},
        {"gather", "gather"},
        {"scatter", "scatter"},
        {"generic", "unknown"},
        {"send", "send"},
        {"recv", "recv"},
    }};
    std::string letters;
    for (const unsigned char letter : name.substr(0, name.find_first_of("(<", 1))) {
        if (letter != '_')
            letters += static_cast<char>(std::tolower(letter));
    }
    for (const auto& [word, operation] : words) {
        if (letters.find(word) != std::string::npos)
            return operation;
    }
    return "unknown";
}

// Ranks number their streams differently, so a stream says nothing about the group.
CollectivePart ncclPart(Stage& stage, std::string_view kernelName, std::string_view collectiveName,
                        std::string_view processGroup)
{
    const std::string_view named = ncclOperation(collectiveName);
    const std::string group
        = processGroup.empty() ? std::string(unknownNcclGroup) : fmt::format("NCCL group {}", processGroup);
    return {stage.string(named != "unknown" ? named : ncclOperation(kernelName)), stage.communicator(group),
            ProcessId::None, 0, 0};
}

} // namespace warpline
