// A folder of PyTorch traces, one for each rank, that a test spells out. Times are microseconds.
#pragma once

#include "tests/support/scratch.h"

#include <fmt/format.h>

#include <fstream>
#include <map>

namespace warpline::test {

class RankFiles {
public:
    /// What the rank's clock is ahead by, from now on.
    void setClock(int rank, std::int64_t ahead) { m_clocks[rank] = ahead; }

    void call(int rank, std::string_view name, std::int64_t start, std::int64_t end)
    {
        add(rank, "cpu_op", name, 100, 100, start, end, "");
    }

    /// Its launch call takes the microsecond at `launch`.
    void kernel(int rank, std::string_view name, std::int64_t launch, std::int64_t start, std::int64_t end,
                std::string_view group = {}, int device = 0)
    {
        const std::string link = fmt::format(R"("correlation": {})", ++m_correlation);
        const std::string named = group.empty() ? "" : fmt::format(R"(, "Process Group Name": "{}")", group);
        add(rank, "cuda_runtime", "cudaLaunchKernel", 100, 100, launch, launch + 1, link);
        add(rank, "kernel", name, device, 7 + rank, start, end,
            fmt::format(R"({}, "device": {}, "stream": {}{})", link, device, 7 + rank, named));
    }

    /// These write the files.
    std::filesystem::path file(int rank) { return folder() / fmt::format("rank{}.json", rank); }
    std::filesystem::path folder()
    {
        for (const auto& [rank, events] : m_events) {
            std::ofstream(m_folder.path() / fmt::format("rank{}.json", rank))
                << fmt::format(R"({{"schemaVersion": 1, "distributedInfo": {{"rank": {}}}, "traceEvents": [{}]}})",
                               rank, fmt::join(events, ",\n"));
        }
        m_events.clear();
        return m_folder.path();
    }

private:
    void add(int rank, std::string_view category, std::string_view name, int process, int thread, std::int64_t start,
             std::int64_t end, std::string_view arguments)
    {
        m_events[rank].push_back(fmt::format(
            R"({{"ph": "X", "cat": "{}", "name": "{}", "pid": {}, "tid": {}, "ts": {}, "dur": {}, "args": {{{}}}}})",
            category, name, process, thread, 1'000'000'000'000 + start + m_clocks[rank], end - start, arguments));
    }

    ScratchFolder m_folder;
    std::map<int, std::vector<std::string>> m_events;
    std::map<int, std::int64_t> m_clocks;
    int m_correlation = 0;
};

} // namespace warpline::test
