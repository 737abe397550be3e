// What all panels share: the view state, options, a note for the title bar, and a menu made of the panel's actions.
#pragma once

#include "views/core/chart_options.h"
#include "views/core/figure.h"
#include "views/core/view_state.h"

#include <QWidget>

class QMenu;

namespace warpline {

class Panel : public QWidget {
    Q_OBJECT

public:
    explicit Panel(ViewState& state);

    QString note() const { return m_note; }

    /// All that must be kept to bring this panel back as it is.
    const ChartOptions& options() const { return m_options; }
    void setOptions(const ChartOptions& options);

    /// An empty value stands for the default.
    void setOption(const std::string& key, const std::string& value);

signals:
    void optionsChanged();
    void noteChanged(const QString& note);

protected:
    ViewState& state() const { return m_state; }
    const Scene& scene() const { return m_state.scene(); }
    void setNote(const QString& note);
    void showToolTipAt(QPoint position, const QString& text);

    /// Adds what applies to the thing at `position`. The panel's own actions follow.
    virtual void addActionsAt(QMenu& menu, QPoint position);
    /// Puts what `add` adds at the top, for a menu that may have opened or closed by the time that is known.
    static void addActionsOnTop(QMenu* menu, const std::function<void()>& add);
    void addCopyNameAction(QMenu& menu, FunctionId function);
    void copyFullName(FunctionId function) const;

    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    ViewState& m_state;
    QString m_note;
    ChartOptions m_options;
};

/// Says in the middle of `area` why a chart is empty.
void paintEmptyReason(QPainter& painter, const Scene& scene, const QRect& area, const QString& reason);

} // namespace warpline
