// What the window remembers between runs. Each version of the format has its own group in the file, so that older
// and newer programs can share a home folder.
#pragma once

#include <QSettings>

namespace warpline {

enum class ThemeChoice : std::uint8_t { Desktop, Light, Dark };

class Settings {
public:
    Settings();

    /// Absolute paths, the latest first.
    QStringList recentTraces() const { return m_store.value("recent").toStringList(); }
    void addRecentTrace(const QString& path);
    void clearRecentTraces() { m_store.remove("recent"); }

    ThemeChoice theme() const;
    void setTheme(ThemeChoice choice) { m_store.setValue("theme", static_cast<int>(choice)); }

    bool colorBlind() const { return m_store.value("colorBlind").toBool(); }
    void setColorBlind(bool on) { m_store.setValue("colorBlind", on); }

    QByteArray geometry() const { return m_store.value("geometry").toByteArray(); }
    void setGeometry(const QByteArray& geometry) { m_store.setValue("geometry", geometry); }

    QString exportFolder() const { return m_store.value("exportFolder").toString(); }
    void setExportFolder(const QString& folder) { m_store.setValue("exportFolder", folder); }

private:
    QSettings m_store;
};

} // namespace warpline
