// The source of the selected call, where the trace names a file and a line.
#pragma once

#include "views/core/panel.h"
#include "views/panels/source_view.h"

class QLabel;
class QPushButton;

namespace warpline {

class SourcePanel : public Panel {
    Q_OBJECT

public:
    explicit SourcePanel(ViewState& state);

    QSize sizeHint() const override;

    /// Sources are also looked for beside it.
    void setTracePath(const QString& path) { m_tracePath = path; }

protected:
    void addActionsAt(QMenu& menu, QPoint position) override;
    void showEvent(QShowEvent* event) override;

private:
    void follow();
    void read();
    void present();
    void explain(const QString& reason, bool offerToLocate);
    void locate();

    QLabel* m_remark;
    SourceView* m_view;
    QWidget* m_emptyPage;
    QLabel* m_reason;
    QPushButton* m_locate;
    QString m_tracePath;
    QString m_named; ///< The file that is on show or being read, as the trace names it.
    std::uint32_t m_line = 0;
    QString m_fallback; ///< Says so if the source is not the selected call's own.
    Job m_job{this};
};

} // namespace warpline
