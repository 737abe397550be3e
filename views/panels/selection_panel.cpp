#include "views/panels/selection_panel.h"

#include "views/core/text.h"
#include "views/panels/source_file.h"

#include <QGridLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QScrollArea>

#include <algorithm>
#include <utility>

namespace warpline {

namespace {

/// A label wraps only between words, and names and paths have none. So it is offered a break after punctuation.
QString breakable(const QString& text)
{
    QString result;
    int unbroken = 0;
    for (const QChar character : text) {
        result += character;
        unbroken = character.isSpace() ? 0 : unbroken + 1;
        if ((unbroken > 12 && QStringView(u"_/<(,").contains(character))
            || (unbroken > 24 && !character.isHighSurrogate())) {
            result += QChar(0x200b);
            unbroken = 0;
        }
    }
    return result;
}

/// Plain text, which is a link if it is given an action.
class DetailLabel : public QLabel {
public:
    DetailLabel(const QString& text, const char* role, std::function<void()> action = {})
        : m_action(std::move(action))
    {
        setTextFormat(Qt::PlainText);
        setText(breakable(text));
        setWordWrap(true);
        setAlignment(Qt::AlignLeft | Qt::AlignTop);
        setProperty("role", role);
        setMinimumWidth(1);
        if (m_action) {
            setCursor(Qt::PointingHandCursor);
            setFocusPolicy(Qt::TabFocus);
        }
    }

protected:
    void mousePressEvent(QMouseEvent* event) override
    {
        if (m_action && event->button() == Qt::LeftButton)
            m_action();
    }

    void keyPressEvent(QKeyEvent* event) override
    {
        if (m_action && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Space))
            m_action();
        else
            QLabel::keyPressEvent(event);
    }

private:
    std::function<void()> m_action;
};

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
    followSelection();
}

void SelectionPanel::followSelection()
{
    const std::optional<Call>& call = state().selection().call;
    const std::optional<CallId> id = call ? std::optional(call->id) : std::nullopt;
    if (std::exchange(m_followed, id) != id) {
        m_following = {};
        m_followingJob.cancel();
        if (id) {
            m_followingJob.start(
                [trace = state().trace(), selected = *id](const std::stop_token& stop) {
                    return queryFollowing(trace, selected, detailLimit, stop);
                },
                [this](Following following) {
                    m_following = std::move(following);
                    if (!describeFollowing(state().definitions(), *state().selection().call, m_following).empty())
                        refresh();
                });
        }
    }
    refresh();
}

QSize SelectionPanel::sizeHint() const
{
    return {25 * scene().line(), 10 * scene().line()};
}

void SelectionPanel::refresh()
{
    const Selection& selection = state().selection();
    if (selection.call && !selection.details)
        return;
    Description description;
    const DescriptionLine* source = nullptr;
    if (selection.details) {
        description = describe(state().definitions(), *selection.details);
        const auto more = describeFollowing(state().definitions(), selection.details->call, m_following);
        const auto place = description.lines.begin() + static_cast<std::ptrdiff_t>(description.leading);
        description.lines.insert(place, more.begin(), more.end());
        source = sourceLineOf(description, state().definitions(), *selection.details);
    } else if (selection.message) {
        state().attempt([&] { description = describe(state().trace(), *selection.message); });
    }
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
