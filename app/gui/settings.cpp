#include "app/gui/settings.h"

namespace warpline {

Settings::Settings()
    : m_store(QSettings::IniFormat, QSettings::UserScope, "warpline", "window")
{
    m_store.beginGroup("v1");
}

void Settings::addRecentTrace(const QString& path)
{
    constexpr qsizetype kept = 8;
    QStringList paths = recentTraces();
    paths.removeAll(path);
    paths.prepend(path);
    m_store.setValue("recent", paths.mid(0, kept));
}

ThemeChoice Settings::theme() const
{
    const uint value = m_store.value("theme").toUInt();
    return value <= static_cast<uint>(ThemeChoice::Dark) ? static_cast<ThemeChoice>(value) : ThemeChoice::Desktop;
}

} // namespace warpline
