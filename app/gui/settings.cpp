#include "app/gui/settings.h"

namespace warpline {

Settings::Settings()
    : m_store(QSettings::IniFormat, QSettings::UserScope, "warpline", "window")
{
    m_store.beginGroup("v1");
}

void Settings::addRecent(const char* key, const QString& path)
{
    constexpr qsizetype kept = 8;
    QStringList paths = m_store.value(key).toStringList();
    paths.removeAll(path);
    paths.prepend(path);
    m_store.setValue(key, paths.mid(0, kept));
}

int Settings::fontSize() const
{
    const int points = m_store.value("fontSize").toInt();
    return points >= smallestFontSize && points <= largestFontSize ? points : 0;
}

ThemeChoice Settings::theme() const
{
    const uint value = m_store.value("theme").toUInt();
    return value <= static_cast<uint>(ThemeChoice::Dark) ? static_cast<ThemeChoice>(value) : ThemeChoice::Desktop;
}

} // namespace warpline
