// nvtx-user SCENARIO uses NVTX without CUDA, and prints what the calls returned.
#include <nvtx3/nvToolsExt.h>
#ifdef WARPLINE_NVTX_SCHEMAS
#include <nvtx3/nvToolsExtPayload.h>
#endif

#include <cstdio>
#include <fstream>
#include <map>
#include <string>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

extern "C" int pushInPlugin();

namespace {

nvtxEventAttributes_t named(const char* name)
{
    nvtxEventAttributes_t event{};
    event.version = NVTX_VERSION;
    event.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
    event.messageType = NVTX_MESSAGE_TYPE_ASCII;
    event.message.ascii = name;
    return event;
}

void show(int level)
{
    std::printf("%d ", level);
}

void slow()
{
    nvtxRangePushA("solve");
    sleep(1);
    nvtxRangePop();
}

void forms()
{
    const nvtxEventAttributes_t extended = named("extended");
    show(nvtxRangePushA("narrow"));
    show(nvtxRangePushW(L"wide \u00e9\U0001F600"));
    show(nvtxRangePushEx(&extended));
    show(nvtxRangePushA(nullptr));
    for (int i = 0; i < 5; ++i)
        show(nvtxRangePop());
    nvtxRangeEnd(nvtxRangeStartA("narrow"));
    nvtxRangeEnd(nvtxRangeStartW(L"wide \u00e9\U0001F600"));
    nvtxRangeEnd(nvtxRangeStartEx(&extended));
    nvtxRangeEnd(0);
}

void domains()
{
    nvtxDomainHandle_t solver = nvtxDomainCreateW(L"solver");
    nvtxEventAttributes_t step = named(nullptr);
    step.messageType = NVTX_MESSAGE_TYPE_REGISTERED;
    step.message.registered = nvtxDomainRegisterStringA(solver, "step");
    show(nvtxRangePushA("step"));
    show(nvtxDomainRangePushEx(solver, &step));
    show(pushInPlugin());
    show(nvtxRangePop());
    show(nvtxDomainRangePop(solver));
    show(nvtxDomainRangePop(solver));
    nvtxDomainRangeEnd(solver, nvtxDomainRangeStartEx(solver, &step));
    nvtxDomainDestroy(solver);
}

void details()
{
    nvtxNameCategoryA(7, "input");
    nvtxEventAttributes_t event = named("detailed");
    event.category = 7;
    event.payloadType = NVTX_PAYLOAD_TYPE_INT32;
    event.payload.iValue = -12345;
    nvtxRangeEnd(nvtxRangeStartEx(&event));
    event.category = 98765;
    event.payloadType = NVTX_PAYLOAD_TYPE_FLOAT;
    event.payload.fValue = 2.625F;
    nvtxRangeEnd(nvtxRangeStartEx(&event));
    nvtxMarkA("checkpoint");
}

void payloads()
{
#ifdef WARPLINE_NVTX_SCHEMAS
    nvtxRangeEndPayload(nullptr, nvtxRangeStartA("ended with a payload"), nullptr, 0);
    nvtxRangeEnd(nvtxRangeStartPayload(nullptr, nullptr, 0));
    std::puts("played");
#endif
}

void threads()
{
    const nvtxRangeId_t handed = nvtxRangeStartA("handed over");
    nvtxRangePushA("main");
    std::thread([handed] {
        nvtxNameOsThreadA(gettid(), "loader");
        show(nvtxRangePushA("work"));
        nvtxRangeEnd(handed);
        nvtxRangePop();
    }).join();
    if (fork() == 0) {
        nvtxRangeEnd(nvtxRangeStartA("child"));
        _exit(nvtxRangePop());
    }
    wait(nullptr);
    nvtxRangePop();
}

long heapKilobytes()
{
    std::ifstream status("/proc/self/status");
    std::string word;
    while (status >> word && word != "RssAnon:") { }
    long size = 0;
    status >> size;
    return size;
}

/// Prints by how many KiB the second half of its names, 30 MB of text, made the memory grow.
void uniqueNames()
{
    constexpr int count = 120'000;
    std::string name(500, '.');
    long halfway = 0;
    for (int i = 0; i < count; ++i) {
        name.replace(0, 7, std::to_string(1'000'000 + i));
        nvtxRangePushA(name.c_str());
        nvtxRangePop();
        if (i == count / 2)
            halfway = heapKilobytes();
    }
    std::printf("%ld", heapKilobytes() - halfway);
}

void reusedBuffer()
{
    std::string name = "name 0";
    for (int i = 0; i < 10'000; ++i) {
        name.back() = static_cast<char>('0' + i % 10);
        nvtxRangePushA(name.c_str());
        nvtxRangePop();
    }
}

} // namespace

int main(int, char** argv)
{
    const std::map<std::string, void (*)()> scenarios{
        {"forms", forms},     {"slow", slow},          {"domains", domains},     {"details", details},
        {"threads", threads}, {"unique", uniqueNames}, {"reused", reusedBuffer}, {"payloads", payloads}};
    scenarios.at(argv[1])();
}
