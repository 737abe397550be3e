#include "model/import/otf2/library_events.h"

#include <bit>

namespace warpline::otf2 {
namespace {

struct LibraryState {
    const std::function<bool(const Event&)>& visit;
    Event event{};
    std::exception_ptr failure{};
    bool stopped = false;
};

std::uint64_t bitsOf(OTF2_Type type, OTF2_AttributeValue value)
{
    switch (type) {
    case OTF2_TYPE_UINT8:
        return value.uint8;
    case OTF2_TYPE_UINT16:
        return value.uint16;
    case OTF2_TYPE_INT8:
        return std::int64_t{value.int8};
    case OTF2_TYPE_INT16:
        return value.int16;
    case OTF2_TYPE_INT32:
        return value.int32;
    case OTF2_TYPE_FLOAT:
        return std::bit_cast<std::uint64_t>(double{value.float32});
    case OTF2_TYPE_UINT64:
    case OTF2_TYPE_INT64:
    case OTF2_TYPE_DOUBLE:
    case OTF2_TYPE_LOCATION:
        return value.uint64;
    default:
        return value.uint32;
    }
}

OTF2_CallbackCode deliver(LibraryState& state, OTF2_AttributeList* list)
{
    state.event.attributes.clear();
    for (std::uint32_t i = 0; i < OTF2_AttributeList_GetNumberOfElements(list); ++i) {
        Attribute& attribute = state.event.attributes.emplace_back();
        OTF2_AttributeValue value{};
        OTF2_AttributeList_GetAttributeByIndex(list, i, &attribute.id, &attribute.type, &value);
        attribute.bits = bitsOf(attribute.type, value);
    }
    try {
        state.stopped = !state.visit(state.event);
    } catch (...) {
        state.failure = std::current_exception();
    }
    return state.stopped || state.failure ? OTF2_CALLBACK_INTERRUPT : OTF2_CALLBACK_SUCCESS;
}

template <class T>
std::uint64_t fieldOf(T value)
{
    if constexpr (std::is_pointer_v<T>)
        return 0;
    else
        return static_cast<std::uint64_t>(value);
}

template <Record Type, class... Fields>
OTF2_CallbackCode onLibraryEvent(OTF2_LocationRef /*location*/, OTF2_TimeStamp time, std::uint64_t /*position*/,
                                 void* user, OTF2_AttributeList* attributes, Fields... fields)
{
    auto& state = *static_cast<LibraryState*>(user);
    state.event.record = Type;
    state.event.time = time;
    state.event.fields = {fieldOf(fields)...};
    if constexpr (Type == Record::Metric) {
        const auto [metric, count, types, values] = std::tuple(fields...);
        state.event.metricValues.clear();
        for (std::uint32_t member = 0; member < count; ++member)
            state.event.metricValues.push_back({member, types[member], values[member].unsigned_int});
    }
    return deliver(state, attributes);
}

} // namespace

LibraryEnd readLibraryEvents(const Archive& archive, OTF2_LocationRef location,
                             const std::function<bool(const Event&)>& visit)
{
    const Reader owner = archive.open();
    OTF2_Reader* reader = owner.get();
    OTF2_Reader_SelectLocation(reader, location);
    OTF2_Reader_OpenDefFiles(reader);
    OTF2_Reader_OpenEvtFiles(reader);
    std::uint64_t count = 0;
    if (OTF2_DefReader* definitions = OTF2_Reader_GetDefReader(reader, location))
        OTF2_Reader_ReadAllLocalDefinitions(reader, definitions, &count);
    OTF2_EvtReader* events = OTF2_Reader_GetEvtReader(reader, location);
    if (!events)
        return LibraryEnd::Missing;

    const std::unique_ptr<OTF2_EvtReaderCallbacks, decltype(&OTF2_EvtReaderCallbacks_Delete)> callbacks(
        OTF2_EvtReaderCallbacks_New(), &OTF2_EvtReaderCallbacks_Delete);
#define WARPLINE_OTF2_CALLBACK(name, type, fields)                                                                     \
    OTF2_EvtReaderCallbacks_Set##name##Callback(callbacks.get(), onLibraryEvent<Record::name>);
    WARPLINE_OTF2_EVENTS(WARPLINE_OTF2_CALLBACK)
    WARPLINE_OTF2_CALLBACK(Unknown, 0, "")
#undef WARPLINE_OTF2_CALLBACK
    LibraryState state{visit};
    OTF2_Reader_RegisterEvtCallbacks(reader, events, callbacks.get(), &state);

    // libotf2 can go round a cut file for ever. No event is shorter than two bytes.
    std::error_code notAlone;
    const std::uint64_t limit = std::filesystem::file_size(archive.file(location, ".evt"), notAlone) / 2;
    const OTF2_ErrorCode code = OTF2_Reader_ReadLocalEvents(reader, events, limit, &count);
    if (state.failure)
        std::rethrow_exception(state.failure);
    return state.stopped || (code == OTF2_SUCCESS && count < limit) ? LibraryEnd::Whole : LibraryEnd::Damaged;
}

} // namespace warpline::otf2
