#include "app/gui/compare/values_view.h"

#include "app/gui/appearance.h"
#include "app/gui/compare/comparison_view.h"
#include "app/gui/compare/divergence_marks.h"
#include "app/gui/compare/run_strip.h"
#include "app/gui/compare/tolerance_fields.h"
#include "app/gui/compare/value_words.h"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

namespace warpline {

namespace {

void showUnlessEmpty(QLabel* label, const QString& text)
{
    label->setText(text);
    label->setVisible(!text.isEmpty());
}

QSplitter* splitValuesParts(Qt::Orientation orientation, QWidget* first, QWidget* second, int firstShare)
{
    auto* splitter = new QSplitter(orientation);
    splitter->setHandleWidth(3);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(first);
    splitter->addWidget(second);
    splitter->setSizes({100 * firstShare, 100 * (100 - firstShare)});
    return splitter;
}

} // namespace

ValuesView::ValuesView(ComparisonView& view, const std::array<std::filesystem::path, 2>& paths)
    : m_view(view)
    , m_runs{RunWithValues{view.state(0).trace(), paths[0]}, RunWithValues{view.state(1).trace(), paths[1]}}
    , m_nameModel(view.state(0),
                  {{"Name", 6, 1},
                   {"Checks", 5},
                   {"Diverging", 6},
                   {"Missing", 5},
                   {"NaN, ∞", 6},
                   {"Largest error", 7},
                   {"Relative", 6},
                   {"ULP", 6}})
    , m_differenceModel(
          view.state(0),
          {{"Name", 10, 4}, {"Occurrence", 6}, {"Rank", 3}, {"Element", 5}, {"Base", 11, 1}, {"New", 11, 1}})
    , m_fields(new ToleranceFields)
    , m_outcome(messageLabel("valuesOutcome", "heading"))
    , m_details(messageLabel("valuesDetails", "muted"))
    , m_damage(messageLabel("valuesDamage", "warning"))
    , m_button(new QToolButton)
    , m_names(new ListView(view.state(0), m_nameModel))
    , m_differences(new ListView(view.state(0), m_differenceModel))
    , m_overTime(new ErrorPlot(view.state(0)))
    , m_overElements(new ErrorPlot(view.state(0)))
{
    for (const std::size_t side : {0, 1})
        m_marks[side] = new DivergenceMarks(view.state(side), view.strip(side).timeline());
    layOut();
    connect(m_fields, &ToleranceFields::changed, this, &ValuesView::compare);
    connect(m_button, &QToolButton::clicked, this, [this] {
        if (m_compareJob.isBusy())
            showNothing("The comparison was stopped.", false);
        else if (m_findings.comparison.diverges())
            chooseDifference(0);
        else
            compare();
    });
    connect(m_names, &ListView::rowChosen, this, &ValuesView::chooseName);
    connect(m_differences, &ListView::rowChosen, this, &ValuesView::chooseDifference);
    connect(m_overTime, &ErrorPlot::pointChosen, this, [this](std::size_t point) {
        chooseCheck(m_findings.checks[point].result.key, m_findings.checks[point].result.ids);
    });
    connect(&view.zoom(), &CoupledZoom::changed, this, &ValuesView::shadeVisibleRange);
    connect(&m_progressTicks, &QTimer::timeout, this, &ValuesView::showProgress);
    connect(&m_compareJob, &Job::failed, this, [this](const Failure& failure) {
        showNothing(displayText(failure.message.toStdString(), 1000), true);
        if (failure.damagedIndex)
            emit m_view.failed(failure);
    });
    connect(&m_contextJob, &Job::failed, &view, &ComparisonView::failed);
    connect(&m_elementsJob, &Job::failed, this, [this](const Failure& failure) {
        ErrorPicture picture = m_overElements->picture();
        picture.emptyReason = displayText(failure.message.toStdString(), 500);
        m_overElements->setPicture(std::move(picture));
    });
    compare();
}

void ValuesView::layOut()
{
    const int line = fontMetrics().height();
    m_button->setObjectName("valuesButton");
    m_button->setProperty("role", "offer");
    m_names->setObjectName("valueNames");
    m_differences->setObjectName("valueDifferences");
    m_overTime->setObjectName("errorOverTime");
    m_overElements->setObjectName("errorOverElements");

    auto* words = new QVBoxLayout;
    words->setSpacing(line / 6);
    for (QLabel* label : {m_outcome, m_details, m_damage})
        words->addWidget(label);
    auto* top = new QHBoxLayout;
    top->setContentsMargins(line * 2 / 3, line / 4, line / 2, line / 2);
    top->setSpacing(line);
    top->addLayout(words, 1);
    top->addWidget(m_button, 0, Qt::AlignTop);
    top->addWidget(m_fields, 0, Qt::AlignTop);

    auto* parts = new QFrame;
    parts->setProperty("role", "footer");
    auto* inner = new QVBoxLayout(parts);
    inner->setContentsMargins({});
    inner->addWidget(splitValuesParts(Qt::Horizontal, splitValuesParts(Qt::Vertical, m_names, m_differences, 38),
                                      splitValuesParts(Qt::Vertical, m_overTime, m_overElements, 55), 54));
    auto* all = new QVBoxLayout(this);
    all->setContentsMargins({});
    all->setSpacing(0);
    all->addLayout(top);
    all->addWidget(parts, 1);
}

void ValuesView::compare()
{
    if (const QString problem = m_fields->problem(); !problem.isEmpty())
        return showNothing(problem, true);
    showNothing("Comparing the values…", false);
    m_button->setText("Stop");
    m_tolerance = m_fields->tolerance();
    m_progress = std::make_shared<std::atomic<double>>(0);
    m_progressTicks.start(200);
    m_compareJob.start(
        [runs = m_runs, calls = m_findings.calls, tolerance = m_tolerance,
         progress = m_progress](const std::stop_token& stop) {
            return findValueDifferences(
                runs, calls, tolerance, [&](double share) { *progress = share; }, stop);
        },
        [this](ValueFindings findings) { showFindings(std::move(findings)); });
}

void ValuesView::showProgress()
{
    m_outcome->setText(QString("Comparing the values… %1%").arg(qRound(*m_progress * 100)));
}

void ValuesView::showOutcome(const QString& outcome, bool isError)
{
    m_progressTicks.stop();
    m_outcome->setText(outcome);
    changeRole(*m_outcome, isError ? "alarm" : "heading");
    showUnlessEmpty(m_details, outcomeDetails(m_findings));
    showUnlessEmpty(m_damage, damageText(m_findings.comparison));
    fillLists();
    plotChecks();
    placeMarks();
}

void ValuesView::showNothing(const QString& reason, bool isError)
{
    for (Job* job : {&m_compareJob, &m_contextJob, &m_elementsJob})
        job->cancel();
    m_findings = {.calls = m_findings.calls};
    showOutcome(reason, isError);
    m_button->setText("Compare");
    m_button->show();
    m_differences->setEmptyReason({});
    m_overElements->setPicture({.title = "Error over elements"});
}

void ValuesView::showFindings(ValueFindings findings)
{
    m_findings = std::move(findings);
    const values::ValueComparison& comparison = m_findings.comparison;
    showOutcome(outcomeText(m_findings), comparison.diverges() || !comparison.damage.empty());
    m_button->setText("Show");
    m_button->setVisible(comparison.diverges());
    m_differences->setEmptyReason("No value diverges.");
    m_overElements->setPicture({.title = "Error over elements", .emptyReason = "Click a point above."});
    if (comparison.diverges())
        chooseCheck(comparison.differences.front().key, comparison.differences.front().ids, false);
}

} // namespace warpline
