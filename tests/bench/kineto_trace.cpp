#include "tests/bench/kineto_trace.h"

#include "model/trace/errors.h"

#include <fmt/format.h>

#include <array>
#include <fstream>
#include <random>

namespace warpline::bench {
namespace {

constexpr int operatorsPerStep = 400;
constexpr std::int64_t operatorSlot = 60'000; // Nanoseconds.
constexpr int hostProcess = 48211;

constexpr std::array operatorNames{"linear", "addmm", "layer_norm", "gelu",  "softmax", "bmm",
                                   "add",    "mul",   "dropout",    "copy_", "sum",     "embedding"};

std::string microsecondText(std::int64_t nanoseconds)
{
    return fmt::format("{}.{:03}", nanoseconds / 1000, nanoseconds % 1000);
}

std::string longKernelName(int kind)
{
    const char* const name = operatorNames[kind % operatorNames.size()];
    if (kind % 3 == 0)
        return fmt::format("sm90_xmma_{}_bf16bf16_f32_tn_n_tilesize{}x128x64_execute_kernel", name, 32 + kind);
    const std::string functor = fmt::format("at::native::{}_kernel_cuda(at::TensorIteratorBase&)::{{lambda()#{}}}::"
                                            "operator()() const::{{lambda(c10::BFloat16)#1}}",
                                            name, kind);
    return fmt::format("void at::native::vectorized_elementwise_kernel<4, {0}, std::array<char*, 3ul> >(int, {0}, "
                       "std::array<char*, 3ul>)",
                       functor);
}

/// The events of one step. Those of the host and of CUPTI go to different parts of the file.
class KinetoStep {
public:
    std::string host;
    std::string cupti;

    explicit KinetoStep(std::uint64_t step)
        : m_random(step)
    {
        const std::int64_t start = 4'200'000'000'000'000 + std::int64_t(step) * (operatorsPerStep + 1) * operatorSlot;
        addCall(host, "user_annotation", fmt::format("ProfilerStep#{}", step), hostProcess, hostProcess, start,
                operatorsPerStep * operatorSlot, "\"Record function id\": 0");
        for (int index = 0; index < operatorsPerStep; ++index)
            addOperator(step * operatorsPerStep + index + 1, index, start + index * operatorSlot + m_random() % 2000);
    }

private:
    static void addCall(std::string& text, std::string_view category, std::string_view name, int process, int thread,
                        std::int64_t start, std::int64_t length, std::string_view arguments)
    {
        fmt::format_to(std::back_inserter(text),
                       "  {{\n    \"ph\": \"X\", \"cat\": \"{}\", \"name\": \"{}\", \"pid\": {}, \"tid\": {},\n"
                       "    \"ts\": {}, \"dur\": {},\n    \"args\": {{\n      {}\n    }}\n  }},\n",
                       category, name, process, thread, microsecondText(start), microsecondText(length), arguments);
    }

    void addFlow(char phase, std::uint64_t id, int process, int thread, std::int64_t time)
    {
        fmt::format_to(std::back_inserter(cupti),
                       "  {{\n    \"ph\": \"{}\", \"id\": {}, \"pid\": {}, \"tid\": {}, \"ts\": {},\n"
                       "    \"cat\": \"ac2g\", \"name\": \"ac2g\"{}\n  }},\n",
                       phase, id, process, thread, microsecondText(time), phase == 'f' ? ", \"bp\": \"e\"" : "");
    }

    void addOperator(std::uint64_t id, int index, std::int64_t start)
    {
        const int thread = hostProcess + (index < operatorsPerStep / 2 ? 0 : 57); // The backward pass has its own.
        const int width = 256 << index % 5;
        const auto addNested = [&](std::uint64_t level, std::string_view name, std::int64_t from, std::int64_t length) {
            addCall(host, "cpu_op", fmt::format("aten::{}", name), hostProcess, thread, start + from,
                    length + m_random() % 900,
                    fmt::format(R"("External id": {0},"Record function id": 0, "Concrete Inputs": ["", "", "1"], )"
                                R"("Input type": ["c10::BFloat16", "c10::BFloat16", "Scalar"], )"
                                R"("Input Dims": [[32, 512, {1}], [{1}, 1024], []], "Ev Idx": {2})",
                                3 * id + level, width, 3 * id + level - 1));
        };
        addNested(0, operatorNames[index % operatorNames.size()], 100, 45'000);
        addNested(1, "empty", 2000, 3000);
        addNested(2, index % 2 ? "mm" : "as_strided", 8000, 30'000);
        if (index % 4 == 0)
            fmt::format_to(std::back_inserter(host),
                           "  {{\n    \"ph\": \"i\", \"cat\": \"cpu_instant_event\", \"s\": \"t\", \"name\": "
                           "\"[memory]\",\n    \"pid\": {}, \"tid\": {},\n    \"ts\": {},\n    \"args\": {{\n      "
                           "\"Total Reserved\": 8589934592, \"Total Allocated\": {}, \"Bytes\": {}, \"Addr\": {}, "
                           "\"Device Id\": 0, \"Device Type\": 1\n    }}\n  }},\n",
                           hostProcess, thread, microsecondText(start + 3000), m_random() % (1ULL << 33), width * 4096,
                           140'000'000'000'000 + m_random() % 100'000 * 512);
        addLaunch(id, index, thread, start + 12'000);
    }

    void addLaunch(std::uint64_t id, int index, int thread, std::int64_t start)
    {
        const bool isCopy = index % 25 == 0;
        const int stream = index % 10 == 0 ? 20 : 7;
        const std::int64_t begins = start + 9000 + m_random() % 4000;
        const std::int64_t length = 2000 + m_random() % 40'000;
        const std::string common = fmt::format("\"External id\": {}, \"device\": 0, \"context\": 1,\n      "
                                               "\"stream\": {}, \"correlation\": {},\n      ",
                                               3 * id + 2, stream, id);
        if (isCopy)
            addCall(cupti, "gpu_memcpy", "Memcpy HtoD (Pinned -> Device)", 0, stream, begins, length,
                    common + fmt::format(R"x("bytes": 524288, "memory bandwidth (GB/s)": {})x", 524288.0 / length));
        else
            addCall(cupti, "kernel", longKernelName(index % 60), 0, stream, begins, length,
                    common
                        + fmt::format("\"queued\": 0, \"registers per thread\": {},\n      \"shared memory\": 0,\n"
                                      "      \"blocks per SM\": {:.6f},\n      \"warps per SM\": {:.6f},\n"
                                      "      \"grid\": [{}, 1, 1],\n      \"block\": [128, 1, 1],\n"
                                      "      \"est. achieved occupancy %\": {}",
                                      16 + index % 60, (index + 1) / 132.0, (index + 1) / 33.0, index + 1, index / 4));
        addFlow('f', id, 0, stream, begins);
        addCall(cupti, "cuda_runtime", isCopy ? "cudaMemcpyAsync" : "cudaLaunchKernel", hostProcess, thread, start,
                4000 + m_random() % 3000,
                fmt::format("\"External id\": {},\n      \"cbid\": {}, \"correlation\": {}", 3 * id + 2,
                            isCopy ? 41 : 211, id));
        addFlow('s', id, hostProcess, thread, start);
    }

    std::mt19937_64 m_random;
};

} // namespace

void writeKinetoTrace(const std::filesystem::path& file, std::uint64_t bytes)
{
    std::ofstream out(file, std::ios::binary);
    out << R"({
  "schemaVersion": 1,
  "deviceProperties": [
    { "id": 0, "name": "Synthetic GPU", "totalGlobalMem": 85899345920, "numSms": 132 }
  ],
  "distributedInfo": {"backend": "nccl", "rank": 0, "world_size": 1},
  "baseTimeNanoseconds": 1751410836000000000,
  "traceEvents": [
)";
    std::uint64_t steps = 0;
    for (std::uint64_t size = 0; size < bytes; ++steps) {
        const KinetoStep step(steps);
        out << step.host;
        size += step.host.size() + step.cupti.size();
    }
    for (std::uint64_t step = 0; step < steps; ++step)
        out << KinetoStep(step).cupti;
    out << fmt::format(R"(  {{
    "name": "process_name", "ph": "M", "ts": 0, "pid": {}, "tid": 0,
    "args": {{ "name": "python3" }}
  }}
  ],
  "traceName": "synthetic.json"
}})",
                       hostProcess);
    if (!out.flush())
        throw Error(fmt::format("{}: cannot write the file. Set TMPDIR to a folder with room.", file.string()));
}

} // namespace warpline::bench
