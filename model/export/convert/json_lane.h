// Writes the replay of one lane as the events of one Chrome thread. Each event starts with the comma before it.
#pragma once

#include "model/export/convert/cut.h"
#include "model/export/convert/text_sink.h"
#include "model/import/chrome/warpline_names.h"

namespace warpline::convert {

/// `text` in quotes.
std::string jsonString(std::string_view text);

/// Exact microseconds, with three decimals.
void appendMicroseconds(std::string& out, std::uint64_t nanoseconds);

class JsonLane : public LaneSink {
public:
    /// `firstThreads` has the `tid` of each location's first lane, and then one past the last.
    JsonLane(const Cut& cut, std::span<const std::uint64_t> firstThreads, LocationId location, std::size_t lane,
             TextSink& sink);

    void enter(const Opening& opening) override;
    void leave(FunctionId function, std::uint64_t time, bool suspends) override;
    void step(std::uint64_t time, const Step& step) override;
    void finish() { m_sink.write(m_text); }

private:
    /// A complete event can be written only at its end.
    struct OpenEvent {
        std::uint64_t start = 0;
        std::string_view category;
        std::string arguments;
        std::string inner; ///< Events of the same start: a viewer takes the first of two equal spans for the outer.
    };

    void addFacts(std::string& out, const std::vector<FactValue>& facts);
    void addWork(std::string& out, const OperationRow& row) const;
    void addCollective(std::string& out, const Step& step);
    void launchFlow(const Opening& opening);
    void flow(bool starts, std::string_view category, std::uint64_t id, std::uint64_t thread, std::uint64_t time);
    void sample(std::uint64_t time, const Step& step);
    void addStepArguments(const Step& step);
    void passOn();

    const std::string& quoted(const std::string& text);

    const Definitions& m_definitions;
    const std::span<const std::uint64_t> m_firstThreads;
    const Location& m_location;
    const std::uint64_t m_thread;
    const bool m_extraLane;
    const std::string m_place; ///< The `pid` and `tid` members.
    TextSink& m_sink;
    std::string m_text;
    std::vector<OpenEvent> m_stack; ///< Kept past `m_depth` for its memory.
    std::size_t m_depth = 0;
    std::uint64_t m_order = 0;
    std::unordered_map<const std::string*, std::string> m_quoted; ///< Of texts in the definitions.
};

} // namespace warpline::convert
