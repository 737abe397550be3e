// OTF2's event records as plain values, and the one table of their layouts.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

// Name, type byte and fields of each record. A field is `b` a raw byte, `t` a raw timestamp, `n` a compressed 32-bit
// and `N` a compressed 64-bit number, or a reference: `s`tring, `r`egion, `g`roup, `M`etric, `c`ommunicator,
// `p`arameter, `w`indow, calling conte`x`t, `i`nterrupt generator, `f`ile or `h`andle. Lists are not among the fields.
// clang-format off
#define WARPLINE_OTF2_EVENTS(X) \
    X(BufferFlush, 10, "t") X(MeasurementOnOff, 11, "b") X(Enter, 12, "r") X(Leave, 13, "r") \
    X(MpiSend, 14, "ncnN") X(MpiIsend, 15, "ncnNN") X(MpiIsendComplete, 16, "N") X(MpiIrecvRequest, 17, "N") \
    X(MpiRecv, 18, "ncnN") X(MpiIrecv, 19, "ncnNN") X(MpiRequestTest, 20, "N") X(MpiRequestCancelled, 21, "N") \
    X(MpiCollectiveBegin, 22, "") X(MpiCollectiveEnd, 23, "bcnNN") \
    X(OmpFork, 24, "n") X(OmpJoin, 25, "") X(OmpAcquireLock, 26, "nn") X(OmpReleaseLock, 27, "nn") \
    X(OmpTaskCreate, 28, "N") X(OmpTaskSwitch, 29, "N") X(OmpTaskComplete, 30, "N") \
    X(Metric, 31, "Mb") X(ParameterString, 32, "ps") X(ParameterInt, 33, "pN") X(ParameterUnsignedInt, 34, "pN") \
    X(RmaWinCreate, 35, "w") X(RmaWinDestroy, 36, "w") X(RmaCollectiveBegin, 37, "") \
    X(RmaCollectiveEnd, 38, "bnwnNN") X(RmaGroupSync, 39, "nwg") X(RmaRequestLock, 40, "wnNb") \
    X(RmaAcquireLock, 41, "wnNb") X(RmaTryLock, 42, "wnNb") X(RmaReleaseLock, 43, "wnN") X(RmaSync, 44, "wnb") \
    X(RmaWaitChange, 45, "w") X(RmaPut, 46, "wnNN") X(RmaGet, 47, "wnNN") X(RmaAtomic, 48, "wnbNNN") \
    X(RmaOpCompleteBlocking, 49, "wN") X(RmaOpCompleteNonBlocking, 50, "wN") X(RmaOpTest, 51, "wN") \
    X(RmaOpCompleteRemote, 52, "wN") \
    X(ThreadFork, 53, "bn") X(ThreadJoin, 54, "b") X(ThreadTeamBegin, 55, "c") X(ThreadTeamEnd, 56, "c") \
    X(ThreadAcquireLock, 57, "bnn") X(ThreadReleaseLock, 58, "bnn") X(ThreadTaskCreate, 59, "cnn") \
    X(ThreadTaskSwitch, 60, "cnn") X(ThreadTaskComplete, 61, "cnn") X(ThreadCreate, 62, "cN") \
    X(ThreadBegin, 63, "cN") X(ThreadWait, 64, "cN") X(ThreadEnd, 65, "cN") \
    X(CallingContextEnter, 66, "xn") X(CallingContextLeave, 67, "x") X(CallingContextSample, 68, "xni") \
    X(IoCreateHandle, 69, "hbnn") X(IoDestroyHandle, 70, "h") X(IoDuplicateHandle, 71, "hhn") \
    X(IoSeek, 72, "hNbN") X(IoChangeStatusFlags, 73, "hn") X(IoDeleteFile, 74, "bf") \
    X(IoOperationBegin, 75, "hbnNN") X(IoOperationTest, 76, "hN") X(IoOperationIssued, 77, "hN") \
    X(IoOperationComplete, 78, "hNN") X(IoOperationCancelled, 79, "hN") X(IoAcquireLock, 80, "hb") \
    X(IoReleaseLock, 81, "hb") X(IoTryLock, 82, "hb") X(ProgramBegin, 83, "sn") X(ProgramEnd, 84, "N") \
    X(NonBlockingCollectiveRequest, 85, "N") X(NonBlockingCollectiveComplete, 86, "bcnNNN") \
    X(CommCreate, 87, "c") X(CommDestroy, 88, "c")
// From OTF2 3.1, whose library need not be the one that Warpline is built with.
#define WARPLINE_OTF2_NEWER_EVENTS(X) \
    X(MpiProbe, 89, "ncnN") X(MpiMrecv, 90, "NN") X(MpiImrecvRequest, 91, "NN") X(MpiImrecv, 92, "NN")
// clang-format on

namespace warpline::otf2 {

#define WARPLINE_OTF2_ENUMERATOR(name, type, fields) name = (type),
enum class Record : std::uint8_t {
    Unknown = 0,
    WARPLINE_OTF2_EVENTS(WARPLINE_OTF2_ENUMERATOR) WARPLINE_OTF2_NEWER_EVENTS(WARPLINE_OTF2_ENUMERATOR)
};
#undef WARPLINE_OTF2_ENUMERATOR

constexpr Record callRecord(bool leaves)
{
    return leaves ? Record::Leave : Record::Enter;
}

/// `bits` holds a signed number extended to 64 bits, and a float widened to a double.
struct Attribute {
    std::uint32_t id = 0;
    std::uint8_t type = 0;
    std::uint64_t bits = 0;

    bool operator==(const Attribute&) const = default;
};

/// References are global and times are corrected, but still in ticks.
struct Event {
    Record record = Record::Unknown;
    std::uint64_t time = 0;
    std::array<std::uint64_t, 6> fields{}; ///< Those past the record's last are arbitrary.
    std::vector<Attribute> attributes;
    std::vector<Attribute> metricValues; ///< Of a Metric; the id is the member's place.
};

} // namespace warpline::otf2
