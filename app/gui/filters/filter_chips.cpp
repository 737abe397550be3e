#include "app/gui/filters/filter_chips.h"

#include "model/query/filter_text.h"
#include "views/core/text.h"
#include "views/core/view_state.h"

#include <QToolButton>

#include <algorithm>

namespace warpline {
namespace {

class FilterChips : public QWidget {
public:
    explicit FilterChips(ViewState& state)
        : m_state(state)
    {
        setObjectName("chips");
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
        connect(&state, &ViewState::filterChanged, this, [this] { describe(); });
        describe();
    }

    QSize sizeHint() const override { return {0, fontMetrics().height() * 3 / 2}; }

protected:
    void resizeEvent(QResizeEvent*) override { arrange(); }

private:
    void describe()
    {
        m_parts = describeFilter(m_state.definitions(), m_state.filter());
        // Buttons are kept, since this may run inside the click of one.
        for (std::size_t place = m_chips.size(); place < m_parts.size(); ++place) {
            auto* chip = new QToolButton(this);
            chip->setProperty("role", "chip");
            chip->setCursor(Qt::PointingHandCursor);
            connect(chip, &QToolButton::clicked, this,
                    [this, place] { m_state.setFilter(Filter(m_parts[place].without)); });
            m_chips.push_back(chip);
        }
        for (std::size_t place = 0; place < m_chips.size(); ++place)
            m_chips[place]->setVisible(place < m_parts.size());
        arrange();
    }

    /// Where room is short, the widest chips give way first.
    void arrange()
    {
        const QFontMetrics metrics = fontMetrics();
        const QString cross = "  ×";
        const int gap = metrics.height() / 4;
        const int frame = metrics.horizontalAdvance(cross) + metrics.height() + 2 * gap;
        std::vector<int> widths;
        widths.reserve(m_parts.size());
        for (const FilterPart& part : m_parts)
            widths.push_back(metrics.horizontalAdvance(displayText(part.text, 60)) + 1 + frame);
        std::vector<int> ascending = widths;
        std::ranges::sort(ascending);
        int widest = 0;
        for (int room = width(), left = static_cast<int>(widths.size()); const int wanted : ascending) {
            widest = std::min(wanted, room / left-- - gap);
            if (widest < wanted)
                break;
            room -= widest + gap;
        }
        for (int x = 0, place = 0; place < std::ssize(widths); ++place) {
            const int chipWidth = std::min(widths[place], widest);
            const QString text
                = metrics.elidedText(displayText(m_parts[place].text, 60), Qt::ElideMiddle, chipWidth - frame);
            QToolButton* chip = m_chips[place];
            chip->setText(text.isEmpty() ? cross.trimmed() : withoutMnemonics(text) + cross);
            chip->setToolTip(plainToolTip({displayText(m_parts[place].text, 400), "Click to remove this filter"}));
            const int chipHeight = std::min(height(), metrics.height() + 2 * gap);
            chip->setGeometry(x, (height() - chipHeight) / 2, chipWidth, chipHeight);
            x += chipWidth + gap;
        }
    }

    ViewState& m_state;
    std::vector<FilterPart> m_parts;
    std::vector<QToolButton*> m_chips;
};

} // namespace

QWidget* createFilterChips(ViewState& state)
{
    return new FilterChips(state);
}

} // namespace warpline
