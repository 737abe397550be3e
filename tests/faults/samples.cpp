#include "tests/faults/samples.h"

#include "collector/archive/journal_importer.h"
#include "model/export/convert/convert.h"
#include "model/trace/child_process.h"
#include "tests/model/chrome_trace.h"
#include "tests/model/nsys_export.h"
#include "tests/model/random_trace.h"
#include "tests/support/otf_writer.h"

#include <unistd.h>

namespace warpline::test {
namespace {

using std::filesystem::path;

void writeOtf2Sample(const path& folder)
{
    writeRandomTrace(folder, 4, 40);
}

/// With every attribute that a conversion adds.
void writeConvertedSample(const path& output)
{
    const ScratchFolder source;
    writeOtf2Sample(source / "run");
    const Trace trace = Trace::open(source / "run");
    convertTrace(trace, {trace.definitions().wholeRange()}, output);
}

void writeKinetoSample(const path& folder)
{
    using namespace spelled;
    write(
        folder / "trace.json",
        {named("process", "7/7", "python"), named("thread", "7/7", "main"),
         span("user_annotation", "ProfilerStep#1", "7/7", 0, 100),
         span("cpu_op", "aten::mm", "7/7", 1, 30, "'External id':1,'Input Dims':[[2,3],[3,4]]"),
         span("cuda_runtime", "cudaLaunchKernel", "7/7", 2, 3, "'correlation':11"),
         span("kernel", "void gemm<float>(int)", "0/9", 10, 20,
              "'device':0,'stream':9,'correlation':11,'grid':[4,1,1],'block':[32,1,1],'registers per thread':8"),
         record('s', "ac2g", "7/7", 2, "'cat':'ac2g','id':11"),
         record('f', "ac2g", "0/9", 10, "'cat':'ac2g','id':11,'bp':'e'"),
         span("cuda_runtime", "cudaMemcpyAsync", "7/7", 35, 3, "'correlation':12"),
         span("gpu_memcpy", "Memcpy HtoD (Pageable -> Device)", "0/9", 40, 5,
              "'device':0,'stream':9,'correlation':12,'bytes':64"),
         span("cuda_runtime", "cudaLaunchKernel", "7/7", 46, 1, "'correlation':13"),
         span("kernel", "ncclDevKernel_AllReduce_Sum_f32_RING_LL", "0/9", 50, 9,
              "'device':0,'stream':9,'correlation':13,'Collective name':'allreduce','In msg nelems':4,'dtype':'Float'"),
         span("cuda_runtime", "cudaStreamSynchronize", "7/7", 48, 12, "'correlation':14"),
         record('B', "load \\u00e9", "7/8", 1), record('E', "load \\u00e9", "7/8", 9),
         record('b', "request", "7/8", 3, "'cat':'net','id':'0x1'"),
         record('e', "request", "7/8", 70, "'cat':'net','id':'0x1'"),
         record('C', "queue", "7/7", 4, "'args':{'length':2.5}"),
         record('i', "[memory]", "7/7", 6, "'s':'t','args':{'Bytes':8,'Total Allocated':8}")},
        "'schemaVersion':1,'distributedInfo':{'rank':0,'world_size':1},'deviceProperties':[{'id':0,'name':'GPU'}]");
}

void writeNsightSample(const path& folder)
{
    NsysExport()
        .sql("PRAGMA page_size = 512")
        .rank(0, 1, 0)
        .api("(10, 12, T7.7, 1, <cudaLaunchKernel>, 0), (30, 32, T7.7, 2, <cudaLaunchKernel>, 0)")
        .kernels("(15, 25, P7, 0, 7, 1, <gemm>), (35, 45, P7, 0, 7, 2, <gemm>)")
        .nvtx("(5, 50, 59, T7.7, 0, 'step', NULL, NULL)")
        .messages("(110, 112, T7.7, <MPI_Isend>, 1, 5, 0, 64, 9), (113, 114, T7.7, <MPI_Recv>, 1, 5, 0, 64, NULL)")
        .waits("(120, 125, T7.7, <MPI_Wait>, 9)")
        .write(folder / "run.sqlite");
}

template <bool compressed>
void writeOtfSample(const path& folder)
{
    constexpr std::uint32_t world = 100;
    const OtfWriter out(folder / "run", compressed, 1'000'000'000);
    out.addProcess(1, "Process 0", 1);
    out.addProcess(2, "Process 1", 2);
    out.addGroup(world, "MPI_COMM_WORLD", {1, 2});
    out.addFunction(1, "main", "Application");
    out.addFunction(2, "MPI_Sendrecv", "MPI");
    out.addFunction(3, "MPI_Bcast", "MPI");
    OTF_Writer_writeDefCollectiveOperation(out, 0, 1, "MPI_Bcast", OTF_COLLECTIVE_TYPE_ONE2ALL);
    OTF_Writer_writeDefCounter(out, 0, 1, "power", OTF_COUNTER_TYPE_ABS, 0, "W");
    for (const std::uint32_t process : {1, 2}) {
        OTF_Writer_writeBeginProcess(out, 0, process);
        out.enter(process, 1, 0);
        for (std::uint64_t time = 100; time < 900; time += 100) {
            out.enter(process, 2, time);
            OTF_Writer_writeSendMsg(out, time + 1, process, 3 - process, world, 5, 64, 0);
            OTF_Writer_writeRecvMsg(out, time + 9, process, 3 - process, world, 5, 64, 0);
            out.leave(process, time + 10);
            OTF_Writer_writeCounter(out, time + 20, process, 1, time);
            out.enter(process, 3, time + 30);
            OTF_Writer_writeCollectiveOperation(out, time + 30, process, 1, world, 1, 8, 8, 10, 0);
            out.leave(process, time + 40);
        }
        out.leave(process, 1000);
        OTF_Writer_writeEndProcess(out, 1000, process);
    }
}

void unpackJournals(const std::string& stored, const path& folder)
{
    addImporter(archive::journalImporter);
    const std::vector<std::string> unpack{"tar", "xf", WARPLINE_TESTS_DIR "/collector/stored/" + stored, "-C", folder};
    if (ChildProcess(unpack, {-1, STDERR_FILENO, STDERR_FILENO}).wait() != 0)
        throw Error("Cannot unpack the journals");
}

void writeJournalSample(const path& folder)
{
    unpackJournals("journals-version-1.tar.gz", folder);
    // One rank of the four has all their kinds of record, and is quicker to convert.
    for (const auto& process : std::filesystem::directory_iterator(folder / "journals")) {
        if (process.is_directory() && !process.path().filename().string().starts_with("vm-688"))
            remove_all(process);
    }
}

} // namespace

std::span<const SampleFormat> sampleFormats()
{
    static constexpr std::array formats{
        SampleFormat{"otf2", writeOtf2Sample},
        SampleFormat{"converted-otf2", [](const path& folder) { writeConvertedSample(folder / "traces.otf2"); }},
        SampleFormat{"json", writeKinetoSample},
        SampleFormat{"converted-json", [](const path& folder) { writeConvertedSample(folder / "run.json"); }},
        SampleFormat{"json-gz", [](const path& folder) { writeConvertedSample(folder / "run.json.gz"); }},
        SampleFormat{"nsight", writeNsightSample},
        SampleFormat{"otf", writeOtfSample<false>},
        SampleFormat{"otf-z", writeOtfSample<true>},
        SampleFormat{"journals", writeJournalSample}};
    return formats;
}

std::vector<path> writeModuleSamples(const path& folder)
{
    unpackJournals("modules/journals-version-1.tar.gz", folder);
    // Damage to the unused space of a journal would try nothing.
    for (const path& file : filesUnder(folder)) {
        if (file.extension() == ".journal")
            resize_file(file, (contentOf(file).find_last_not_of('\0') / 8 + 8) * 8);
    }
    std::vector<path> samples(std::filesystem::directory_iterator(folder), {});
    std::ranges::sort(samples);
    return samples;
}

void writeSample(std::string_view format, const path& folder)
{
    create_directories(folder);
    std::ranges::find(sampleFormats(), format, &SampleFormat::name)->write(folder);
}

} // namespace warpline::test
