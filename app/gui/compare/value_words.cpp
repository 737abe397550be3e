#include "app/gui/compare/value_words.h"

#include "model/report/units.h"
#include "model/values/value_report.h"
#include "views/core/text.h"

namespace warpline {

namespace {

QString divergenceText(const values::Difference& difference)
{
    const QString check = checkText(difference.key);
    const QString both
        = displayText(difference.base) + " in the base, " + displayText(difference.other) + " in the new run.";
    switch (difference.verdict) {
    case values::Verdict::Length:
        return check + ". The lengths differ: " + both;
    case values::Verdict::Type:
        return check + ". The types differ: " + both;
    case values::Verdict::OnlyInBase:
        return check + " is missing from the new run.";
    case values::Verdict::OnlyInNew:
        return check + " is missing from the base.";
    case values::Verdict::Unreadable:
        return check + " could not be read.";
    default:
        return check + (difference.element ? ", element " + QString::number(*difference.element) : "") + ": " + both;
    }
}

} // namespace

QString errorText(double error)
{
    return QString::number(error, 'g', 3);
}

QString figureText(std::uint64_t count)
{
    return QString::fromStdString(formatCount(count));
}

QString verdictText(values::Verdict verdict)
{
    static constexpr std::array texts{"Equal", "Within tolerance", "Value",       "NaN",       "Infinite", "Length",
                                      "Type",  "Only in base",     "Only in new", "Unreadable"};
    static_assert(texts.size() == indexOf(values::Verdict::Unreadable) + 1);
    return texts[indexOf(verdict)];
}

QString checkText(const values::CheckKey& key)
{
    return "“" + displayText(key.name, 80) + QString("”, occurrence %1 on rank %2").arg(key.occurrence).arg(key.rank);
}

QString contextText(const CheckContext& context)
{
    if (!context.calls[0] && !context.calls[1])
        return "Neither trace has this check's call.";
    const std::optional<values::Forerunner>& before = context.forerunners[context.calls[1] ? 1 : 0];
    const QString place = displayText(context.place);
    if (!before)
        return place.isEmpty() ? QString() : "At " + place + '.';
    return (place.isEmpty() ? "After " : "At " + place + ", after ") + displayText(before->text, 120) + '.';
}

QString outcomeText(const ValueFindings& findings)
{
    const values::ValueComparison& comparison = findings.comparison;
    if (comparison.diverges())
        return "First divergence: " + divergenceText(comparison.differences.front());
    if (!comparison.damage.empty())
        return "The values are incomplete, so the runs do not pass. What could be read agrees.";
    return QString::fromStdString(values::agreementSentence(comparison));
}

QString outcomeDetails(const ValueFindings& findings)
{
    QStringList parts;
    if (findings.comparison.diverges()) {
        parts << contextText(findings.first);
        // The innermost functions tell most.
        const QStringList path = displayText(findings.comparison.differences.front().path, values::longestPath)
                                     .split(';', Qt::SkipEmptyParts);
        QStringList inner = path.mid(std::max<qsizetype>(path.size() - 4, 0));
        for (QString& name : inner)
            name = displayText(name.toStdString(), 60);
        if (!inner.isEmpty())
            parts << QString(inner.size() < path.size() ? "Called from … › " : "Called from ") + inner.join(" › ")
                    + '.';
    }
    if (findings.unplaced > 0)
        parts << "The timelines and the plot over time lack " + countText(findings.unplaced, "check")
                + " that neither trace has.";
    parts.removeAll(QString());
    return parts.join(' ');
}

QString damageText(const values::ValueComparison& comparison)
{
    constexpr std::size_t most = 3;
    QStringList lines;
    for (std::size_t i = 0; i < std::min(comparison.damage.size(), most); ++i)
        lines << displayText(comparison.damage[i], 500);
    if (comparison.damage.size() > most)
        lines << "And " + figureText(comparison.damage.size() - most) + " more.";
    return lines.join('\n');
}

QStringList checkToolTip(const values::CheckResult& result)
{
    QStringList lines{checkText(result.key)};
    if (result.verdict != values::Verdict::Value)
        lines << verdictText(result.verdict);
    if (result.differing > 0)
        lines << "Out of tolerance: " + figureText(result.differing) + " of " + countText(result.elements, "element");
    if (result.largestError > 0)
        lines << "Largest error: " + errorText(result.largestError) + ", relative "
                + errorText(result.largestRelativeError);
    return lines;
}

} // namespace warpline
