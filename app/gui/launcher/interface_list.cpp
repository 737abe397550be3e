#include "app/gui/launcher/interface_list.h"

#include "app/gui/appearance.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QLabel>

namespace warpline {

InterfaceList::InterfaceList(RunRequest& request)
    : m_request(request)
    , m_grid(new QGridLayout)
    , m_status(plainLabel("Looking at what this machine can record…", "muted"))
{
    m_status->setObjectName("interfaces-off");
    m_status->setWordWrap(true);
    m_grid->setHorizontalSpacing(fontMetrics().height());
    m_grid->setVerticalSpacing(fontMetrics().height() / 2);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(fontMetrics().height() / 2);
    layout->addLayout(m_grid);
    layout->addWidget(m_status);
    layout->addStretch();
}

void InterfaceList::setOffers(const QList<InterfaceOffer>& offers, const QString& complaint)
{
    m_status->setText("Cannot tell what this machine can record. " + complaint);
    for (const InterfaceOffer& offer : offers) {
        if (offer.option.isEmpty())
            addChoice(offer);
    }
    showRequest();
}

void InterfaceList::showRequest()
{
    if (m_choices.empty())
        return;
    QMap<QString, QStringList> titlesByObstacle;
    for (const auto& [offer, box] : m_choices) {
        const QString obstacle = offer.obstacle(m_request);
        box->setEnabled(obstacle.isEmpty());
        box->setChecked(obstacle.isEmpty() && !m_request.without.contains(offer.name));
        if (!obstacle.isEmpty())
            titlesByObstacle[obstacle] << offer.title;
    }
    QStringList lines;
    for (const auto& [obstacle, titles] : titlesByObstacle.asKeyValueRange())
        lines << titles.join(", ") + ": " + obstacle;
    m_status->setText(lines.join('\n'));
}

void InterfaceList::addChoice(const InterfaceOffer& offer)
{
    auto* box = new QCheckBox(offer.title);
    box->setObjectName(offer.name);
    box->setToolTip(offer.toolTip());
    connect(box, &QCheckBox::clicked, this, [this, name = offer.name](bool on) {
        m_request.setRecorded(name, on);
        emit changed();
    });
    constexpr int columns = 3;
    const int place = static_cast<int>(m_choices.size());
    m_grid->addWidget(box, place / columns, place % columns);

    // Widgets that are made late would come last in the tab order.
    QWidget* before = m_choices.empty() ? previousInFocusChain() : m_choices.back().second;
    while (before != this && before->focusPolicy() == Qt::NoFocus)
        before = before->previousInFocusChain();
    setTabOrder(before, box);
    m_choices.emplace_back(offer, box);
}

} // namespace warpline
