#include "app/gui/compare/comparison_view.h"

#include "app/gui/appearance.h"
#include "app/gui/compare/run_strip.h"
#include "app/gui/compare/values_view.h"
#include "model/export/comparison_table.h"
#include "views/core/text.h"
#include "views/timeline/row_labels.h"

#include <QBoxLayout>
#include <QLabel>
#include <QStackedWidget>
#include <QTabBar>

#include <algorithm>

namespace warpline {

namespace {

QWidget* createComparisonCard(QWidget* title, QLabel* note, QWidget* body)
{
    auto* card = new QFrame;
    card->setProperty("role", "card");
    const int line = card->fontMetrics().height();
    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(line * 2 / 3, line / 4, line / 2, line / 4);
    bar->setSpacing(line / 2);
    bar->addWidget(title);
    bar->addWidget(note, 1);
    bar->addStretch();
    note->setMinimumWidth(1);
    auto* layout = new QVBoxLayout(card);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(bar);
    layout->addWidget(body, 1);
    return card;
}

QString describeComparedRun(const ViewState& state, const QString& title)
{
    const Definitions& definitions = state.definitions();
    QStringList parts{title, countText(definitions.presentProcesses(), "rank"), durationText(definitions.duration)};
    std::uint64_t problems = 0;
    for (const Problem& problem : definitions.problems)
        problems += problem.count;
    if (problems > 0)
        parts << countText(problems, "problem") + " in this trace";
    if (const std::optional<Call>& call = state.selection().call)
        parts << "selected: " + functionLabel(definitions[call->function]) + ", " + durationText(call->duration());
    return parts.join(" · ");
}

} // namespace

ComparisonView::ComparisonView(const std::array<Scene, 2>& scenes, const std::array<QString, 2>& titles, Pairs pairs,
                               const ValuePaths& valuePaths)
    : QSplitter(Qt::Vertical)
    , m_states{ViewState(scenes[0]), ViewState(scenes[1])}
    , m_pairs(std::move(pairs))
    , m_zoom(m_states[0], m_states[1])
    , m_model(m_states[0])
    , m_list(createDifferenceList(m_states[0], m_model))
    , m_summary(plainLabel({}, "muted"))
{
    setContentsMargins(6, 6, 6, 0);
    setHandleWidth(6);
    setChildrenCollapsible(false);
    const int gutter = std::max(gutterWidth(scenes[0]), gutterWidth(scenes[1]));
    for (const std::size_t side : {0, 1}) {
        addWidget(createRunCard(side, titles[side], gutter));
        connect(&m_states[side], &ViewState::failed, this, &ComparisonView::failed);
    }
    m_summary->setObjectName("differenceSummary");
    m_summary->setWordWrap(true);
    addWidget(valuePaths ? createCardWithValues(*valuePaths)
                         : createComparisonCard(plainLabel("Differences", "heading"), m_summary, m_list));
    setSizes({1000, 1000, valuePaths ? 2200 : 1000});

    for (const Job* job : {&m_tableJob, &m_callJob, &m_alignJob})
        connect(job, &Job::failed, this, &ComparisonView::failed);
    connect(&m_zoom, &CoupledZoom::changed, this, &ComparisonView::refreshTable);
    connect(&m_model, &QAbstractItemModel::modelReset, this, &ComparisonView::markChosenRow);
    connect(m_list, &ListView::rowChosen, this, [this](int row) { selectLongestCalls(row, false); });
    connect(m_list, &ListView::rowOpened, this, [this](int row) { selectLongestCalls(row, true); });
    m_list->setEmptyReason("Comparing…");
    refreshTable();
}

ComparisonView::~ComparisonView()
{
    // The panels refer to the members, so they must go first, and the values before the timelines that they mark.
    while (count() > 0)
        delete widget(count() - 1);
}

QWidget* ComparisonView::createRunCard(std::size_t side, const QString& title, int gutter)
{
    m_strips[side] = new RunStrip(m_states[side], m_zoom, side, gutter);
    QLabel* note = plainLabel(describeComparedRun(m_states[side], title), "muted");
    connect(&m_states[side], &ViewState::selectionChanged, note,
            [this, side, title, note] { note->setText(describeComparedRun(m_states[side], title)); });
    return createComparisonCard(plainLabel(side == 0 ? "Base" : "New", "heading"), note, m_strips[side]);
}

QWidget* ComparisonView::createCardWithValues(const std::array<std::filesystem::path, 2>& paths)
{
    auto* pages = new QStackedWidget;
    pages->addWidget(new ValuesView(*this, paths));
    pages->addWidget(m_list);
    auto* tabs = new QTabBar;
    tabs->setProperty("role", "pages");
    tabs->setDrawBase(false);
    tabs->setExpanding(false);
    tabs->setUsesScrollButtons(false);
    tabs->addTab("Values");
    tabs->addTab("Times");
    connect(tabs, &QTabBar::currentChanged, pages, [this, pages](int page) {
        pages->setCurrentIndex(page);
        m_summary->setVisible(pages->currentWidget() == m_list);
    });
    m_summary->hide();
    return createComparisonCard(tabs, m_summary, pages);
}

ComparedRuns ComparisonView::visibleRuns() const
{
    return {ComparedRun{m_states[0].trace(), {m_zoom.visibleRange(0), {}}},
            ComparedRun{m_states[1].trace(), {m_zoom.visibleRange(1), {}}}};
}

void ComparisonView::refreshTable()
{
    m_tableJob.start([runs = visibleRuns(),
                      pairs = m_pairs](const std::stop_token& stop) { return compareRuns(runs, *pairs, stop); },
                     [this](RunComparison comparison) { showComparison(std::move(comparison)); });
}

void ComparisonView::showComparison(RunComparison comparison)
{
    const TimeChange& duration = comparison.duration;
    const QString base = durationText(duration.base);
    const QString next = durationText(duration.next);
    QString text = "In view: " + base + (base == next ? " of each run." : " of the base, " + next + " of the new run.");
    if (m_zoom.range() == m_zoom.wholeRange()) {
        text = "Whole runs: " + base + " → " + next
            + (duration.share() ? " (" + displayText(formatChangeShare(duration)) + ")." : ".");
    }
    text += comparison.isPerRank() ? " Times are exclusive. " + displayText(perRankNotice(comparison))
                                   : " Times are exclusive, summed over all threads and streams.";
    m_summary->setText(text);
    m_list->setEmptyReason("Neither run has a call in this range.");
    m_model.setComparison(std::move(comparison));
}

void ComparisonView::markChosenRow()
{
    const std::vector<ComparisonRow>& rows = comparison().rows;
    const auto chosen = std::ranges::find_if(rows, [&](const auto& row) { return row.pair.functions == m_chosen; });
    if (chosen != rows.end())
        m_list->selectionModel()->select(m_model.index(static_cast<int>(chosen - rows.begin()), 0),
                                         QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
}

void ComparisonView::selectLongestCalls(int row, bool zoomsIn)
{
    using Calls = std::array<std::optional<Call>, 2>;
    m_chosen = comparison().rows[row].pair.functions;
    const auto find = [runs = visibleRuns(), functions = m_chosen](const std::stop_token& stop) {
        Calls calls;
        for (const std::size_t side : {0, 1}) {
            if (!functions[side].empty())
                calls[side] = queryLongestCall(runs[side].trace, functions[side], runs[side].scope, stop);
        }
        return calls;
    };
    m_callJob.start(find, [this, zoomsIn](const Calls& calls) {
        for (const std::size_t side : {0, 1}) {
            if (!calls[side]) {
                m_states[side].clearSelection();
                continue;
            }
            m_states[side].select(calls[side]->id);
            emit m_states[side].revealRequested(calls[side]->id.lane);
        }
        const bool baseIsLonger = calls[0] && (!calls[1] || calls[0]->duration() > calls[1]->duration());
        if (zoomsIn)
            m_states[baseIsLonger ? 0 : 1].zoomToSelection();
    });
}

} // namespace warpline
