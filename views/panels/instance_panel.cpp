#include "views/panels/instance_panel.h"

#include "model/report/units.h"
#include "views/core/text.h"

#include <QLabel>
#include <QMenu>
#include <QVBoxLayout>

namespace warpline {

InstancePanel::InstancePanel(ViewState& state)
    : QueryPanel(state)
    , m_model(state)
    , m_title(new QLabel)
    , m_view(new ListView(state, m_model))
{
    const int line = scene().line();
    m_title->setTextFormat(Qt::PlainText);
    m_title->setProperty("role", "muted");
    m_title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_title->setContentsMargins(line / 2, line / 4, line / 2, 0);
    m_title->hide();
    m_view->setSortingEnabled(true);
    m_view->setEmptyReason("Ask a chart for the calls or messages behind one of its figures: "
                           "right-click a row, a bar or a cell.");
    setFocusProxy(m_view);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_title);
    layout->addWidget(m_view);

    // A finder brings its own range and filter.
    for (const auto signal : {&ViewState::rangeChanged, &ViewState::filterChanged, &ViewState::sceneChanged})
        disconnect(&state, signal, this, nullptr);
    connect(&state, &ViewState::instancesRequested, this, &InstancePanel::request);
    connect(&state, &ViewState::selectionChanged, this, &InstancePanel::markSelection);
    connect(&state, &ViewState::failed, this, [this] {
        if (m_find && isVisible() && !isBusy())
            m_view->setEmptyReason("The list could not be made");
    });
    connect(&m_model, &QAbstractItemModel::modelReset, this, &InstancePanel::markSelection);
    connect(m_view, &ListView::rowOpened, this, &InstancePanel::zoomToRow);
    connect(m_view, &ListView::rowChosen, this, [this, &state](int row) {
        selectRow(row);
        state.revealSelection();
    });
}

InstancePanel::~InstancePanel()
{
    // It refers to the model, which as a member would go before it.
    delete m_view;
}

QSize InstancePanel::sizeHint() const
{
    return {33 * scene().line(), 10 * scene().line()};
}

void InstancePanel::request(const QString& title, const InstanceFinder& find)
{
    m_find = find;
    ++m_requests;
    m_title->setText(title);
    m_title->setToolTip(plainToolTip({title}));
    m_title->show();
    m_model.setTable({});
    m_view->setEmptyReason("Searching…");
    setNote({});
    invalidate();
}

void InstancePanel::refresh()
{
    if (!m_find)
        return;
    startQuery([trace = state().trace(), find = m_find](
                   const std::stop_token& stop) { return readInstanceTable(trace, find(trace, stop), stop); },
               [this, number = m_requests](InstanceTable table) {
                   // A job may still deliver while its successor waits.
                   if (number == m_requests)
                       list(std::move(table));
               });
}

void InstancePanel::list(InstanceTable table)
{
    m_find = nullptr;
    const QString total = countText(table.total, table.messagesOnly ? "message" : "call");
    if (table.rows.size() < table.total)
        setNote("first " + displayText(formatCount(table.rows.size())) + " of " + total);
    else
        setNote(table.rows.empty() ? QString() : total);
    m_model.setTable(std::move(table));
    m_view->setEmptyReason("There are none in that range and filter");
    m_view->sortByColumn(m_model.timeColumn(), Qt::AscendingOrder);
}

void InstancePanel::selectRow(int row)
{
    std::visit([this](const auto& what) { state().select(what.id); }, m_model.at(row));
}

void InstancePanel::zoomToRow(int row)
{
    selectRow(row);
    state().zoomToSelection();
}

void InstancePanel::markSelection()
{
    m_view->markRow(m_model.rowOf(state().selection()));
}

void InstancePanel::addActionsAt(QMenu& menu, QPoint position)
{
    const QModelIndex index = m_view->indexAt(m_view->viewport()->mapFrom(this, position));
    if (!index.isValid())
        return;
    menu.addAction("Zoom to It", this, [this, row = QPersistentModelIndex(index)] {
        if (row.isValid())
            zoomToRow(row.row());
    });
    if (const auto* call = std::get_if<Call>(&m_model.at(index.row())))
        addCopyNameAction(menu, call->function);
}

} // namespace warpline
