#include "app/gui/launcher/interface_offer.h"

#include "views/core/text.h"

#include <QJsonArray>
#include <QJsonObject>

namespace warpline {

QString InterfaceOffer::obstacle(const RunRequest& request) const
{
    if (!available)
        return detail.isEmpty() ? "not on this machine" : detail;
    return request.without.contains(baseInterface(name)) ? "needs " + baseTitle : QString();
}

QString InterfaceOffer::toolTip() const
{
    return plainToolTip(detail.isEmpty() ? QStringList{description} : QStringList{description, detail});
}

QList<InterfaceOffer> readInterfaceOffers(const QJsonArray& rows)
{
    QList<InterfaceOffer> offers;
    QHash<QString, QString> titles;
    for (const auto& value : rows) {
        const QJsonObject row = value.toObject();
        const QString name = row["interface"].toString();
        titles[name] = row["title"].toString(name);
        offers << InterfaceOffer{.name = name,
                                 .title = titles[name],
                                 .description = row["description"].toString(),
                                 .detail = row["detail"].toString(),
                                 .option = row["option"].toString(),
                                 .available = row["available"].toBool()};
    }
    for (InterfaceOffer& offer : offers)
        offer.baseTitle = titles.value(baseInterface(offer.name));
    return offers;
}

} // namespace warpline
