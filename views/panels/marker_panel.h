// Lists the markers, and sets, edits, deletes and visits them.
#pragma once

#include "views/core/panel.h"
#include "views/panels/marker_model.h"

#include <QPointer>

class QLineEdit;

namespace warpline {

class MarkerPanel : public Panel {
    Q_OBJECT

public:
    explicit MarkerPanel(ViewState& state);
    ~MarkerPanel() override;

    QSize sizeHint() const override;

    /// On the selection if that is in sight, else at the pointer, else in the middle of the range. Its note is then
    /// open for typing.
    void addMarker();

    /// Goes to the next listed marker or the one before, and round at the ends.
    void step(bool forwards);

protected:
    void addActionsAt(QMenu& menu, QPoint position) override;

private:
    void describeRows();
    void editNote(int row);
    void remove(int row);
    void reveal(int row);
    void zoomToRow(int row);

    MarkerModel m_model;
    QLineEdit* m_sought;
    ListView* m_view;
    QPointer<QWidget> m_focusBefore; ///< Gets the keys back once a new marker has its note.
};

} // namespace warpline
