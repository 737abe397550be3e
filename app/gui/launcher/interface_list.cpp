#include "app/gui/launcher/interface_list.h"

#include "app/gui/appearance.h"
#include "app/gui/launcher/run_request.h"
#include "views/core/text.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLabel>

namespace warpline {

namespace {

QString interfaceTitle(const QString& name)
{
    return name.size() <= 4 ? name.toUpper() : name.front().toUpper() + name.mid(1);
}

} // namespace

InterfaceList::InterfaceList()
    : m_grid(new QGridLayout(this))
    , m_status(plainLabel("Looking at what this machine can record…", "muted"))
{
    m_status->setWordWrap(true);
    m_grid->setContentsMargins({});
    m_grid->setColumnStretch(1, 1);
    m_grid->setHorizontalSpacing(fontMetrics().height());
    m_grid->setVerticalSpacing(fontMetrics().height() * 2 / 3);
    m_grid->setAlignment(Qt::AlignTop);
    m_grid->addWidget(m_status, 0, 0, 1, 2);
    connect(&m_query, &QProcess::finished, this, &InterfaceList::showAnswer);
    connect(&m_query, &QProcess::errorOccurred, this,
            [this] { m_status->setText("Cannot run " + recorderPath() + ": " + m_query.errorString()); });
    m_query.start(recorderPath(), {"record", "--list", "--format", "json"});
}

InterfaceList::~InterfaceList()
{
    m_query.disconnect(this);
    m_query.kill();
    m_query.waitForFinished(1000);
}

void InterfaceList::setWithout(const QStringList& interfaces)
{
    m_without = interfaces;
    for (QCheckBox* box : findChildren<QCheckBox*>())
        box->setChecked(!box->testAttribute(Qt::WA_ForceDisabled) && !m_without.contains(box->objectName()));
}

void InterfaceList::showAnswer()
{
    const QJsonArray rows = QJsonDocument::fromJson(m_query.readAllStandardOutput()).array();
    m_status->setText("Cannot tell what this machine can record. "
                      + displayText(m_query.readAllStandardError().trimmed().toStdString()));
    m_status->setVisible(rows.isEmpty());
    for (const auto& row : rows)
        addChoice(row.toObject());
    setWithout(m_without);
}

void InterfaceList::addChoice(const QJsonObject& row)
{
    const QString name = row["interface"].toString();
    const QString description = row["description"].toString();
    const QString detail = row["detail"].toString();
    const bool available = row["available"].toBool();

    auto* box = new QCheckBox(interfaceTitle(name));
    box->setObjectName(name);
    box->setEnabled(available);
    connect(box, &QCheckBox::clicked, this, [this, name](bool on) {
        m_without.removeAll(name);
        if (!on)
            m_without << name;
        m_without.sort();
        emit changed();
    });
    QLabel* text = plainLabel(available ? description : "Not available: " + detail, "muted");
    text->setWordWrap(true);
    for (QWidget* widget : std::initializer_list<QWidget*>{box, text})
        widget->setToolTip(
            plainToolTip(detail.isEmpty() ? QStringList{description} : QStringList{description, detail}));

    // Widgets that are made late would come last in the tab order.
    const QList<QCheckBox*> earlier = findChildren<QCheckBox*>();
    const int line = m_grid->rowCount();
    m_grid->addWidget(box, line, 0, Qt::AlignTop);
    m_grid->addWidget(text, line, 1);
    setTabOrder(earlier.isEmpty() ? previousInFocusChain() : earlier.last(), box);
}

} // namespace warpline
