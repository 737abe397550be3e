#include "app/gui/launcher/run_form.h"

#include "app/gui/appearance.h"
#include "app/gui/launcher/interface_list.h"
#include "app/gui/launcher/measurement_list.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

namespace warpline {

namespace {

/// A nested layout inherits no spacing from a grid whose two spacings differ.
QFormLayout* spacedForm(const QWidget& owner)
{
    auto* form = new QFormLayout;
    form->setHorizontalSpacing(owner.fontMetrics().height());
    form->setVerticalSpacing(owner.fontMetrics().height() / 2);
    return form;
}

} // namespace

template <class Widget, class Field, class Signal, class Setter>
Widget* RunForm::bind(Widget* widget, const char* name, Field RunRequest::*field, Signal edited, Setter set)
{
    widget->setObjectName(name);
    connect(widget, edited, this, [this, field](const Field& value) {
        m_request.*field = value;
        emit changed();
    });
    m_setters.emplace_back([widget, field, set](const RunRequest& from) { (widget->*set)(from.*field); });
    return widget;
}

RunForm::RunForm()
    : m_interfaces(new InterfaceList(m_request))
    , m_measurements(new MeasurementList(m_request))
{
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(2 * fontMetrics().height());
    grid->addLayout(programFields(), 0, 0, 1, 3);
    grid->setRowMinimumHeight(1, fontMetrics().height() / 2);

    connect(m_interfaces, &InterfaceList::changed, this, &RunForm::changed);
    connect(m_measurements, &MeasurementList::changed, this, &RunForm::changed);
    connect(this, &RunForm::changed, m_interfaces, &InterfaceList::showRequest);
    connect(this, &RunForm::changed, m_measurements, &MeasurementList::showRequest);
    grid->addWidget(plainLabel("What to record", "heading"), 2, 0);
    grid->addWidget(m_interfaces, 3, 0);
    grid->addWidget(plainLabel("What to measure besides", "heading"), 2, 1);
    grid->addWidget(m_measurements, 3, 1);
    grid->addWidget(plainLabel("Limits", "heading"), 2, 2);
    grid->addLayout(limitFields(), 3, 2);
    grid->setColumnStretch(1, 1);
    grid->setRowStretch(3, 1);
    setFocusProxy(findChild<QLineEdit*>("program"));
    setRequest({});
}

void RunForm::setRequest(const RunRequest& request)
{
    // The widgets write to m_request as they change, and `request` may be that.
    m_request = request;
    const RunRequest wanted = m_request;
    for (const auto& set : m_setters)
        set(wanted);
    emit changed();
}

void RunForm::setOffers(const QList<InterfaceOffer>& offers, const QString& complaint)
{
    m_interfaces->setOffers(offers, complaint);
    m_measurements->setOffers(offers);
}

QLayout* RunForm::programFields()
{
    QLineEdit* program = textField("program", &RunRequest::program, "A path, or a name on the PATH");
    QLineEdit* folder = textField("folder", &RunRequest::folder, QDir::currentPath());
    QLineEdit* output = textField("output", &RunRequest::output, {});
    connect(this, &RunForm::changed, output, [this, output] { output->setPlaceholderText(m_request.outputFolder()); });

    QFormLayout* form = spacedForm(*this);
    form->addRow("&Program", pathField(program, "Choose the Program", QFileDialog::ExistingFile));
    form->addRow("&Arguments", textField("arguments", &RunRequest::arguments, "Quoted as in a shell"));
    form->addRow("&Working folder", pathField(folder, "Choose the Working Folder", QFileDialog::Directory));
    form->addRow("&Environment", textField("environment", &RunRequest::environment, "NAME=value OTHER='two words'"));
    form->addRow("Launcher", launcherFields());
    form->addRow("Save &to", pathField(output, "Choose the Trace's Folder", QFileDialog::Directory));
    return form;
}

QLayout* RunForm::launcherFields()
{
    auto* launcher = new QComboBox;
    launcher->setObjectName("launcher");
    launcher->setAccessibleName("Launcher");
    launcher->addItem("None", QString());
    for (const QString& name : installedLaunchers())
        launcher->addItem(name, name);
    connect(launcher, &QComboBox::currentIndexChanged, this, [this, launcher] {
        m_request.launcher = launcher->currentData().toString();
        emit changed();
    });
    m_setters.emplace_back([launcher](const RunRequest& from) {
        // An earlier run may have had a launcher that is gone. To drop it quietly would run something else.
        if (!from.launcher.isEmpty() && launcher->findData(from.launcher) < 0)
            launcher->addItem(from.launcher + " (not found)", from.launcher);
        launcher->setCurrentIndex(std::max(0, launcher->findData(from.launcher)));
    });

    auto* ranks = new QSpinBox;
    ranks->setRange(1, 999'999);
    bind(ranks, "ranks", &RunRequest::ranks, &QSpinBox::valueChanged, &QSpinBox::setValue);
    auto* label = new QLabel("Ra&nks");
    label->setBuddy(ranks);
    QLineEdit* extra = textField("launcher-arguments", &RunRequest::launcherArguments, "More launcher arguments");

    auto* row = new QHBoxLayout;
    row->setSpacing(fontMetrics().height() / 2);
    row->addWidget(launcher);
    row->addSpacing(fontMetrics().height() / 2);
    for (QWidget* widget : std::initializer_list<QWidget*>{label, ranks, extra}) {
        row->addWidget(widget, widget == extra ? 1 : 0);
        connect(this, &RunForm::changed, widget, [this, widget] { widget->setEnabled(!m_request.launcher.isEmpty()); });
    }
    return row;
}

QLayout* RunForm::limitFields()
{
    auto* size = new QSpinBox;
    size->setRange(0, 9'999'999);
    size->setSingleStep(100);
    size->setSuffix(" MB");
    size->setSpecialValueText("No limit");
    bind(size, "max-size", &RunRequest::maxMegabytes, &QSpinBox::valueChanged, &QSpinBox::setValue);
    QLineEdit* filter = textField("filter", &RunRequest::filter, "None");

    QFormLayout* form = spacedForm(*this);
    form->addRow("Dela&y", secondsField("delay", &RunRequest::delaySeconds, "None"));
    form->addRow("&Duration", secondsField("duration", &RunRequest::durationSeconds, "Whole run"));
    form->addRow("Si&ze", size);
    form->addRow("&Filter file", pathField(filter, "Choose the Filter File", QFileDialog::ExistingFile));
    form->addRow(switchField("throttle", &RunRequest::throttle, "Drop tiny, frequent functions"));
    form->addRow(switchField("profiler-range", &RunRequest::profilerRange, "Only from cudaProfilerStart to Stop"));
    return form;
}

QLineEdit* RunForm::textField(const char* name, QString RunRequest::*field, const QString& hint)
{
    auto* edit = new QLineEdit;
    edit->setPlaceholderText(hint);
    return bind(edit, name, field, &QLineEdit::textChanged, &QLineEdit::setText);
}

QWidget* RunForm::pathField(QLineEdit* edit, const QString& title, QFileDialog::FileMode mode)
{
    auto* browse = new QPushButton("Browse…");
    browse->setAutoDefault(false);
    browse->setAccessibleName(title);
    connect(browse, &QPushButton::clicked, this, [this, edit, title, mode] {
        auto* dialog = new QFileDialog(this, title, m_request.workingFolder());
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setFileMode(mode);
        connect(dialog, &QFileDialog::fileSelected, edit, &QLineEdit::setText);
        dialog->open();
    });
    auto* field = new QWidget;
    field->setFocusProxy(edit);
    auto* row = new QHBoxLayout(field);
    row->setContentsMargins({});
    row->addWidget(edit, 1);
    row->addWidget(browse);
    return field;
}

QWidget* RunForm::secondsField(const char* name, double RunRequest::*field, const QString& zero)
{
    auto* box = new QDoubleSpinBox;
    box->setRange(0, 999'999);
    box->setSuffix(" s");
    box->setSpecialValueText(zero);
    return bind(box, name, field, &QDoubleSpinBox::valueChanged, &QDoubleSpinBox::setValue);
}

QWidget* RunForm::switchField(const char* name, bool RunRequest::*field, const QString& text)
{
    return bind(new QCheckBox(text), name, field, &QCheckBox::toggled, &QCheckBox::setChecked);
}

} // namespace warpline
