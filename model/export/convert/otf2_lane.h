// Writes the replay of one lane as the events of one OTF2 location.
#pragma once

#include "model/export/convert/otf2_plan.h"
#include "model/import/otf2/extension.h"

#include <atomic>
#include <memory>

namespace warpline::convert {

/// The attributes that facts become. Thread-safe.
class FactAttributes {
public:
    /// A call may have a name several times: `repeat` counts the earlier ones.
    using Key = std::tuple<StringId, ValueType, std::uint32_t>;

    FactAttributes(const Definitions& definitions, Otf2Writer& writer);

    /// Undefined for a name that the extension keeps for itself.
    OTF2_AttributeRef referenceOf(const Key& key);

    std::atomic<std::uint64_t> dropped = 0;

private:
    const Definitions& m_definitions;
    Otf2Writer& m_writer;
    std::mutex m_mutex;
    std::map<Key, OTF2_AttributeRef> m_references;
};

class Otf2Lane : public LaneSink {
public:
    Otf2Lane(const Definitions& definitions, const Otf2Plan& plan, const Otf2Plan::PlannedLane& lane,
             Otf2Writer& writer, FactAttributes& facts);

    void enter(const Opening& opening) override;
    void leave(FunctionId function, std::uint64_t time, bool suspends) override;
    void step(std::uint64_t time, const Step& step) override;

    /// Marks an end of the trace, which need not have any other event.
    void measurement(std::uint64_t time, OTF2_MeasurementMode mode);

    std::uint64_t now() const { return m_now; }

private:
    template <class Write, class... Fields>
    void write(Write* record, Fields... fields)
    {
        m_writer.check(record(m_out, m_list.get(), m_now, fields...));
    }

    /// These go with the next record. `name` is a constant: it is looked up by its address.
    void number(const char* name, std::uint64_t value);
    void number(otf2::extension::Key key, std::uint64_t value);
    void word(const char* name, std::string_view text);
    OTF2_AttributeRef attribute(const char* name, OTF2_Type type);

    /// The number of an operation among `names`, or else `other` with the name as an attribute.
    std::uint8_t operation(std::span<const std::string_view> names, std::uint64_t name, std::uint8_t other);

    void addFacts(const std::vector<FactValue>& facts);
    void addWork(const OperationRow& row);
    void parameter(const char* name, std::uint64_t value);
    void message(const Step& step);
    void endCollective(const Step& step);
    void oneSided(const Step& step);
    void beginCopy(const Step& step);
    void sample(const Step& step);

    const Definitions& m_definitions;
    const Otf2Plan& m_plan;
    const Location& m_location;
    Otf2Writer& m_writer;
    FactAttributes& m_facts;
    OTF2_EvtWriter* m_out;
    std::unique_ptr<OTF2_AttributeList, decltype(&OTF2_AttributeList_Delete)> m_list;
    std::uint64_t m_now = 0;
    std::size_t m_depth = 0;
    bool m_inCopy = false; ///< The outermost call has a one-sided record that awaits its completion.

    // What the writer has said before, which saves its lock.
    std::unordered_map<const char*, std::uint32_t> m_names;
    std::map<std::string_view, OTF2_StringRef> m_words;
    std::unordered_map<std::uint64_t, OTF2_StringRef> m_texts;
    std::map<FactAttributes::Key, OTF2_AttributeRef> m_factAttributes;
};

} // namespace warpline::convert
