// The panels of one open trace. Charts with a time axis dock in an inner area, under the timeline and as wide as it.
#pragma once

#include "app/gui/dock_area.h"
#include "model/view/saved_view.h"

#include <QPointer>

#include <list>

class QBoxLayout;

namespace warpline {

class Exporter;
class PanelDock;
struct SidePanel;

class Workspace : public DockArea {
    Q_OBJECT

public:
    struct Entry {
        std::string name; ///< Also the panel's object name.
        int number = 1;
        QString title;
        Placement placement = Placement::Right;
        const Chart* chart = nullptr; ///< Null for a side panel.
        Panel* panel = nullptr;
        QWidget* card = nullptr; ///< The panel with all that surrounds it.
        PanelDock* dock = nullptr; ///< The card, unless it is fixed in the centre.
        QAction* toggle = nullptr; ///< Only for the panels that there is one of, and that are hidden when closed.
        bool opensAtFirst = false;
        QList<QAction*> options;
        QList<QAction*> exports;

        bool isOpen() const { return !card->isHidden(); }
        bool isPermanent() const { return toggle || !dock; }
    };

    /// It has no docks on show until arrange().
    Workspace(Scene scene, Exporter& exporter);
    ~Workspace() override;

    ViewState& state() { return m_state; }
    const std::list<Entry>& entries() const { return m_entries; }

    /// One more panel of that chart. Null if there are too many.
    Panel* addChart(const Chart& chart, const ChartOptions& options = {});

    /// Brings the first panel of that name to the front, and opens it if it must.
    void showPanel(const QString& name);

    SavedLayout savedLayout() const;

    /// Replaces all panels; an empty layout gives the usual ones. Returns the names that it does not know.
    std::vector<std::string> arrange(const SavedLayout& layout);

signals:
    /// A panel has come, gone or moved, or its options have changed.
    void layoutChanged();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    Entry& createChart(const Chart& chart, int number, const ChartOptions& options);
    void createSide(const SidePanel& side);
    Entry& adopt(Entry entry);
    void addFrameActions(Entry& entry);
    void bringUp(Entry& entry);
    void remove(const Entry& entry);
    Entry* entryOf(std::string_view name, int number);
    int freeNumber(const Chart& chart);
    DockArea* areaOf(Placement placement);
    void noteFocus(const QWidget* widget);
    void assignShortcuts();

    SavedLayout usualLayout() const;
    void restoreDocks(const std::string& docks);
    void fitDocks();

    ViewState m_state;
    Exporter& m_exporter;
    std::list<Entry> m_entries;
    QBoxLayout* m_column;
    DockArea* m_timeArea;
    QSize m_dockRoom; ///< The largest that the workspace has been since the docks were given their sizes.
    QPointer<Panel> m_current; ///< The last to have had the focus.
};

} // namespace warpline
