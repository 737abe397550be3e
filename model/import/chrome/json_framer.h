// Walks the outline of a file: keeps the members beside the events, and cuts the events into batches.
#pragma once

#include "model/import/chrome/json_damage.h"
#include "model/import/chrome/json_events.h"

namespace warpline::chrome {

struct Batch {
    TextPlace place; ///< Of the first event.
    std::string text; ///< Whole events as the file has them, in square brackets.

    std::string_view events() const { return std::string_view(text).substr(1, text.size() - 2); }
};

class Framer {
public:
    Framer(const std::filesystem::path& path, std::function<void(std::uint64_t)> progress, std::size_t batchBytes);

    /// Moves to the first event. Throws Error if the file has no array of them.
    void findEvents();

    /// After findEvents(). Returns false once the whole file is read.
    bool next(Batch& batch);

    bool namesItsEvents() const { return m_form == Form::Object; } ///< As `traceEvents`.
    bool metDamage() const { return m_cut || !m_syntaxError.empty() || m_input.fault(); }
    FileFacts takeFacts() { return std::move(m_facts); }

private:
    enum class Form : std::uint8_t { Array, Object, Lines };

    // The outline, in json_outline.cpp.
    bool readMembers();
    bool readMember(std::string_view indent);
    bool skipMember(std::string_view indent, const RepairedValue& value);
    bool leaveEvents();
    void finish();
    void noteCut(const char* what);
    [[noreturn]] void refuse(std::string_view cause);

    std::size_t lengthOfBatch();
    bool atEndOfEvents();
    void skipDamage();
    std::size_t skipSeparators();
    void skipSpace();
    RepairedValue peekValue(std::uint64_t limit, std::string_view what);
    RepairLog logHere(std::size_t bytes = 0);

    JsonInput m_input;
    std::size_t m_batchBytes;
    FileFacts m_facts;
    Form m_form = Form::Array;
    bool m_foundEvents = false;
    bool m_gaveEvents = false;
    bool m_finished = false;
    bool m_cut = false;
    std::optional<std::size_t> m_commasDue = 0; ///< Before the next event. Unknown after damage.
    std::string m_syntaxError; ///< The first in a member.
};

} // namespace warpline::chrome
