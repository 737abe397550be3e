#include "app/gui/launcher/measurement_list.h"

#include "app/gui/appearance.h"
#include "app/gui/launcher/counter_completer.h"
#include "app/gui/launcher/recorder_query.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QSpinBox>

namespace warpline {

MeasurementList::MeasurementList(RunRequest& request)
    : m_request(request)
    , m_grid(new QGridLayout(this))
    , m_rate(new QSpinBox)
    , m_note(plainLabel(
          "Kernel counters replay kernels, which slows the run. A run has these or GPU counters, not both.", "muted"))
{
    m_grid->setContentsMargins({});
    m_grid->setHorizontalSpacing(fontMetrics().height());
    m_grid->setVerticalSpacing(fontMetrics().height() / 2);
    m_grid->setColumnStretch(1, 1);

    m_rate->setRange(1, 10'000);
    m_rate->setSingleStep(100);
    m_rate->setSuffix(" Hz");
    connect(m_rate, &QSpinBox::valueChanged, this, [this](int rate) {
        m_request.sampleRate = rate;
        emit changed();
    });
    addSwitch("sampling", &RunRequest::sample, m_rate);
    addCounters("papi", &RunRequest::counters, {}, "Counters; type to search");
    addCounters("gpu-counters", &RunRequest::gpuCounters, "default", "Over time: default, or names");
    addCounters("kernel-counters", &RunRequest::kernelCounters, "default", "Per kernel: default, or names");
    addSwitch("gpu-power", &RunRequest::gpuPower, plainLabel("With clocks and memory", "muted"));
    addSwitch("values", &RunRequest::values, plainLabel("Of warpline_check, to compare runs", "muted"));

    m_note->setWordWrap(true);
    m_grid->addWidget(m_note, m_grid->rowCount(), 0, 1, 2);
    m_grid->setRowStretch(m_grid->rowCount(), 1);
    showRequest();
}

void MeasurementList::setOffers(const QList<InterfaceOffer>& offers)
{
    for (Row& row : m_rows) {
        const auto found = std::ranges::find(offers, row.offer.name, &InterfaceOffer::name);
        if (found == offers.end())
            continue;
        row.offer = *found;
        row.box->setText(found->title);
        row.box->setToolTip(found->toolTip());
        row.editor->setToolTip(found->toolTip());
        row.editor->setAccessibleName(found->description);
    }
    showRequest();
}

void MeasurementList::showRequest()
{
    // Setting the same value would rewrite what is being typed.
    if (m_rate->value() != m_request.sampleRate)
        m_rate->setValue(m_request.sampleRate);
    m_note->hide();
    for (const Row& row : m_rows)
        showRow(row);
    m_rate->setEnabled(m_request.sample);
}

MeasurementList::Row& MeasurementList::addRow(const char* name, QWidget* editor)
{
    const int line = static_cast<int>(m_rows.size());
    Row& row = m_rows.emplace_back(Row{{.name = name}, new QCheckBox, editor, plainLabel({}, "muted")});
    row.box->setObjectName(name);
    row.editor->setObjectName(row.offer.name + "-value");
    row.obstacle->setObjectName(row.offer.name + "-off");
    row.obstacle->setWordWrap(true);
    m_grid->addWidget(row.box, line, 0);
    m_grid->addWidget(row.editor, line, 1);
    m_grid->addWidget(row.obstacle, line, 1);
    m_grid->setRowMinimumHeight(line, m_rate->sizeHint().height());
    return row;
}

void MeasurementList::addSwitch(const char* name, bool RunRequest::*field, QWidget* editor)
{
    connect(addRow(name, editor).box, &QCheckBox::clicked, this, [this, name, field](bool on) {
        m_request.*field = on;
        finishEdit(name);
    });
}

void MeasurementList::addCounters(const char* name, QString RunRequest::*field, const QString& usual,
                                  const QString& hint)
{
    auto* edit = new QLineEdit;
    edit->setPlaceholderText(hint);
    Row& row = addRow(name, edit);
    row.counters = field;
    row.completer = new CounterCompleter(edit);

    // Not textEdited, which a completion does not emit.
    connect(edit, &QLineEdit::textChanged, this, [this, name, field](const QString& text) {
        if (std::exchange(m_request.*field, text) != text)
            finishEdit(name);
    });
    connect(edit, &QLineEdit::textEdited, this, &MeasurementList::fetchCounters);
    connect(row.box, &QCheckBox::clicked, this, [this, name, field, usual, edit](bool on) {
        m_request.*field = on ? usual : QString();
        finishEdit(name);
        // With no usual value, the box is ticked by naming a counter.
        if (on && usual.isEmpty()) {
            edit->setFocus();
            edit->setModified(true);
            edit->completer()->setCompletionPrefix({});
            edit->completer()->complete();
            fetchCounters();
        }
    });
}

void MeasurementList::showRow(const Row& row)
{
    const bool listed = !row.offer.title.isEmpty();
    const bool asked = m_request.measurements().contains(row.offer.name);
    const QString obstacle = row.offer.obstacle(m_request);
    // An earlier run may ask for what is not available now. That stays, and can be unticked: to drop it quietly would
    // run something else.
    row.box->setEnabled(obstacle.isEmpty() || asked);
    row.box->setChecked(asked);
    row.box->setVisible(listed);
    row.editor->setVisible(listed && obstacle.isEmpty());
    row.obstacle->setText("Not available: " + obstacle);
    row.obstacle->setVisible(listed && !obstacle.isEmpty());
    if (auto* edit = qobject_cast<QLineEdit*>(row.editor); edit && edit->text() != m_request.*row.counters)
        edit->setText(m_request.*row.counters);
    if (row.counters == &RunRequest::kernelCounters && listed)
        m_note->show();
}

void MeasurementList::finishEdit(const QString& name)
{
    if (m_request.measurements().contains(name)) {
        m_request.setRecorded(name, true);
        if (name == "gpu-counters")
            m_request.kernelCounters.clear();
        if (name == "kernel-counters")
            m_request.gpuCounters.clear();
    }
    emit changed();
}

void MeasurementList::fetchCounters()
{
    // Only on demand, since the recorder loads PAPI and the GPU's libraries to answer.
    if (std::exchange(m_countersFetched, true))
        return;
    connect(new RecorderQuery("--list-counters", this), &RecorderQuery::answered, this, [this](const QJsonArray& rows) {
        for (const Row& row : m_rows) {
            if (row.completer)
                row.completer->setCounters(rows, row.offer.option);
        }
    });
}

} // namespace warpline
