// What surrounds a panel: a border, and a title bar with the panel's note and menu.
#pragma once

#include "views/core/panel.h"

#include <QDockWidget>

namespace warpline {

class PanelDock : public QDockWidget {
    Q_OBJECT

public:
    PanelDock(const QString& title, Panel* panel, QWidget* parent);

    /// False while it is closed, or another tab covers it.
    bool isInFront() const;

    void floatOrDock();

signals:
    void closed();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    Panel* m_panel;
};

/// For a panel that stays where it is. An empty title leaves out the title bar.
QWidget* createPanelCard(const QString& title, Panel* panel);

} // namespace warpline
