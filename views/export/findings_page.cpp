// The markup keeps to what both a browser and QTextDocument understand, since the PDF is laid out from it.
#include "views/export/findings_page.h"

#include "model/analysis/diagnosis.h"
#include "model/analysis/efficiency.h"
#include "model/export/output_file.h"
#include "model/query/filter_text.h"
#include "model/query/opened_trace.h"
#include "model/report/report.h"
#include "model/report/units.h"
#include "views/charts/chart.h"
#include "views/core/text.h"
#include "views/export/paged_pdf.h"
#include "views/export/picture.h"

#include <QBuffer>

#include <algorithm>
#include <ostream>

namespace warpline {
namespace findings_page {
namespace {

constexpr const char* head = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="Warpline findings page, version 1">
<style>
body { font-family: sans-serif; font-size: 15px; color: #1d2329; background-color: #ffffff; }
h2 { margin-top: 30px; margin-bottom: 6px; }
h3 { margin-top: 24px; margin-bottom: 4px; }
p { margin-top: 6px; margin-bottom: 6px; }
table { border-collapse: collapse; }
th { background-color: #e4e8ec; font-size: 13px; }
td { font-size: 13px; }
.odd { background-color: #f4f6f8; }
.note { color: #5b6570; font-size: 13px; }
.cost { color: #b3401a; font-weight: bold; }
.caveat { color: #7a5900; }
</style>
)";

/// On paper, the page gives the width and the margins.
constexpr const char* browserStyle = R"(<style>
body { max-width: 960px; margin: 32px auto; padding: 0 16px; line-height: 1.4; overflow-wrap: break-word; }
td[align=left] { overflow-wrap: anywhere; }
img { max-width: 100%; height: auto; }
</style>
)";

constexpr int tallestTimeline = 820; ///< Leaves room on its page for the finding.
constexpr std::size_t rowsPerTable = 12;
constexpr std::size_t longestCell = 90;
constexpr std::size_t longestParagraph = 4000;

QString escaped(std::string_view text, std::size_t limit = longestParagraph)
{
    return displayText(text, limit).toHtmlEscaped();
}

QString paragraph(const QString& markup, const char* style = nullptr)
{
    return (style ? QString("<p class=\"%1\">").arg(style) : QString("<p>")) + markup + "</p>\n";
}

QString timelinePicture(const Trace& trace, const Scope& scope, const std::stop_token& stop)
{
    const Chart& chart = findChart("timeline");
    const auto makeFigure = [&chart](const Scene& scene, const Scope& part, const std::stop_token& token) {
        ChartOptions options;
        options.values["waits"] = "on";
        Figure figure = chart.makeFigure(scene, part, options, token);
        figure.height = std::min(figure.height, tallestTimeline);
        return figure;
    };
    const QImage image = renderPicture({.trace = trace,
                                        .scope = scope,
                                        .title = chart.title,
                                        .makeFigure = makeFigure,
                                        .width = pagedPdfWidth,
                                        .scale = 2},
                                       stop);
    QBuffer png;
    image.save(&png, "PNG");
    // Without a height, Qt stretches the picture on all but its main thread.
    return paragraph(QString(R"(<img alt="Timeline" width="%1" height="%2" src="data:image/png;base64,%3">)")
                         .arg(pagedPdfWidth)
                         .arg(image.height() / 2)
                         .arg(QString::fromLatin1(png.data().toBase64())));
}

QString findingsSection(const Trace& trace, const Scope& scope, const Diagnosis& diagnosis, const std::stop_token& stop)
{
    const Definitions& definitions = trace.definitions();
    QString html = "<h2>Findings</h2>\n";
    if (diagnosis.findings.empty())
        html += paragraph("<b>No findings.</b> " + escaped(checkedText(definitions)));
    int place = 0;
    for (const Finding& finding : diagnosis.findings) {
        html += "<h3>" + QString::number(++place) + ". " + escaped(finding.title) + "</h3>\n"
            + paragraph(escaped(findingCostText(definitions, diagnosis, finding)), "cost")
            + paragraph(escaped(finding.sentence)) + paragraph("<b>Try:</b> " + escaped(finding.advice));
        if (!finding.caveat.empty())
            html += paragraph("<b>Caveat:</b> " + escaped(finding.caveat), "caveat");
        for (const Evidence& evidence : finding.evidence) {
            // Whatever the filter hides may be what the evidence is about.
            if (&evidence == finding.evidence.data()) {
                const Filter rows{.ranks = evidence.ranks.empty() ? scope.filter.ranks : evidence.ranks};
                html += timelinePicture(trace, {evidence.range, rows}, stop);
            }
            html += paragraph(escaped(evidence.label) + " &nbsp; <code>"
                                  + escaped(evidenceOptions(definitions, evidence)) + "</code>",
                              "note");
        }
    }
    if (!diagnosis.caveats.empty())
        html += "<h3>What this trace cannot tell</h3>\n";
    for (const std::string& caveat : diagnosis.caveats)
        html += paragraph(escaped(caveat), "caveat");
    return html;
}

QString cell(const QString& markup, bool figure = false, const char* tag = "td")
{
    return QString(R"(<%1 align="%2"%3>%4</%1>)").arg(tag, figure ? "right" : "left", figure ? " nowrap" : "", markup);
}

QString table(const QString& headings, const QStringList& rows)
{
    QString html = R"(<table width="100%" cellspacing="0" cellpadding="4"><thead><tr>)" + headings + "</tr></thead>\n";
    for (qsizetype i = 0; i < rows.size(); ++i)
        html += (i % 2 ? "<tr class=\"odd\">" : "<tr>") + rows[i] + "</tr>\n";
    return html + "</table>\n";
}

QString efficiencySection(const char* title, const Trace& trace, const Scope& scope, const std::stop_token& stop)
{
    QStringList rows;
    for (const Efficiency& entry : queryEfficiencies(trace, scope, stop)) {
        const QString name = escaped(entry.title).replace(' ', "&nbsp;");
        const QString value = QString::number(100 * entry.value, 'f', 1) + '%';
        rows << cell(entry.depth == 0 ? "<b>" + name + "</b>" : QString("&nbsp;").repeated(4) + name)
                + cell(entry.value < acceptableEfficiency ? "<span class=\"cost\">" + value + "</span>" : value, true)
                + cell("&nbsp; " + escaped(entry.meaning));
    }
    if (rows.empty())
        return {};
    return QString("<h2>%1</h2>\n").arg(title)
        + table(cell("metric", false, "th") + cell("value", true, "th") + cell("&nbsp; a low value means", false, "th"),
                rows);
}

QString cellMarkup(std::string_view column, const Cell& value)
{
    return std::visit(
        [&]<class Value>(const Value& held) -> QString {
            if constexpr (std::is_same_v<Value, std::monostate>)
                return "-";
            else if constexpr (std::is_same_v<Value, std::string_view>)
                return escaped(held, longestCell);
            else if (column.ends_with("_ns"))
                return escaped(formatDuration(static_cast<double>(held)));
            else if constexpr (std::is_floating_point_v<Value>)
                return QString::number(held, 'g', 3);
            else
                return column == "calls" || column == "count" ? escaped(formatCount(held)) : QString::number(held);
        },
        value);
}

struct PageTable {
    std::string_view report;
    const char* title;
    std::vector<std::string_view> columns; ///< The rows that are largest in the last one are shown.
};

QString reportSection(const PageTable& listing, const Trace& trace, const Scope& scope, const std::stop_token& stop)
{
    const Report& report = findReport(listing.report);
    std::vector<std::pair<double, QString>> rows;
    QString headings;
    const auto addRow = [&](CellRow cells) {
        auto& row = rows.emplace_back();
        for (const std::string_view column : listing.columns) {
            const Cell& value = cells.begin()[std::ranges::find(report.columns, column) - report.columns.begin()];
            const bool figure
                = column != "group" && column != "rank" && !std::holds_alternative<std::string_view>(value);
            row.second += cell(cellMarkup(column, value), figure);
            if (const auto* time = std::get_if<std::int64_t>(&value))
                row.first = static_cast<double>(*time);
            if (rows.size() == 1)
                headings += cell(escaped(column).remove("_ns").replace('_', ' '), figure, "th");
        }
    };
    report.produce(trace, scope, addRow, stop);
    if (rows.empty())
        return {};
    std::ranges::stable_sort(rows, std::greater{}, &std::pair<double, QString>::first);
    QStringList shown;
    for (std::size_t i = 0; i < std::min(rows.size(), rowsPerTable); ++i)
        shown << rows[i].second;
    QString html = QString("<h2>%1</h2>\n").arg(listing.title) + table(headings, shown);
    if (rows.size() > rowsPerTable) {
        html += paragraph(QString("The largest %1 of %2. <code>warpline stats --report %3</code> prints all.")
                              .arg(QString::number(rowsPerTable), countText(rows.size(), "row"), escaped(report.name)),
                          "note");
    }
    return html;
}

QString pageHtml(const Trace& trace, const Scope& scope, const std::stop_token& stop)
{
    static const std::vector<PageTable> listings{
        {"functions", "Functions", {"name", "group", "calls", "inclusive_ns", "exclusive_ns"}},
        {"kernels", "Kernels", {"name", "calls", "mean_ns", "max_ns", "total_ns"}},
        {"waits", "Wait states", {"pattern", "rank", "count", "wait_ns"}},
        {"blame", "Ranks that were waited for", {"rank", "caused_ns"}},
        {"gpu",
         "GPU time",
         {"rank", "device", "span_ns", "compute_ns", "communication_ns", "overlapped_ns", "idle_ns"}},
        {"gpu-idle", "Why GPU streams stood idle", {"cause", "idle_ns"}},
        {"gpu-idle-functions", "What the host did while streams waited for it", {"name", "group", "idle_ns"}},
        {"critical-path", "Critical path", {"name", "on_path_ns"}},
    };
    const Definitions& definitions = trace.definitions();
    const Diagnosis diagnosis = queryDiagnosis(trace, scope, stop);
    const auto present = definitions.presentProcesses();
    QStringList facts{countText(present, "process"), countText(definitions.events, "event")};
    if (diagnosis.range != definitions.wholeRange())
        facts << "Window " + rangeText(diagnosis.range);
    if (const std::string notice = partNotice(definitions); !notice.empty())
        facts << displayText(notice);
    for (const FilterPart& part : describeFilter(definitions, scope.filter))
        facts << displayText(part.text);

    const QString title = "Warpline report: " + escaped(definitions.title, longestCell);
    QString html = QString(head) + browserStyle
        + ("<title>" + title + "</title></head>\n<body>\n<h1>" + title + "</h1>\n")
        + paragraph(facts.join(" · ").toHtmlEscaped(), "note") + paragraph(escaped(phasesText(definitions, diagnosis)))
        + findingsSection(trace, scope, diagnosis, stop);
    // In a short run, start-up drowns all else in the picture and in the efficiencies.
    const Nanoseconds steady = diagnosis.steady.length();
    if (steady > Nanoseconds{} && steady < diagnosis.range.length() / 10 * 9) {
        const Scope part{diagnosis.steady, scope.filter};
        html += "<h2>The steady state</h2>\n" + timelinePicture(trace, part, stop)
            + efficiencySection("Efficiencies of the steady state", trace, part, stop);
    }
    html += "<h2>Timeline</h2>\n" + timelinePicture(trace, scope, stop)
        + paragraph("Hatching marks waiting for another rank. The tables below cover all of this time, including any "
                    "start-up and wind-down.",
                    "note")
        + efficiencySection("Efficiencies", trace, scope, stop);
    for (const PageTable& listing : listings)
        html += reportSection(listing, trace, scope, stop);
    return html + "</body></html>\n";
}

} // namespace
} // namespace findings_page

void writeFindingsPage(const std::filesystem::path& path, const Trace& trace, const Scope& scope,
                       const std::stop_token& stop)
{
    const QString extension = QString::fromStdString(path.extension().string()).toLower();
    if (extension != ".html" && extension != ".htm" && extension != ".pdf")
        throw Error("Cannot write " + path.string() + ": the name must end in .html or .pdf.");
    QString html = findings_page::pageHtml(trace, scope, stop);
    const QByteArray bytes = extension == ".pdf" ? pagedPdf(html.remove(findings_page::browserStyle)) : html.toUtf8();
    throwIfStopped(stop);
    writeFile(path, [&](std::ostream& out) { out.write(bytes.constData(), bytes.size()); });
}

} // namespace warpline
