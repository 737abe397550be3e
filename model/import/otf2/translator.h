// Turns one location's OTF2 events into what the builder takes. It is the handler of decodeChunk().
#pragma once

#include "model/import/otf2/catalogue.h"
#include "model/import/otf2/clock.h"
#include "model/import/otf2/events.h"
#include "model/index/build/location_builder.h"

namespace warpline::otf2 {

ValueType valueTypeOf(OTF2_Type type);

class Translator {
public:
    Translator(const Catalogue& catalogue, StringTable& strings, Clock clock, LocationId location,
               LocationBuilder& builder, bool extraLane = false);

    [[gnu::always_inline]] bool time(std::uint64_t ticks)
    {
        if (!m_clock.holds(ticks)) [[unlikely]]
            return false;
        m_builder.advanceTo(m_clock(ticks));
        return true;
    }

    [[gnu::always_inline]] void call(bool leaves, std::uint64_t region)
    {
        ++m_events;
        const KnownRegion& known = m_known[region & m_knownMask];
        if (known.region != region || !m_builder.tryCall(leaves, known.function)) [[unlikely]]
            callWithCare(leaves, region);
    }

    void event(const Event& event);

    /// After the last event.
    void finish();

private:
    using Fields = decltype(Event::fields);

    struct KnownRegion {
        std::uint64_t region = UINT64_MAX;
        LaneBuilder::Numbered function;
    };

    struct OpenKernel {
        FunctionId function;
        std::uint64_t ticket;
    };

    struct ContextFrame {
        FunctionId function;
        bool entered; ///< By an event of its own, rather than seen in a sample.
    };

    const RegionMeaning& meaningOf(std::uint64_t region)
    {
        const RegionMeaning* meaning = m_catalogue.regions.find(region);
        if (meaning) [[likely]]
            return *meaning;
        undefined("region", region);
        return m_catalogue.undefinedRegion;
    }

    /// Then a collective is NCCL's, and lasts as long as that kernel.
    bool isInKernel() const { return m_onStream && !m_catalogue.converted && !m_kernels.empty(); }

    void callWithCare(bool leaves, std::uint64_t region);
    void undefined(const char* what, std::uint64_t reference);
    void translate(const Event& event);
    void message(EndKind kind, const Fields& fields, bool sending);
    void probedMessage(Record record, const Fields& fields);
    void collective(const Fields& fields, std::optional<std::uint64_t> request);
    void metric(const Event& event);
    void io(const Event& event);

    // translator_gpu.cpp
    void enterWork(const RegionMeaning& region);
    void leaveWork(const RegionMeaning& region);
    void oneSided(OneSidedKind kind, const Fields& fields, std::uint64_t bytes);
    void endCopy(std::uint64_t window);
    static bool describeWork(Work& work, Meaning meaning, std::uint64_t value);

    // translator_values.cpp
    void attributes(const Event& event);
    void value(const NamedValue& name, const Attribute& value, OperationKind launches);

    // translator_converted.cpp
    void convertedEvent(const Event& event);
    void enterConverted(const Event& event, FunctionId function);
    void leaveConverted(FunctionId function, bool suspends);
    void oneSidedConverted(const Event& event);
    Work convertedWork(const Event& event, FunctionId function);
    const Attribute* attributeMeaning(const Event& event, Meaning meaning) const;
    StringId textOf(const Attribute& value);

    // translator_contexts.cpp
    void moveToContext(OTF2_CallingContextRef context, std::uint64_t unwindDistance, bool entering);
    void leaveContext(OTF2_CallingContextRef context);
    void popContexts(std::size_t depth);

    const Catalogue& m_catalogue;
    StringTable& m_strings;
    const Clock m_clock;
    const LocationId m_location;
    LocationBuilder& m_builder;
    const bool m_onStream;
    const bool m_extraLane;
    const bool m_overlaps; ///< Its intervals need not nest: it is a stream, or has extra lanes.
    const std::size_t m_knownMask;
    std::vector<KnownRegion> m_known; ///< Regions lately entered, by their lowest bits.
    std::uint64_t m_events = 0;
    /// The fields that an MpiIrecv would have, by message, or with `true` by request.
    std::map<std::pair<bool, std::uint64_t>, Fields> m_probed;
    std::vector<OpenKernel> m_kernels;
    std::map<std::uint64_t, std::deque<std::uint64_t>> m_copies; ///< Open tickets, by window.
    std::optional<std::uint64_t> m_begunCopy; ///< The ticket of a copy that the current event begins.
    std::optional<StringId> m_operationName; ///< Of the current event, where OTF2 has no number for it.
    std::vector<ContextFrame> m_contexts;
    std::vector<ContextFrame> m_path;
    std::map<std::pair<OTF2_Type, std::uint64_t>, StringId> m_texts;
};

} // namespace warpline::otf2
