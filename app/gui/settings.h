// What the window remembers between runs. Each version of the format has its own group in the file, so that older
// and newer programs can share a home folder.
#pragma once

#include <QSettings>

namespace warpline {

enum class ThemeChoice : std::uint8_t { Desktop, Light, Dark };

inline constexpr int smallestFontSize = 7;
inline constexpr int largestFontSize = 18;

class Settings {
public:
    Settings();

    /// Absolute paths, the latest first.
    QStringList recentTraces() const { return m_store.value("recent").toStringList(); }
    void addRecentTrace(const QString& path) { addRecent("recent", path); }
    void clearRecentTraces() { m_store.remove("recent"); }

    QStringList recentViews() const { return m_store.value("recentViews").toStringList(); }
    void addRecentView(const QString& path) { addRecent("recentViews", path); }

    bool restoresViews() const { return m_store.value("restoresViews", true).toBool(); }
    void setRestoresViews(bool on) { m_store.setValue("restoresViews", on); }

    /// Whether a trace that has no view of its own gets the layout of lastKeptView().
    bool reusesLayout() const { return m_store.value("reusesLayout").toBool(); }
    void setReusesLayout(bool on) { m_store.setValue("reusesLayout", on); }
    QString lastKeptView() const { return m_store.value("lastKeptView").toString(); }
    void setLastKeptView(const QString& path) { m_store.setValue("lastKeptView", path); }

    /// Tells which recording the kept view of that name was last used with. Empty if that is unknown.
    QString recordingOf(const QString& view) const { return m_store.value("recordings/" + view).toString(); }
    void setRecordingOf(const QString& view, const QString& stamp) { m_store.setValue("recordings/" + view, stamp); }

    /// In points. Zero follows the desktop.
    int fontSize() const;
    void setFontSize(int points) { m_store.setValue("fontSize", points); }

    ThemeChoice theme() const;
    void setTheme(ThemeChoice choice) { m_store.setValue("theme", static_cast<int>(choice)); }

    bool colorBlind() const { return m_store.value("colorBlind").toBool(); }
    void setColorBlind(bool on) { m_store.setValue("colorBlind", on); }

    QByteArray geometry() const { return m_store.value("geometry").toByteArray(); }
    void setGeometry(const QByteArray& geometry) { m_store.setValue("geometry", geometry); }

    QString exportFolder() const { return m_store.value("exportFolder").toString(); }
    void setExportFolder(const QString& folder) { m_store.setValue("exportFolder", folder); }

private:
    void addRecent(const char* key, const QString& path);

    QSettings m_store;
};

} // namespace warpline
