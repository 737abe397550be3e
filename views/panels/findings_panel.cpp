#include "views/panels/findings_panel.h"

#include "model/query/filter_widening.h"
#include "views/core/text.h"
#include "views/panels/findings_page.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QClipboard>
#include <QGuiApplication>
#include <QLabel>
#include <QProgressBar>
#include <QScopedValueRollback>
#include <QScrollArea>
#include <QToolButton>

#include <algorithm>

namespace warpline {

namespace {

/// Lets the timeline have its frame first, and a gesture come to rest.
constexpr int findingsPauseMs = 200;

/// The rank's first row of that kind, or else its first row.
std::optional<LaneId> firstLaneOfRank(const Definitions& definitions, ProcessId rank, LocationKind kind)
{
    std::optional<LaneId> first;
    for (std::size_t i = 0; i < definitions.locations.size(); ++i) {
        const Location& location = definitions.locations[i];
        if (location.process != rank || location.lanes == 0)
            continue;
        const LaneId lane{static_cast<LocationId>(i)};
        if (location.kind == kind)
            return lane;
        first = first.value_or(lane);
    }
    return first;
}

/// Lets `ranks` pass, and only them if they would else be too far apart to be seen at once.
Filter withRanksTogether(const Definitions& definitions, Filter filter, const std::vector<ProcessId>& ranks)
{
    constexpr std::ptrdiff_t mostRowsTogether = 16;
    for (const ProcessId rank : ranks) {
        if (!filter.hasRank(rank))
            filter.ranks.insert(std::ranges::lower_bound(filter.ranks, rank), rank);
    }
    const auto isSpanned = [&](const Location& row) {
        return row.lanes > 0 && row.process >= ranks.front() && row.process <= ranks.back()
            && filter.hasRank(row.process);
    };
    if (ranks.size() > 1 && std::ranges::count_if(definitions.locations, isSpanned) > mostRowsTogether)
        filter.ranks = ranks;
    return filter;
}

} // namespace

FindingsPanel::FindingsPanel(ViewState& state)
    : Panel(state)
    , m_scrollArea(new QScrollArea)
    , m_scope{state.definitions().wholeRange(), {}}
{
    m_scrollArea->setFrameShape(QFrame::NoFrame);
    m_scrollArea->setWidgetResizable(true);
    m_scrollArea->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_scrollArea, 1);
    layout->addWidget(createBar());
    setPage(new QWidget);
    m_copy = addAction("Copy Findings", this, [this] {
        QGuiApplication::clipboard()->setText(diagnosisAsPlainText(this->state().definitions(), *m_diagnosis));
    });

    m_pause.setSingleShot(true);
    m_ticks.setInterval(200);
    connect(&m_pause, &QTimer::timeout, this, &FindingsPanel::analyse);
    connect(&m_ticks, &QTimer::timeout, this, &FindingsPanel::showStatus);
    connect(&m_job, &Job::failed, this, &FindingsPanel::stop);
    connect(&m_job, &Job::failed, &state, &ViewState::failed);
    connect(this, &Panel::optionsChanged, this, &FindingsPanel::chooseScope);
    for (const auto signal : {&ViewState::rangeChanged, &ViewState::filterChanged})
        connect(&state, signal, this, &FindingsPanel::chooseScope);
}

QWidget* FindingsPanel::createBar()
{
    const int line = scene().line();
    m_status = new QLabel;
    m_status->setObjectName("findings-status");
    m_status->setProperty("role", "muted");
    m_status->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_progress = new QProgressBar;
    m_progress->setTextVisible(false);
    m_progress->setFixedSize(6 * line, line / 2);
    m_button = new QToolButton;
    m_button->setProperty("role", "flat");
    connect(m_button, &QToolButton::clicked, this, [this] { isBusy() ? stop() : analyse(); });
    m_visibleRange = new QCheckBox("Visible range only");
    m_visibleRange->setToolTip("Analyse the visible range under the filter, instead of the whole run");
    connect(m_visibleRange, &QCheckBox::clicked, this, [this](bool on) { setOption("scope", on ? "visible" : ""); });

    auto* bar = new QFrame;
    bar->setProperty("role", "footer");
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(line * 2 / 3, line / 5, line / 2, line / 5);
    row->addWidget(m_status, 1);
    row->addWidget(m_progress);
    row->addWidget(m_button);
    row->addWidget(m_visibleRange);
    return bar;
}

QSize FindingsPanel::sizeHint() const
{
    return {34 * scene().line(), 18 * scene().line()};
}

bool FindingsPanel::followsView() const
{
    return options().get("scope") == "visible";
}

void FindingsPanel::showEvent(QShowEvent*)
{
    schedule();
}

void FindingsPanel::hideEvent(QHideEvent* event)
{
    // A minimised window goes on, since its user may be waiting for just this.
    if (event->spontaneous())
        return;
    m_pause.stop();
    m_job.cancel();
    showStatus();
}

void FindingsPanel::chooseScope()
{
    m_visibleRange->setChecked(followsView());
    const Scope wanted = followsView() ? state().scope() : Scope{state().definitions().wholeRange(), {}};
    if (m_showingEvidence || wanted == m_scope)
        return;
    m_scope = wanted;
    m_diagnosis.reset();
    m_stopped = false;
    m_job.cancel();
    setPage(new QWidget);
    schedule();
}

void FindingsPanel::schedule()
{
    if (isVisible() && !m_diagnosis && !m_stopped && !m_job.isBusy())
        m_pause.start(findingsPauseMs);
    showStatus();
}

void FindingsPanel::analyse()
{
    m_stopped = false;
    m_job.start([trace = state().trace(),
                 scope = m_scope](const std::stop_token& token) { return queryDiagnosis(trace, scope, token); },
                [this](Diagnosis diagnosis) {
                    m_diagnosis = std::move(diagnosis);
                    setPage(createFindingsPage(state(), *m_diagnosis,
                                               [this](const Evidence& evidence) { findEvidence(evidence); }));
                    showStatus();
                });
    showStatus();
}

void FindingsPanel::stop()
{
    m_stopped = true;
    m_pause.stop();
    m_job.cancel();
    showStatus();
}

void FindingsPanel::showStatus()
{
    isBusy() ? m_ticks.start() : m_ticks.stop();
    const std::optional<double> share = m_job.progress();
    m_progress->setRange(0, share ? 100 : 0);
    m_progress->setValue(static_cast<int>(share.value_or(0) * 100));
    m_progress->setVisible(isBusy());
    m_button->setText(isBusy() ? "Cancel" : "Analyse");
    m_button->setVisible(!m_diagnosis);
    m_copy->setEnabled(m_diagnosis.has_value());
    if (m_diagnosis)
        m_status->setText(m_diagnosis->findings.empty() ? "" : countText(m_diagnosis->findings.size(), "finding"));
    else
        m_status->setText(isBusy() ? "Analysing…" : "The analysis was stopped");
    const bool whole = m_scope.range == state().definitions().runRange();
    setNote((whole ? "whole run" : rangeText(m_scope.range)) + (m_scope.filter == Filter{} ? "" : " · filtered")
            + " · by time at stake");
}

void FindingsPanel::setPage(QWidget* page)
{
    // The old page may hold the link that is being clicked.
    if (QWidget* old = m_scrollArea->takeWidget())
        old->deleteLater();
    page->setProperty("role", "page");
    m_scrollArea->setWidget(page);
}

void FindingsPanel::findEvidence(const Evidence& evidence)
{
    state().lookUp(
        m_evidenceJob,
        [id = evidence.call](const Trace& trace) { return id ? std::optional(queryCall(trace, *id)) : std::nullopt; },
        [this, evidence](const std::optional<Call>& call) { showEvidence(evidence, call); });
}

void FindingsPanel::showEvidence(const Evidence& evidence, const std::optional<Call>& call)
{
    const QScopedValueRollback showing(m_showingEvidence, true);
    Filter filter = withRanksTogether(state().definitions(), state().filter(), evidence.ranks);
    if (call)
        filter = widenedToShow(state().trace(), filter, *call);
    state().restore({evidence.range, filter}, state().annotations(), filter == state().filter() ? "Zoom" : "Reveal");

    // The last to be revealed is sure to be in sight.
    const Definitions& definitions = state().definitions();
    const LocationKind kind = evidence.call ? definitions[evidence.call->lane.location].kind : LocationKind::Thread;
    for (const ProcessId rank : evidence.ranks) {
        if (const std::optional<LaneId> lane = firstLaneOfRank(definitions, rank, kind))
            emit state().revealRequested(*lane);
    }
    if (call) {
        state().selectCall(*call);
        emit state().revealRequested(call->id.lane);
    } else {
        state().clearSelection();
    }
}

} // namespace warpline
