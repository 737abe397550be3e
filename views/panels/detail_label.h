// Plain text that wraps anywhere it must, and is a link if it is given an action.
#pragma once

#include <QLabel>

#include <functional>

namespace warpline {

class DetailLabel : public QLabel {
public:
    /// `role` is one of the style sheet's: "heading", "value", "muted", "warning" or "link".
    DetailLabel(const QString& text, const char* role, std::function<void()> action = {});

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    std::function<void()> m_action;
};

} // namespace warpline
