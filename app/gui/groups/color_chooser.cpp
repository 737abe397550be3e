#include "app/gui/groups/color_chooser.h"

#include <QColorDialog>
#include <QHBoxLayout>
#include <QPushButton>

namespace warpline {

QPushButton* sideButton(const QString& text, const QString& name)
{
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setAutoDefault(false);
    return button;
}

ColorChooser::ColorChooser(const QString& name, const std::function<void(std::optional<Color>)>& chosen)
    : m_choose(sideButton("Choose…", name))
    , m_reset(sideButton("Default", name + " default"))
{
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(m_choose);
    row->addWidget(m_reset);
    setFocusPolicy(Qt::StrongFocus);
    setFocusProxy(m_choose);
    connect(m_reset, &QPushButton::clicked, this, [chosen] { chosen({}); });
    connect(m_choose, &QPushButton::clicked, this, [this, chosen] {
        auto* dialog = new QColorDialog(m_color, window());
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setWindowTitle("Colour");
        connect(dialog, &QColorDialog::colorSelected, this,
                [chosen](const QColor& color) { chosen(color.rgb() & 0xffffff); });
        dialog->open();
    });
}

void ColorChooser::setColor(const QColor& color, bool isOwn)
{
    m_color = color;
    QPixmap swatch(m_choose->iconSize() * devicePixelRatioF());
    swatch.fill(color.isValid() ? color : palette().color(QPalette::Disabled, QPalette::Text));
    m_choose->setIcon(swatch);
    m_reset->setEnabled(isOwn);
}

} // namespace warpline
