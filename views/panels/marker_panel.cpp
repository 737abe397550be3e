#include "views/panels/marker_panel.h"

#include "model/report/units.h"
#include "views/core/text.h"
#include "views/core/time_axis.h"

#include <QAbstractItemDelegate>
#include <QApplication>
#include <QLineEdit>
#include <QMenu>
#include <QShortcut>
#include <QVBoxLayout>

#include <algorithm>
#include <utility>

namespace warpline {

namespace {

Marker markerForView(const ViewState& state)
{
    const Definitions& definitions = state.definitions();
    const Selection& selection = state.selection();
    const TimeRange shown = state.range();
    const std::optional<TimeRange> selected = selection.range();
    if (!selected || selected->from >= shown.to || selected->to < shown.from) {
        const Nanoseconds time = state.pointerTime().value_or(shown.from + shown.length() / 2);
        const Nanoseconds inside = std::clamp(time, shown.from, shown.to - Nanoseconds{1});
        return {.range = {inside, inside},
                .text = "Marker " + std::to_string(state.annotations().markers.size() + 1),
                .own = true};
    }
    const std::optional<Call>& call = selection.call;
    return {.range = *selected,
            .text = call ? functionLabel(definitions[call->function]).toStdString() : "Message",
            .scope = definitions.fullName(call ? call->id.lane.location : selection.message->id.sender),
            .own = true};
}

} // namespace

MarkerPanel::MarkerPanel(ViewState& state)
    : Panel(state)
    , m_model(state)
    , m_sought(new QLineEdit)
    , m_view(new ListView(state, m_model))
{
    m_sought->setPlaceholderText("Find in the notes");
    m_sought->setAccessibleName("Find in the notes");
    m_sought->setClearButtonEnabled(true);
    m_sought->setFrame(false);
    m_sought->setTextMargins(scene().line() / 3, scene().line() / 5, 0, 0);
    setFocusProxy(m_view);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_sought);
    layout->addWidget(m_view);

    const auto addKey = [this](Qt::Key key, void (MarkerPanel::*run)(int)) {
        new QShortcut(
            key, m_view, this, [this, run] { (this->*run)(m_view->markedRow()); }, Qt::WidgetShortcut);
    };
    addKey(Qt::Key_Delete, &MarkerPanel::remove);
    addKey(Qt::Key_F2, &MarkerPanel::editNote);
    connect(m_sought, &QLineEdit::textChanged, &m_model, &MarkerModel::seek);
    connect(m_sought, &QLineEdit::returnPressed, this, [this] { step(true); });
    connect(&m_model, &QAbstractItemModel::modelReset, this, &MarkerPanel::describeRows);
    connect(&m_model, &QAbstractItemModel::dataChanged, this, &MarkerPanel::describeRows);
    connect(m_view, &ListView::rowChosen, this, &MarkerPanel::reveal);
    connect(m_view, &ListView::rowOpened, this, &MarkerPanel::zoomToRow);
    connect(m_view->itemDelegate(), &QAbstractItemDelegate::closeEditor, this, [this] {
        if (QWidget* before = std::exchange(m_focusBefore, nullptr); before && m_view->hasFocus()) {
            before->activateWindow();
            before->setFocus();
        }
    });
    describeRows();
}

MarkerPanel::~MarkerPanel()
{
    // It refers to the model, which as a member would go before it.
    delete m_view;
}

QSize MarkerPanel::sizeHint() const
{
    return {25 * scene().line(), 9 * scene().line()};
}

void MarkerPanel::describeRows()
{
    const std::size_t total = m_model.total();
    const std::size_t listed = m_model.rows().size();
    const QString part = listed < total ? displayText(formatCount(listed)) + " of " : QString();
    setNote(total > 0 ? part + countText(total, "marker") : QString());
    m_sought->setVisible(total > 0);
    m_view->setEmptyReason(total > 0 ? "No marker has that text"
                                     : "No markers yet. Press M to set one on the selection, or at the pointer.");
}

void MarkerPanel::addMarker()
{
    QWidget* before = QApplication::focusWidget();
    Annotations annotations = state().annotations();
    const std::optional place = annotations.markers.size();
    annotations.markers.push_back(markerForView(state()));
    m_sought->clear();
    state().attempt([&] { state().setAnnotations(annotations); });
    emit state().panelRequested("markers");
    const auto added = std::ranges::find(m_model.rows(), place, &MarkerModel::Row::own);
    if (added == m_model.rows().end())
        return;
    activateWindow();
    editNote(static_cast<int>(added - m_model.rows().begin()));
    m_focusBefore = before;
}

void MarkerPanel::editNote(int row)
{
    if (row < 0 || !m_model.rows()[row].own)
        return;
    m_view->markRow(row);
    m_view->edit(m_model.index(row, 0));
}

void MarkerPanel::remove(int row)
{
    m_model.remove(row);
    m_view->markRow(m_view->markedRow() < 0 ? std::min(row, m_model.rowCount() - 1) : row);
}

void MarkerPanel::step(bool forwards)
{
    const std::vector<MarkerModel::Row>& rows = m_model.rows();
    const TimeRange shown = state().range();
    const int count = m_model.rowCount();
    int row = m_view->markedRow();
    if (row >= 0 && shown.contains(std::min(rows[row].marker.range.from, state().definitions().duration))) {
        row += forwards ? 1 : -1;
    } else {
        const auto start = [](const MarkerModel::Row& entry) { return entry.marker.range.from; };
        const auto edge = std::ranges::lower_bound(rows, forwards ? shown.from : shown.to, {}, start);
        row = static_cast<int>(edge - rows.begin()) - (forwards ? 0 : 1);
    }
    if (count > 0) {
        row = (row + count) % count;
        m_view->markRow(row);
        reveal(row);
    }
    // Where nothing has moved, only the list can show what happened.
    if (state().range() == shown && !m_sought->hasFocus())
        emit state().panelRequested("markers");
}

void MarkerPanel::reveal(int row)
{
    const TimeRange shown = state().range();
    const TimeRange target = m_model.rows()[row].marker.range;
    const Nanoseconds lead = std::max((shown.length() - target.length()) / 2, shown.length() / 10);
    state().zoomTo(shiftRange(shown, target.from - lead - shown.from));
}

void MarkerPanel::zoomToRow(int row)
{
    const TimeRange target = m_model.rows()[row].marker.range;
    const Nanoseconds margin = target.length().count() > 0 ? target.length() / 10 : state().range().length() / 20;
    state().zoomTo({target.from - margin, target.to + margin});
}

void MarkerPanel::addActionsAt(QMenu& menu, QPoint position)
{
    const QModelIndex index = m_view->indexAt(m_view->viewport()->mapFrom(this, position));
    if (index.isValid()) {
        const auto add = [&](const QString& text, void (MarkerPanel::*run)(int)) {
            return menu.addAction(text, this, [this, run, row = QPersistentModelIndex(index)] {
                if (row.isValid())
                    (this->*run)(row.row());
            });
        };
        const Marker& marker = m_model.rows()[index.row()].marker;
        add("Zoom to Marker\tReturn", &MarkerPanel::zoomToRow);
        add("Edit Note\tF2", &MarkerPanel::editNote)->setEnabled(marker.own);
        add("Delete Marker\tDel", &MarkerPanel::remove)->setEnabled(marker.own);
    }
    QAction* clear = menu.addAction("Delete All My Markers", this, [this] {
        Annotations annotations = state().annotations();
        annotations.markers.clear();
        state().attempt([&] { state().setAnnotations(annotations); });
    });
    clear->setEnabled(!state().annotations().markers.empty());
}

} // namespace warpline
