#include "tests/views/sample_trace.h"

#include "model/export/otf2_writer.h"

#include <numeric>

namespace warpline::test {

namespace {

constexpr OTF2_TimeStamp microsecond = 1000;

void writeSampleCall(OTF2_EvtWriter* out, OTF2_RegionRef region, OTF2_TimeStamp from, OTF2_TimeStamp to,
                     const std::function<void()>& inside = {})
{
    OTF2_EvtWriter_Enter(out, nullptr, from * microsecond, region);
    if (inside)
        inside();
    OTF2_EvtWriter_Leave(out, nullptr, to * microsecond, region);
}

void writeFirstRank(Otf2Writer& writer, OTF2_EvtWriter* host, OTF2_LocationRef stream, OTF2_CommRef world, int messages)
{
    const auto launch = [&](OTF2_TimeStamp from, OTF2_TimeStamp to) {
        const OTF2_RegionRef region
            = writer.region("cudaLaunchKernel", OTF2_PARADIGM_CUDA, OTF2_REGION_ROLE_WRAPPER, "CUDART");
        const std::unique_ptr<OTF2_AttributeList, decltype(&OTF2_AttributeList_Delete)> attributes(
            OTF2_AttributeList_New(), OTF2_AttributeList_Delete);
        OTF2_AttributeList_AddLocationRef(attributes.get(), writer.attribute("CUDA_STREAM_REF", OTF2_TYPE_LOCATION),
                                          stream);
        OTF2_EvtWriter_Enter(host, attributes.get(), from * microsecond, region);
        OTF2_EvtWriter_Leave(host, nullptr, to * microsecond, region);
    };
    writeSampleCall(host, writer.region("compute"), 100, 300);
    launch(320, 360);
    writeSampleCall(host, writer.region("MPI_Send", OTF2_PARADIGM_MPI), 500, 550, [&] {
        for (int i = 0; i < messages; ++i)
            OTF2_EvtWriter_MpiSend(host, nullptr, 510 * microsecond, 1, world, 7, 4000);
    });
    launch(620, 640);
    writeSampleCall(host, writer.region(markupName), 700, 900);
    launch(920, 930);

    const auto kernel = [&](const char* name) {
        return writer.region(name, OTF2_PARADIGM_CUDA, OTF2_REGION_ROLE_FUNCTION, "CUDA_KERNEL");
    };
    OTF2_EvtWriter* gpu = writer.events(stream);
    writeSampleCall(gpu, kernel(saxpyName), 400, 600);
    writeSampleCall(gpu, kernel(saxpyName), 650, 700);
    OTF2_EvtWriter_Enter(gpu, nullptr, 950 * microsecond, kernel("tiny"));
    OTF2_EvtWriter_Leave(gpu, nullptr, 950 * microsecond + 2, kernel("tiny"));
}

void writeSampleMarker(OTF2_Archive* archive)
{
    OTF2_MarkerWriter* out = OTF2_Archive_GetMarkerWriter(archive);
    OTF2_MarkerWriter_WriteDefMarker(out, 0, "Notes", "Phase", OTF2_SEVERITY_LOW);
    OTF2_MarkerWriter_WriteMarker(out, 250 * microsecond, 0, 0, OTF2_MARKER_SCOPE_GLOBAL, 0, "warmed up");
    OTF2_Archive_CloseMarkerWriter(archive, out);
}

} // namespace

SampleTrace::SampleTrace(SampleOptions options)
{
    Otf2Writer writer(m_folder.filePath("sample").toStdString());
    std::vector<std::uint64_t> ranks(options.ranks);
    std::iota(ranks.begin(), ranks.end(), 0);
    std::vector<OTF2_LocationRef> threads;
    for (const std::uint64_t rank : ranks) {
        const auto process = writer.addProcess("MPI Rank " + std::to_string(rank), "node" + std::to_string(rank / 2));
        threads.push_back(writer.addThread(process, "Master thread"));
    }
    const OTF2_LocationRef stream = writer.addStream(0, 0, "CUDA[0:7]");
    writer.setRanks(OTF2_PARADIGM_MPI, threads);
    const OTF2_CommRef world = writer.addCommunicator("MPI_COMM_WORLD", ranks);

    for (const std::uint64_t rank : ranks) {
        OTF2_EvtWriter* out = writer.events(threads[rank]);
        if (rank == 1 && options.strayLeave)
            OTF2_EvtWriter_Leave(out, nullptr, 0, writer.region("compute"));
        writeSampleCall(out, writer.region("main"), 0, 1000, [&] {
            if (rank == 0)
                writeFirstRank(writer, out, stream, world, options.messages);
            if (rank == 1) {
                writeSampleCall(out, writer.region("MPI_Recv", OTF2_PARADIGM_MPI), 400, 700, [&] {
                    for (int i = 0; i < options.messages; ++i)
                        OTF2_EvtWriter_MpiRecv(out, nullptr, 690 * microsecond, 0, world, 7, 4000);
                });
            }
        });
    }
    writeSampleMarker(writer.archive());
    writer.finish(0, 1000 * microsecond);
}

} // namespace warpline::test
