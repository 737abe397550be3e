#include "views/panels/findings_page.h"

#include "model/analysis/diagnosis.h"
#include "views/core/text.h"
#include "views/panels/detail_label.h"

#include <QBoxLayout>
#include <QPainter>

#include <algorithm>

namespace warpline {

namespace {

constexpr const char* healthyTitle = "Nothing stands out";

QString findingProse(std::string_view text)
{
    return displayText(text, 2000);
}

double findingShare(const Diagnosis& diagnosis, const Finding& finding)
{
    return static_cast<double>(finding.cost.count())
        / static_cast<double>(std::max(diagnosis.range.length(), Nanoseconds{1}).count());
}

/// Has a stripe at its left, in the colour that a group has in the present theme.
class FindingCard : public QWidget {
public:
    FindingCard(const ViewState& state, Group stripe)
        : m_state(state)
        , m_stripe(stripe)
        , m_lines(new QVBoxLayout(this))
    {
        m_lines->setContentsMargins(state.scene().line() * 3 / 4, 0, 0, 0);
        m_lines->setSpacing(state.scene().line() / 6);
    }

    void addLine(const QString& text, const char* role, std::function<void()> action = {})
    {
        m_lines->addWidget(new DetailLabel(text, role, std::move(action)));
    }

protected:
    void paintEvent(QPaintEvent*) override
    {
        QPainter(this).fillRect(0, 0, m_state.scene().line() / 5, height(), m_state.scene().theme.color(m_stripe));
    }

private:
    const ViewState& m_state;
    Group m_stripe;
    QVBoxLayout* m_lines;
};

/// Red, amber or grey.
Group findingStripe(double share)
{
    return share >= 0.2 ? Group::Mpi : share >= 0.05 ? Group::OpenMp : Group::Overhead;
}

} // namespace

QWidget* createFindingsPage(const ViewState& state, const Diagnosis& diagnosis,
                            const std::function<void(const Evidence&)>& follow)
{
    const int line = state.scene().line();
    const Definitions& definitions = state.definitions();
    auto* page = new QWidget;
    auto* list = new QVBoxLayout(page);
    list->setContentsMargins(line * 2 / 3, line / 2, line / 2, line / 2);
    list->setSpacing(line * 3 / 4);
    for (const Finding& finding : diagnosis.findings) {
        auto* card = new FindingCard(state, findingStripe(findingShare(diagnosis, finding)));
        card->addLine(findingProse(finding.title), "heading");
        card->addLine(findingProse(findingCostText(definitions, diagnosis, finding)), "muted");
        card->addLine(findingProse(finding.sentence), "value");
        for (const Evidence& evidence : finding.evidence)
            card->addLine("Show: " + findingProse(evidence.label), "link", [follow, evidence] { follow(evidence); });
        if (!finding.advice.empty())
            card->addLine("To try: " + findingProse(finding.advice), "muted");
        if (!finding.caveat.empty())
            card->addLine("Caveat: " + findingProse(finding.caveat), "muted");
        list->addWidget(card);
    }
    if (diagnosis.findings.empty()) {
        auto* card = new FindingCard(state, Group::Application);
        card->addLine(healthyTitle, "heading");
        card->addLine(findingProse(checkedText(definitions)), "muted");
        list->addWidget(card);
    }
    if (!diagnosis.caveats.empty()) {
        auto* card = new FindingCard(state, Group::Idle);
        card->addLine("What this trace cannot tell", "heading");
        for (const std::string& caveat : diagnosis.caveats)
            card->addLine(findingProse(caveat), "muted");
        list->addWidget(card);
    }
    list->addWidget(new DetailLabel(findingProse(phasesText(definitions, diagnosis)), "muted"));
    list->addStretch(1);
    return page;
}

QString diagnosisAsPlainText(const Definitions& definitions, const Diagnosis& diagnosis)
{
    QStringList lines;
    for (const Finding& finding : diagnosis.findings) {
        lines << findingProse(finding.title) << findingProse(findingCostText(definitions, diagnosis, finding))
              << findingProse(finding.sentence);
        for (const Evidence& evidence : finding.evidence)
            lines << findingProse(evidence.label) + " (" + rangeText(evidence.range) + ")";
        if (!finding.advice.empty())
            lines << "To try: " + findingProse(finding.advice);
        if (!finding.caveat.empty())
            lines << "Caveat: " + findingProse(finding.caveat);
        lines << QString();
    }
    if (diagnosis.findings.empty())
        lines << healthyTitle << findingProse(checkedText(definitions)) << QString();
    for (const std::string& caveat : diagnosis.caveats)
        lines << "Caveat: " + findingProse(caveat);
    return lines.join('\n').trimmed() + '\n';
}

} // namespace warpline
