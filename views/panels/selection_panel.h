// All that is known about the selection, with links to what it leads to.
#pragma once

#include "model/analysis/waits.h"
#include "views/core/panel.h"
#include "views/panels/following.h"

class QScrollArea;

namespace warpline {

class SelectionPanel : public Panel {
public:
    explicit SelectionPanel(ViewState& state);

    QSize sizeHint() const override;

protected:
    void addActionsAt(QMenu& menu, QPoint position) override;

private:
    void followSelection();
    void requestWaits();
    void refresh();
    void present(const Description& description, const DescriptionLine* source);
    QWidget* createPage(const Description& description, const DescriptionLine* source);
    void follow(const LinkTarget& target);

    QScrollArea* m_scrollArea;
    std::optional<CallId> m_followed;
    Following m_following;
    std::vector<DescriptionLine> m_waitLines;
    Job m_messageJob{this};
    Job m_followingJob{this, {}, JobPriority::Low};
    Job m_waitsJob{this, {}, JobPriority::Low};
};

} // namespace warpline
