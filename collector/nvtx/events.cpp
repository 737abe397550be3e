#include "collector/nvtx/events.h"

#include "collector/core/recorder.h"
#include "collector/nvtx/thread_state.h"

#ifdef WARPLINE_NVTX_SCHEMAS
#include "collector/nvtx/payloads.h"
#endif

#include <utf8.h>

#include <bit>
#include <climits>

namespace warpline::nvtx {

namespace {

using journal::headOf;
using journal::RegionId;
using journal::ValueKind;

/// Set in the id of a range whose begin is not in the journal, so that its end is left out too.
constexpr std::uint64_t unrecordedRange = std::uint64_t{1} << 62;

RegionId regionOf(const Domain* domain, const nvtxEventAttributes_t& event, std::uint64_t time)
{
    ThreadState& thread = ThreadState::current();
    if (event.messageType == NVTX_MESSAGE_TYPE_ASCII && event.message.ascii)
        return thread.region(domain, event.message.ascii, time);
    if (event.messageType == NVTX_MESSAGE_TYPE_UNICODE)
        return thread.region(domain, textOf(event.message.unicode), time);
    if (event.messageType == NVTX_MESSAGE_TYPE_REGISTERED && event.message.registered)
        return static_cast<RegionId>(std::bit_cast<std::uintptr_t>(event.message.registered) - 1);
    return thread.region(domain, {}, time);
}

void appendPayload(const nvtxEventAttributes_t& event, std::uint64_t time)
{
    static const journal::TextId name = collector::defineText("payload");
    const auto append = [&](ValueKind type, auto value) {
        collector::appendEvent(
            journal::Value{headOf<journal::Value>(name), time, type, std::bit_cast<std::uint64_t>(value)});
    };
    switch (event.payloadType) {
    case NVTX_PAYLOAD_TYPE_UNSIGNED_INT64:
        return append(ValueKind::Unsigned, event.payload.ullValue);
    case NVTX_PAYLOAD_TYPE_UNSIGNED_INT32:
        return append(ValueKind::Unsigned, std::uint64_t{event.payload.uiValue});
    case NVTX_PAYLOAD_TYPE_INT64:
        return append(ValueKind::Signed, event.payload.llValue);
    case NVTX_PAYLOAD_TYPE_INT32:
        return append(ValueKind::Signed, std::int64_t{event.payload.iValue});
    case NVTX_PAYLOAD_TYPE_DOUBLE:
        return append(ValueKind::Real, event.payload.dValue);
    case NVTX_PAYLOAD_TYPE_FLOAT:
        return append(ValueKind::Real, double{event.payload.fValue});
    default:
        return;
    }
}

void appendCategory(const Domain* domain, std::uint32_t category, std::uint64_t time)
{
    static const journal::TextId name = collector::defineText("category");
    const auto text = static_cast<std::uint32_t>(categoryName(domain, category));
    collector::appendEvent(journal::Value{headOf<journal::Value>(name), time,
                                          text ? ValueKind::Text : ValueKind::Unsigned, text ? text : category});
}

void appendDetails(const Domain* domain, const nvtxEventAttributes_t& event, [[maybe_unused]] RegionId region,
                   std::uint64_t time)
{
#ifdef WARPLINE_NVTX_SCHEMAS
    if (event.payloadType == NVTX_PAYLOAD_TYPE_EXT && event.payload.ullValue != 0 && event.reserved0 > 0) {
        const auto* payloads = std::bit_cast<const nvtxPayloadData_t*>(event.payload.ullValue);
        appendPayloads(domain, {payloads, static_cast<std::size_t>(event.reserved0)}, region, time);
    }
#endif
    if (event.payloadType != NVTX_PAYLOAD_UNKNOWN)
        appendPayload(event, time);
    if (event.category != 0)
        appendCategory(domain, event.category, time);
}

template <class Begin>
bool beginRange(const Domain* domain, const nvtxEventAttributes_t& event, std::uint64_t time, RegionId region,
                std::uint64_t range)
{
    if (region == RegionId::None || !collector::appendEvent(Begin{headOf<Begin>(region), time, range}))
        return false;
    appendDetails(domain, event, region, time);
    return true;
}

} // namespace

std::string textOf(const char* text)
{
    return text ? text : "";
}

std::string textOf(const wchar_t* text)
{
    std::string result;
    for (const wchar_t letter : std::wstring_view(text ? text : L"")) {
        const auto code = std::bit_cast<std::uint32_t>(letter);
        const bool valid = code < 0xD800 || (code > 0xDFFF && code <= 0x10FFFF);
        utf8::unchecked::append(valid ? code : 0xFFFD, std::back_inserter(result));
    }
    return result;
}

nvtxEventAttributes_t attributesOf(const char* message)
{
    return {.messageType = NVTX_MESSAGE_TYPE_ASCII, .message = {.ascii = message}};
}

nvtxEventAttributes_t attributesOf(const wchar_t* message)
{
    return {.messageType = NVTX_MESSAGE_TYPE_UNICODE, .message = {.unicode = message}};
}

nvtxEventAttributes_t attributesOf(const nvtxEventAttributes_t* given)
{
    // Every version has had this layout, and programs often leave `size` at 0.
    return given ? *given : nvtxEventAttributes_t{};
}

nvtxStringHandle_t registerString(const Domain* domain, std::string_view text)
{
    // The handle is the region, plus one so that it is not null. It costs neither memory nor a lookup.
    return std::bit_cast<nvtxStringHandle_t>(static_cast<std::uintptr_t>(defineRegion(domain, text)) + 1);
}

void mark(const Domain* domain, const nvtxEventAttributes_t& event)
{
    const std::uint64_t time = collector::now();
    const RegionId region = regionOf(domain, event, time);
    if (region != RegionId::None && collector::appendEvent(journal::Mark{headOf<journal::Mark>(region), time}))
        appendDetails(domain, event, region, time);
}

nvtxRangeId_t startRange(const Domain* domain, const nvtxEventAttributes_t& event)
{
    const std::uint64_t time = collector::now();
    const RegionId region = regionOf(domain, event, time);
    const std::uint64_t range = ThreadState::current().newRange();
    return beginRange<journal::FreeRangeBegin>(domain, event, time, region, range) ? range : range | unrecordedRange;
}

void endRange(nvtxRangeId_t range)
{
    if (range != 0 && !(range & unrecordedRange))
        collector::appendEvent(journal::RangeEnd{headOf<journal::RangeEnd>(), collector::now(), range});
}

int pushRange(const Domain* domain, const nvtxEventAttributes_t& event)
{
    ThreadState::Stack& stack = ThreadState::current().stack(domain);
    if (stack.depth < ThreadState::Stack::deepest) {
        const std::uint64_t time = collector::now();
        const auto [range, region]
            = stack.ranges.emplace_back(ThreadState::current().newRange(), regionOf(domain, event, time));
        if (region != RegionId::None)
            collector::observe({time});
        beginRange<journal::RangeBegin>(domain, event, time, region, range);
    } else if (stack.depth % ThreadState::Stack::deepest == 0) {
        collector::note(journal::NoteKind::Unavailable, "NVTX ranges pushed more than 65,536 deep were left out.");
    }
    return static_cast<int>(std::min<std::size_t>(stack.depth++, INT_MAX));
}

int popRange(const Domain* domain)
{
    ThreadState::Stack& stack = ThreadState::current().stack(domain);
    if (stack.depth == 0)
        return -1;
    if (--stack.depth < stack.ranges.size()) {
        // The end names the region, for a range that was pushed before the recording came on.
        if (const auto [range, region] = stack.ranges.back(); region != RegionId::None) {
            const std::uint64_t time = collector::now();
            collector::observe({time});
            collector::appendEvent(journal::RangeEnd{headOf<journal::RangeEnd>(region), time, range});
        }
        stack.ranges.pop_back();
    }
    return static_cast<int>(std::min<std::size_t>(stack.depth, INT_MAX));
}

} // namespace warpline::nvtx
