// Fills the lists, plots and marks of the values view, and follows the choice of a check.
#include "app/gui/compare/comparison_view.h"
#include "app/gui/compare/divergence_marks.h"
#include "app/gui/compare/value_words.h"
#include "app/gui/compare/values_view.h"

#include <algorithm>

namespace warpline {

namespace {

constexpr std::size_t elementBins = 400;

TextListModel::Line lineOfName(const values::NameSummary& name, std::size_t series)
{
    const QString ulps
        = name.largestUlps < 100'000 ? figureText(name.largestUlps) : errorText(static_cast<double>(name.largestUlps));
    return {{displayText(name.name), figureText(name.checks), figureText(name.divergingChecks),
             figureText(name.missingChecks), figureText(name.notANumber + name.infinite), errorText(name.largestError),
             errorText(name.largestRelativeError), ulps},
            {displayText(name.name, 600),
             "Out of tolerance: " + figureText(name.differing) + " of " + countText(name.elements, "element"),
             "NaN: " + figureText(name.notANumber) + ", infinite: " + figureText(name.infinite),
             name.first ? "Click to see its first divergence" : "Click to see its largest error"},
            series};
}

TextListModel::Line lineOfDifference(const values::Difference& difference, std::size_t series)
{
    const auto cell = [&](const std::string& text, values::Verdict missing) {
        if (difference.verdict == missing)
            return QString("missing");
        if (difference.verdict == values::Verdict::Length)
            return "length " + displayText(text);
        return difference.verdict == values::Verdict::Unreadable && text.empty() ? "unreadable" : displayText(text);
    };
    const QString base = cell(difference.base, values::Verdict::OnlyInNew);
    const QString other = cell(difference.other, values::Verdict::OnlyInBase);
    return {
        {displayText(difference.key.name), QString::number(difference.key.occurrence),
         QString::number(difference.key.rank), difference.element ? QString::number(*difference.element) : "", base,
         other},
        {checkText(difference.key), "Differs in: " + verdictText(difference.verdict), "Base: " + base, "New: " + other},
        series};
}

void addElementBins(ErrorPicture& picture, const std::vector<values::ErrorBin>& bins, std::size_t series)
{
    for (const values::ErrorBin& bin : bins) {
        const ErrorKind finite = bin.differing > 0 ? ErrorKind::Diverges : ErrorKind::Agrees;
        picture.end = static_cast<double>(bin.firstElement);
        picture.points.push_back(
            {picture.end, bin.largestError, bin.notFinite ? ErrorKind::NotFinite : finite, series});
    }
    picture.xLabel = [](double element) { return figureText(static_cast<std::uint64_t>(element)); };
    picture.toolTip = [bins](std::size_t i) {
        const std::uint64_t first = bins[i].firstElement;
        QString title = "Element " + QString::number(first);
        if (i + 1 < bins.size() && bins[i + 1].firstElement > first + 1)
            title = QString("Elements %1 to %2").arg(first).arg(bins[i + 1].firstElement - 1);
        else if (i + 1 == bins.size() && first > i)
            title = QString("Elements from %1").arg(first);
        QStringList lines{title, "Largest error: " + errorText(bins[i].largestError),
                          "Out of tolerance: " + figureText(bins[i].differing)};
        return bins[i].notFinite ? lines << "NaN or infinite" : lines;
    };
}

} // namespace

std::size_t ValuesView::seriesOf(const std::string& name) const
{
    const std::vector<values::NameSummary>& names = m_findings.comparison.names;
    return static_cast<std::size_t>(std::ranges::find(names, name, &values::NameSummary::name) - names.begin());
}

void ValuesView::fillLists()
{
    std::vector<TextListModel::Line> names;
    for (const values::NameSummary& name : m_findings.comparison.names)
        names.push_back(lineOfName(name, names.size()));
    m_nameModel.setLines(std::move(names));
    std::vector<TextListModel::Line> differences;
    for (const values::Difference& difference : m_findings.comparison.differences)
        differences.push_back(lineOfDifference(difference, seriesOf(difference.key.name)));
    if (differences.size() >= ValueFindings::mostDifferences)
        differences.push_back(
            {{"List ends here"}, {"Only the first differences are listed. The plots have the rest."}});
    m_differenceModel.setLines(std::move(differences));
}

void ValuesView::plotChecks()
{
    ErrorPicture picture{.title = "Error over time"};
    if (!m_findings.checks.empty())
        picture.note = "The largest of each check. ● diverges, ○ within tolerance";
    else if (m_findings.unplaced > 0)
        picture.emptyReason = "The traces have no call of a check.";
    std::unordered_map<std::string_view, std::size_t> series;
    for (const values::NameSummary& name : m_findings.comparison.names)
        series.emplace(name.name, series.size());
    picture.end = static_cast<double>(m_runs[1].trace.definitions().duration.count());
    for (const PlacedCheck& check : m_findings.checks) {
        const auto time = static_cast<double>(check.time().count());
        picture.end = std::max(picture.end, time);
        picture.points.push_back(
            {time, check.result.largestError, errorKindOf(check.result.verdict), series[check.result.key.name]});
    }
    picture.xLabel = [](double time) { return durationText(Nanoseconds{static_cast<std::int64_t>(time)}); };
    picture.toolTip = [this](std::size_t point) { return checkToolTip(m_findings.checks[point].result); };
    m_overTime->setPicture(std::move(picture));
    shadeVisibleRange();
}

void ValuesView::shadeVisibleRange()
{
    const TimeRange range = m_view.zoom().visibleRange(1);
    if (range == m_runs[1].trace.definitions().wholeRange())
        m_overTime->setSpan(0, m_overTime->picture().end);
    else
        m_overTime->setSpan(static_cast<double>(range.from.count()), static_cast<double>(range.to.count()));
}

void ValuesView::placeMarks()
{
    for (const std::size_t side : {0, 1}) {
        std::vector<DivergenceMark> marks;
        for (const PlacedCheck& check : m_findings.checks) {
            const values::CheckResult& result = check.result;
            if (errorKindOf(result.verdict) != ErrorKind::Agrees && check.calls[side]
                && check.calls[side] != m_findings.first.calls[side] && marks.size() + 1 < DivergenceMarks::most)
                marks.push_back({*check.calls[side], checkToolTip(result), false,
                                 [this, key = result.key, ids = result.ids] { chooseCheck(key, ids); }});
        }
        if (const std::optional<Call>& first = m_findings.first.calls[side])
            marks.push_back({*first, {outcomeText(m_findings)}, true, [this] { chooseDifference(0); }});
        m_marks[side]->setMarks(std::move(marks));
    }
}

void ValuesView::chooseName(int row)
{
    const values::NameSummary& name = m_findings.comparison.names[row];
    if (name.first)
        return chooseCheck(name.first->key, name.first->ids);
    const values::CheckResult* worst = nullptr;
    for (const PlacedCheck& check : m_findings.checks) {
        if (check.result.key.name == name.name && (!worst || check.result.largestError > worst->largestError))
            worst = &check.result;
    }
    if (worst)
        chooseCheck(worst->key, worst->ids);
}

void ValuesView::chooseDifference(int row)
{
    const std::vector<values::Difference>& differences = m_findings.comparison.differences;
    if (row >= std::ssize(differences))
        return;
    m_differences->markRow(row);
    chooseCheck(differences[row].key, differences[row].ids);
}

void ValuesView::chooseCheck(const values::CheckKey& key, const CheckIds& ids, bool zooms)
{
    const std::vector<values::Difference>& differences = m_findings.comparison.differences;
    if (const int row = m_differences->markedRow();
        row < 0 || row >= std::ssize(differences) || differences[row].key != key) {
        const auto listed = std::ranges::find(differences, key, &values::Difference::key);
        m_differences->markRow(listed == differences.end() ? -1 : static_cast<int>(listed - differences.begin()));
    }
    m_names->markRow(static_cast<int>(seriesOf(key.name)));
    const auto& checks = m_findings.checks;
    const auto plotted
        = std::ranges::find_if(checks, [&](const PlacedCheck& check) { return check.result.key == key; });
    m_overTime->markPoint(plotted == checks.end() ? std::nullopt
                                                  : std::optional<std::size_t>(plotted - checks.begin()));
    plotElements(key, ids);
    m_contextJob.start([runs = m_runs, calls = m_findings.calls,
                        ids](const std::stop_token& stop) { return findCheckContext(runs, *calls, ids, stop); },
                       [this, key, zooms](const CheckContext& context) {
                           m_overElements->setNote(checkText(key) + ". " + contextText(context));
                           if (zooms)
                               m_view.showCheck(context,
                                                displayText(key.name, 40) + QString(" #%1").arg(key.occurrence));
                       });
}

void ValuesView::plotElements(const values::CheckKey& key, const CheckIds& ids)
{
    ErrorPicture picture{.title = "Error over elements", .note = checkText(key), .emptyReason = "Reading…"};
    if (!ids[0] || !ids[1]) {
        m_elementsJob.cancel();
        picture.emptyReason = ids[0] ? "Only the base has this check." : "Only the new run has this check.";
        return m_overElements->setPicture(std::move(picture));
    }
    m_overElements->setPicture(std::move(picture));
    m_elementsJob.start(
        [runs = m_runs, key, tolerance = m_tolerance](const std::stop_token& stop) {
            return values::errorOverElements(runs[0].path, runs[1].path, key, tolerance, elementBins, stop);
        },
        [this, series = seriesOf(key.name)](const std::vector<values::ErrorBin>& bins) {
            ErrorPicture filled = m_overElements->picture();
            filled.emptyReason = "This check has no elements to compare.";
            addElementBins(filled, bins, series);
            m_overElements->setPicture(std::move(filled));
        });
}

} // namespace warpline
