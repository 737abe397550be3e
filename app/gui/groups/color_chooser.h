// A button that shows a colour and asks for another, and one that takes the user's choice back.
#pragma once

#include "model/trace/definitions.h"

#include <QColor>
#include <QWidget>

#include <functional>

class QPushButton;

namespace warpline {

/// A button that Return in a field beside it does not press.
QPushButton* sideButton(const QString& text, const QString& name);

class ColorChooser : public QWidget {
public:
    /// `chosen` gets no colour for the default.
    ColorChooser(const QString& name, const std::function<void(std::optional<Color>)>& chosen);

    void setColor(const QColor& color, bool isOwn);

private:
    QColor m_color;
    QPushButton* m_choose;
    QPushButton* m_reset;
};

} // namespace warpline
