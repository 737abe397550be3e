#include "views/panels/selection_panel.h"

#include "views/core/text.h"
#include "views/panels/detail_label.h"
#include "views/panels/source_file.h"

#include <QGridLayout>
#include <QScrollArea>

#include <algorithm>
#include <utility>

namespace warpline {

namespace {

std::vector<DescriptionLine> describeWaiting(const Trace& trace, const Wait& wait)
{
    const Definitions& definitions = trace.definitions();
    const QString cause = functionLabel(definitions[queryCall(trace, wait.cause).function]);
    return {{"Waits", durationText(wait.range.length()) + " · " + displayText(waitPatternTitle(wait.pattern))},
            {"Waits for", cause + " on " + displayText(definitions.fullName(wait.cause.lane.location)), wait.cause}};
}

/// The line that leads to the source panel, if there is a source. It is added where the source is a caller's.
const DescriptionLine* sourceLineOf(Description& description, const Definitions& definitions,
                                    const CallDetails& details)
{
    const std::optional<FunctionId> found = functionWithSource(definitions, details);
    if (!found)
        return nullptr;
    std::vector<DescriptionLine>& lines = description.lines;
    if (*found != details.call.function)
        return &lines.emplace_back(DescriptionLine{"Source", "in " + functionLabel(definitions[*found])});
    const auto own = std::ranges::find(lines.rbegin(), lines.rend(), QString("Source"), &DescriptionLine::label);
    return own != lines.rend() ? &*own : nullptr;
}

} // namespace

SelectionPanel::SelectionPanel(ViewState& state)
    : Panel(state)
    , m_scrollArea(new QScrollArea)
{
    m_scrollArea->setFrameShape(QFrame::NoFrame);
    m_scrollArea->setWidgetResizable(true);
    m_scrollArea->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_scrollArea);
    connect(&state, &ViewState::selectionChanged, this, &SelectionPanel::followSelection);
    connect(&m_followingJob, &Job::failed, &state, &ViewState::failed);
    connect(&m_waitsJob, &Job::failed, &state, &ViewState::failed);
    followSelection();
}

void SelectionPanel::followSelection()
{
    const std::optional<Call>& call = state().selection().call;
    const std::optional<CallId> id = call ? std::optional(call->id) : std::nullopt;
    if (std::exchange(m_followed, id) != id) {
        m_following = {};
        m_waitLines.clear();
        m_followingJob.cancel();
        if (id) {
            m_followingJob.start(
                [trace = state().trace(), selected = *id](const std::stop_token& stop) {
                    return queryFollowing(trace, selected, detailLimit, stop);
                },
                [this](Following following) {
                    m_following = std::move(following);
                    requestWaits();
                    if (!describeFollowing(state().definitions(), *state().selection().call, m_following).empty())
                        refresh();
                });
        }
    }
    refresh();
}

/// The first scan serves all later selections, so none of them stops it.
void SelectionPanel::requestWaits()
{
    const std::optional<Call>& call = state().selection().call;
    if (!call || m_waitsJob.isBusy()
        || (state().definitions()[call->function].group != Group::Mpi && m_following.collectives.empty()))
        return;
    m_waitsJob.start(
        [trace = state().trace(), id = call->id](const std::stop_token& stop) {
            const std::optional<Wait> wait = queryWaitOf(trace, id, stop);
            return wait ? describeWaiting(trace, *wait) : std::vector<DescriptionLine>();
        },
        [this, id = call->id](std::vector<DescriptionLine> lines) {
            if (m_followed != id)
                return requestWaits();
            m_waitLines = std::move(lines);
            if (!m_waitLines.empty())
                refresh();
        });
}

QSize SelectionPanel::sizeHint() const
{
    return {25 * scene().line(), 10 * scene().line()};
}

void SelectionPanel::refresh()
{
    const Selection& selection = state().selection();
    m_messageJob.cancel();
    if (selection.message) {
        return state().lookUp(
            m_messageJob, [message = *selection.message](const Trace& trace) { return describe(trace, message); },
            [this](const Description& description) { present(description, nullptr); });
    }
    if (selection.call && !selection.details)
        return;
    Description description;
    const DescriptionLine* source = nullptr;
    if (selection.details) {
        description = describe(state().definitions(), *selection.details);
        const auto more = describeFollowing(state().definitions(), selection.details->call, m_following);
        const auto place = description.lines.begin() + static_cast<std::ptrdiff_t>(description.leading);
        description.lines.insert(place, more.begin(), more.end());
        const std::vector<DescriptionLine> waiting = m_waitLines;
        const auto duration = std::ranges::find(description.lines, QString("Duration"), &DescriptionLine::label);
        description.lines.insert(duration + 1, waiting.begin(), waiting.end());
        source = sourceLineOf(description, state().definitions(), *selection.details);
    }
    present(description, source);
}

void SelectionPanel::present(const Description& description, const DescriptionLine* source)
{
    setNote(description.kind);
    // The old page may hold the link that is being clicked.
    if (QWidget* old = m_scrollArea->takeWidget())
        old->deleteLater();
    m_scrollArea->setWidget(createPage(description, source));
}

QWidget* SelectionPanel::createPage(const Description& description, const DescriptionLine* source)
{
    auto* page = new QWidget;
    page->setProperty("role", "page");
    auto* grid = new QGridLayout(page);
    const int line = scene().line();
    grid->setContentsMargins(line * 2 / 3, line / 2, line / 2, line / 2);
    grid->setVerticalSpacing(line / 3);
    grid->setHorizontalSpacing(line / 2);
    if (description.lines.empty()) {
        auto* hint = new DetailLabel("Click a call, a kernel or a message line.\nDrag to zoom, Shift+drag to measure.",
                                     "muted");
        hint->setAlignment(Qt::AlignCenter);
        grid->addWidget(hint);
        return page;
    }
    grid->addWidget(new DetailLabel(description.title, "heading"), 0, 0, 1, 2);
    int row = 1;
    for (const DescriptionLine& entry : description.lines) {
        const int labelWidth = line * 13 / 2;
        auto* label = new DetailLabel(wrappedTo(entry.label, fontMetrics(), labelWidth), "muted");
        label->setFixedWidth(labelWidth);
        grid->addWidget(label, row, 0);
        std::function<void()> action;
        if (&entry == source)
            action = [this] { emit state().panelRequested("source"); };
        else if (!std::holds_alternative<std::monostate>(entry.target))
            action = [this, target = entry.target] { follow(target); };
        auto* value = new DetailLabel(entry.text, action ? "link" : "value", action);
        value->setAccessibleName(entry.label);
        grid->addWidget(value, row++, 1);
    }
    grid->setColumnStretch(1, 1);
    grid->setRowStretch(row, 1);
    return page;
}

void SelectionPanel::follow(const LinkTarget& target)
{
    if (const auto* call = std::get_if<CallId>(&target))
        state().select(*call);
    else
        state().select(std::get<MessageId>(target));
    state().revealSelection();
}

void SelectionPanel::addActionsAt(QMenu& menu, QPoint)
{
    if (const std::optional<Call>& call = state().selection().call)
        addCopyNameAction(menu, call->function);
}

} // namespace warpline
