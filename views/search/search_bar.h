// The slim bar above the timeline in which a search is typed and stepped through. It starts hidden.
#pragma once

#include "views/search/search_session.h"

#include <QFrame>
#include <QPointer>

class QLabel;
class QLineEdit;
class QToolButton;

namespace warpline {

class SearchBar : public QFrame {
    Q_OBJECT

public:
    explicit SearchBar(ViewState& state);

    /// Shows the bar, with its text ready to be typed over.
    void open();

    /// Hides the bar and ends the search. The text is kept for the next time.
    void dismiss();

    /// With no text to look for, it opens the bar instead.
    void step(bool forwards);

    bool isBusy() const { return m_session.isBusy(); }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void search();
    void showStatus();
    void returnFocus();

    SearchSession m_session;
    QLineEdit* m_text;
    QToolButton* m_case;
    QToolButton* m_expression;
    QLabel* m_status;
    QLabel* m_error;
    QList<QToolButton*> m_forHits;
    QPointer<QWidget> m_focusBefore;
};

} // namespace warpline
