// The part of the Framer that reads what surrounds the events.
#include "model/import/chrome/json_framer.h"
#include "model/import/chrome/json_limits.h"
#include "model/import/chrome/json_scan.h"
#include "model/trace/errors.h"

#include <fmt/core.h>

#include <algorithm>

namespace warpline::chrome {
namespace {

constexpr std::size_t outlineWindowBytes = 1 << 16;
constexpr std::string_view eventsKey = "\"traceEvents\"";

} // namespace

void Framer::findEvents()
{
    if (m_input.peek(byteOrderMark.size()) == byteOrderMark)
        m_input.skip(byteOrderMark.size());
    skipSpace();
    const std::string_view head = m_input.peek(outlineWindowBytes);
    if (head.empty())
        refuse("the file is empty. Check that the program which wrote it has finished.");
    if (head[0] == '[') {
        const std::string_view first = head.substr(pastSpace(head, 1), 1);
        m_foundEvents = first.empty() || first == "{" || first == "]" || first == ",";
        m_input.skip(1);
    } else if (head[0] == '{' && repairValue(head).hasPhase) {
        m_form = Form::Lines;
        m_foundEvents = true;
    } else if (head[0] == '{') {
        m_form = Form::Object;
        m_input.skip(1);
        readMembers();
    }
    if (m_foundEvents)
        return;
    if (!m_syntaxError.empty() && !m_input.fault())
        throw Error(m_syntaxError + ", and no traceEvents array follows. Mend the file there, or record it again.");
    if (m_cut)
        refuse(fmt::format("the JSON ends at line {}, byte {}, before any traceEvents array. Check that the file was "
                           "written and copied in full.",
                           m_input.place().line, m_input.place().offset));
    refuse("this is JSON, but no trace: it has no traceEvents array and is no array of events. Open a file in the "
           "Chrome trace format, such as PyTorch's export_chrome_trace() writes.");
}

/// Returns true at the start of an array of events, and false at the end of the object.
bool Framer::readMembers()
{
    while (true) {
        const std::string_view ahead = m_input.peek(256);
        const std::string_view gap = ahead.substr(0, ahead.find('"'));
        const std::string indent(gap.substr(std::min(gap.rfind('\n'), gap.size())));
        const std::size_t commas = skipSeparators();
        const std::string_view first = m_input.peek(1);
        if (first.empty()) {
            noteCut("the file ends before its closing brace");
            return false;
        }
        const bool closes = first == "}";
        if (m_commasDue && commas != (closes ? 0 : *m_commasDue))
            logHere().add({ProblemKind::RepairedSyntax, 0, "a comma before this is missing or one too many"});
        if (closes) {
            m_input.skip(1);
            return false;
        }
        if (readMember(indent)) {
            m_foundEvents = true;
            m_commasDue = 0;
            return true;
        }
    }
}

/// Returns true if it has entered an array of events instead. `indent` is empty or starts with a newline.
bool Framer::readMember(std::string_view indent)
{
    const std::string_view text = m_input.peek(outlineWindowBytes);
    const RepairedValue key = repairKey(text);
    if (key.status != RepairedValue::Whole)
        return skipMember(indent, key);
    logHere(key.length).addRepairs(key, 0);
    m_input.skip(key.length);
    skipSpace();
    if (key.json == eventsKey && m_input.peek(1) == "[") {
        m_input.skip(1);
        return true;
    }
    std::string name = key.json.substr(1, key.json.size() - 2);
    const std::string what
        = fmt::format("the member \"{:.40}\"{}", name, m_foundEvents ? "" : ", which comes before any traceEvents,");
    RepairedValue value = peekValue(memberBytesLimit, what);
    if (value.status != RepairedValue::Whole)
        return skipMember(indent, value);
    logHere(value.length).addRepairs(value, 0);
    m_input.skip(value.length);
    m_facts.members[std::move(name)] = std::move(value.json);
    m_commasDue = 1;
    return false;
}

/// Goes on at the next line that is indented as this member is, or else at the events. Returns false.
bool Framer::skipMember(std::string_view indent, const RepairedValue& value)
{
    m_commasDue.reset();
    if (value.status == RepairedValue::Cut && m_input.peek(value.length + 1).size() == value.length) {
        m_input.skip(value.length);
        return false;
    }
    const RepairLog log = logHere(value.length);
    log.add({ProblemKind::DamagedDefinitions, value.length, value.fault});
    if (m_syntaxError.empty())
        m_syntaxError = log.place.after(log.text).describe(m_input.path(), value.fault);

    const std::string lineStart = std::string(indent) + '"';
    m_input.skip(m_input.peek(1).size());
    while (true) {
        const std::string_view text = m_input.peek(outlineWindowBytes);
        const std::size_t found = std::min(text.find(eventsKey), indent.empty() ? text.npos : text.find(lineStart));
        if (found != text.npos || text.size() < outlineWindowBytes) {
            m_cut |= found == text.npos; // The loss is already counted.
            m_input.skip(std::min(found, text.size()));
            return false;
        }
        m_input.skip(text.size() / 2);
    }
}

/// Returns true if another array of events follows.
bool Framer::leaveEvents()
{
    const bool closed = m_input.peek(1) == "]";
    m_input.skip(closed ? 1 : 0);
    const bool ended = m_input.peek(1).empty();
    if (m_form == Form::Object && ended) {
        noteCut("the file ends early");
        return false;
    }
    if (!closed && m_form != Form::Lines && !m_cut && !m_input.fault())
        logHere().add({ProblemKind::RepairedSyntax, 0, "the array of events is not closed"});
    m_commasDue = 1;
    return m_form == Form::Object && readMembers();
}

void Framer::finish()
{
    m_finished = true;
    skipSpace();
    if (!m_input.peek(1).empty())
        logHere().add({ProblemKind::DamagedEvents, 0, "text follows the end of the JSON"});

    // Gzip's checksum comes last.
    while (!m_input.peek(outlineWindowBytes).empty())
        m_input.skip(m_input.peek(outlineWindowBytes).size());
    if (const std::optional<Problem>& fault = m_input.fault()) {
        if (!m_gaveEvents)
            refuse({});
        m_facts.problems.add(fault->kind, [&] { return m_input.path().filename().string() + ": " + fault->example; });
    }
}

void Framer::noteCut(const char* what)
{
    if (!m_cut && !m_input.fault())
        logHere().add({ProblemKind::CutEventFile, 0, what});
    m_cut = true;
}

/// A fault of the gzip stream goes before `cause`, which it explains.
void Framer::refuse(std::string_view cause)
{
    if (const std::optional<Problem>& fault = m_input.fault())
        throw Error(fmt::format("{}: {}, and no event comes before that. Copy or record the file again.",
                                m_input.path().string(), fault->example));
    throw Error(fmt::format("{}: {}", m_input.path().string(), cause));
}

} // namespace warpline::chrome
