#include "views/search/search_session.h"

#include "model/report/units.h"
#include "views/core/text.h"

#include <utility>

namespace warpline {

namespace {

struct SearchOutcome {
    std::shared_ptr<const SearchHits> hits;
    QString error;
};

SearchOutcome runSearch(const Trace& trace, const SearchPattern& pattern, const Filter& filter,
                        const std::stop_token& stop)
{
    try {
        searchExpression(pattern);
    } catch (const Error& error) {
        return {nullptr, displayText(error.what(), 600)};
    }
    return {std::make_shared<const SearchHits>(querySearchHits(trace, pattern, filter, stop)), {}};
}

} // namespace

SearchSession::SearchSession(ViewState& state)
    : m_state(state)
{
    m_ticks.setInterval(200);
    connect(&m_ticks, &QTimer::timeout, this, [this] {
        if (!isBusy())
            m_ticks.stop();
        emit changed();
    });
    connect(&m_job, &Job::failed, &state, &ViewState::failed);
    connect(&state, &ViewState::filterChanged, this, &SearchSession::count);
    connect(&state, &ViewState::annotationsChanged, this, [this] {
        // Functions may have moved into or out of a hidden group.
        if (!m_state.filter().hiddenGroups.empty())
            count();
    });
    connect(&state, &ViewState::selectionChanged, this, [this] {
        if (m_hit && m_state.selection().call != m_hit->call) {
            m_hit.reset();
            emit changed();
        }
    });
}

void SearchSession::setPattern(const SearchPattern& pattern)
{
    if (std::exchange(m_pattern, pattern) != pattern)
        count();
}

void SearchSession::count()
{
    m_job.cancel();
    m_hits.reset();
    m_hit.reset();
    m_steps = 0;
    if (m_pattern.text.empty()) {
        m_error.clear();
        emit changed();
        return;
    }
    m_job.start([trace = m_state.trace(), pattern = m_pattern, filter = m_state.filter()](
                    const std::stop_token& stop) { return runSearch(trace, pattern, filter, stop); },
                [this](SearchOutcome outcome) {
                    m_hits = std::move(outcome.hits);
                    m_error = outcome.error;
                    takeSteps();
                    emit changed();
                });
    // Most counts are in before the first tick, and the figure on show then changes without a flicker.
    m_ticks.start();
}

void SearchSession::step(bool forwards)
{
    m_steps += forwards ? 1 : -1;
    if (!isBusy())
        takeSteps();
}

SearchPlace SearchSession::startingPlace(bool forwards) const
{
    const TimeRange shown = m_state.range();
    const Selection& selection = m_state.selection();
    if (const std::optional<Call>& call = selection.call) {
        // A hit is in sight as soon as any part of it is.
        if (shown.contains(call->start) || (m_hit && call->start < shown.to && call->end > shown.from))
            return forwards ? SearchPlace::after(*call) : SearchPlace::before(*call);
    } else if (selection.message && shown.contains(selection.message->sendTime)) {
        return {selection.message->sendTime};
    }
    return {forwards ? shown.from : shown.to};
}

void SearchSession::takeSteps()
{
    const int steps = std::exchange(m_steps, 0);
    if (steps == 0 || !hasHits())
        return;
    m_job.start(
        [trace = m_state.trace(), hits = m_hits, start = startingPlace(steps > 0), steps](const std::stop_token& stop) {
            SearchHit hit;
            SearchPlace place = start;
            for (int i = 0; i < std::abs(steps); ++i) {
                hit = queryNextHit(trace, *hits, place, steps > 0, stop).value();
                place = steps > 0 ? SearchPlace::after(hit.call) : SearchPlace::before(hit.call);
            }
            return hit;
        },
        [this](const SearchHit& hit) {
            m_hit = hit;
            m_state.selectCall(hit.call);
            m_state.revealSelection();
            takeSteps();
            emit changed();
        });
}

void SearchSession::filterToThese()
{
    if (!hasHits())
        return;
    m_job.start([trace = m_state.trace(), pattern = m_pattern, filter = m_state.filter(), hits = m_hits](
                    const std::stop_token&) { return filterToHits(trace.definitions(), pattern, filter, *hits); },
                [this](const Filter& filter) { m_state.setFilter(filter); });
}

QString SearchSession::status() const
{
    if (!m_hits) {
        const std::optional<double> share = m_job.progress();
        if (share)
            return QString("searching… %1%").arg(static_cast<int>(*share * 100));
        return isBusy() ? "searching…" : QString();
    }
    const Filter& filter = m_state.filter();
    const QString within = filter.narrowsCalls() || !filter.ranks.empty() ? " in the filter" : "";
    if (m_hit)
        return displayText("hit " + formatCount(m_hit->number) + " of " + formatCount(m_hits->total)) + within;
    return (m_hits->total == 0 ? "no hits" : countText(m_hits->total, "hit")) + within;
}

} // namespace warpline
