// An error or a notice that stays in sight, and can be copied, until it is dismissed. It blocks nothing.
#pragma once

#include <QFrame>

#include <functional>

class QLabel;
class QToolButton;

namespace warpline {

class Banner : public QFrame {
public:
    /// `name` is that of its label.
    explicit Banner(const char* name);

    /// Its button copies the message, unless there is another `offer`.
    void showError(const QString& message, const QString& offer = {}, std::function<void()> accept = {});

    /// With a button, if `offer` names one.
    void showNotice(const QString& message, const QString& offer = {}, std::function<void()> accept = {});

    bool isOffering(const QString& offer) const;

private:
    void showAs(const char* frameRole, const char* textRole, const QString& message);

    QLabel* m_text;
    QToolButton* m_button;
    std::function<void()> m_accept;
};

} // namespace warpline
