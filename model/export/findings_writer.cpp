#include "model/export/findings_writer.h"

#include "model/analysis/diagnosis.h"
#include "model/report/cells.h"

#include <fmt/format.h>
#include <re2/re2.h>
#include <utf8cpp/utf8.h>

#include <sstream>

namespace warpline {
namespace {

constexpr std::size_t proseColumns = 80;

/// A figure and its unit are one word.
std::vector<std::string> wordsOfProse(std::string_view text)
{
    static const RE2 unit("([nµm]?s|[kMGT]?B(/s)?)[.,;:)]*");
    std::vector<std::string> words;
    std::istringstream in(printable(text));
    for (std::string word; in >> word;) {
        if (!words.empty() && RE2::FullMatch(word, unit))
            words.back() += " " + word;
        else
            words.push_back(word);
    }
    return words;
}

/// `lead` is ASCII. Further lines are indented by its length.
void writeParagraph(std::ostream& out, const std::string& lead, std::string_view text)
{
    out << lead;
    std::size_t column = lead.size();
    for (const std::string& word : wordsOfProse(text)) {
        const auto width = static_cast<std::size_t>(utf8::distance(word.begin(), word.end()));
        if (column > lead.size() && column + 1 + width > proseColumns) {
            out << '\n' << std::string(lead.size(), ' ');
            column = lead.size();
        } else if (column > lead.size()) {
            out << ' ';
            ++column;
        }
        out << word;
        column += width;
    }
    out << '\n';
}

void writeFindingsProse(std::ostream& out, const Definitions& definitions, const Diagnosis& diagnosis)
{
    writeParagraph(out, "", phasesText(definitions, diagnosis));
    if (diagnosis.findings.empty()) {
        out << "\nNo findings.\n";
        writeParagraph(out, "", checkedText(definitions));
    }
    int place = 0;
    for (const Finding& finding : diagnosis.findings) {
        out << '\n';
        writeParagraph(out, fmt::format("{}. ", ++place), fmt::format("{} [{}]", finding.title, finding.kind));
        writeParagraph(out, "   ", finding.sentence);
        writeParagraph(out, "   Cost:     ", findingCostText(definitions, diagnosis, finding));
        writeParagraph(out, "   Try:      ", finding.advice);
        if (!finding.caveat.empty())
            writeParagraph(out, "   Caveat:   ", finding.caveat);
        const std::string indent(13, ' ');
        for (const Evidence& evidence : finding.evidence) {
            writeParagraph(out, &evidence == finding.evidence.data() ? "   Evidence: " : indent, evidence.label);
            out << indent << "  " << evidenceOptions(definitions, evidence) << '\n';
        }
    }
    if (!diagnosis.caveats.empty())
        out << "\nWhat this trace cannot tell:\n";
    for (const std::string& caveat : diagnosis.caveats)
        writeParagraph(out, " - ", caveat);
    if (!diagnosis.findings.empty())
        out << "\nTo see the evidence, give its options to `warpline render` or `warpline stats`.\n";
}

} // namespace

void writeFindings(std::ostream& out, TableFormat format, const Definitions& definitions, const Diagnosis& diagnosis)
{
    if (format == TableFormat::Text)
        return writeFindingsProse(out, definitions, diagnosis);
    const std::vector<std::string_view> columns{"kind",    "title",    "cost_ns", "share",  "share_of_window",
                                                "phase",   "sentence", "advice",  "caveat", "evidence",
                                                "from_ns", "to_ns",    "ranks"};
    writeTable(out, format, columns, [&](const RowSink& sink) {
        for (const Finding& finding : diagnosis.findings) {
            const Evidence best = finding.evidence.empty() ? Evidence{} : finding.evidence.front();
            const std::chrono::duration<double, std::nano> cost = finding.cost;
            sink({finding.kind, finding.title, toCell(finding.cost),
                  cost / phaseRange(diagnosis, finding.phase).length(), cost / diagnosis.range.length(),
                  phaseName(finding.phase), finding.sentence, finding.advice, finding.caveat, best.label,
                  toCell(best.range.from), toCell(best.range.to), formatRanks(best.ranks)});
        }
    });
}

} // namespace warpline
