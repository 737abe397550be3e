#include "app/gui/filters/filter_dialog.h"

#include "app/gui/filters/filter_sections.h"
#include "views/core/view_state.h"

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QPushButton>

namespace warpline {
namespace {

class FilterDialog : public QDialog {
public:
    FilterDialog(ViewState& state, QWidget* parent)
        : QDialog(parent)
        , m_state(state)
        , m_sections{processSection(state.scene()), functionSection(state.scene()), messageSection(state.scene())}
    {
        setObjectName("filter");
        setAttribute(Qt::WA_DeleteOnClose);
        setWindowTitle("Filter");
        const int line = state.scene().line();
        auto* page = new QVBoxLayout(this);
        auto* columns = new QHBoxLayout;
        page->addLayout(columns);
        columns->setSpacing(line);
        columns->addWidget(m_sections[0].widget, 6);
        columns->addWidget(m_sections[1].widget, 9);
        columns->addWidget(m_sections[2].widget, 8);

        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Apply | QDialogButtonBox::Cancel);
        QPushButton* clear = buttons->addButton("C&lear All", QDialogButtonBox::ResetRole);
        for (QAbstractButton* button : buttons->buttons())
            button->setIcon({});
        page->addSpacing(line / 2);
        page->addWidget(buttons);
        connect(clear, &QPushButton::clicked, this, [this] { showFilter({}); });
        connect(buttons->button(QDialogButtonBox::Apply), &QPushButton::clicked, this, [this] { apply(); });
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        connect(buttons, &QDialogButtonBox::accepted, this, [this] {
            if (apply())
                accept();
        });
        showFilter(state.filter());
        resize(64 * line, 30 * line);
    }

private:
    void showFilter(const Filter& filter)
    {
        m_shown = filter;
        for (const FilterSection& section : m_sections)
            section.show(filter);
    }

    /// From the right, so that the first bad field ends up with the focus.
    bool apply()
    {
        Filter filter = m_shown;
        bool readable = true;
        for (std::size_t i = m_sections.size(); i-- > 0;)
            readable &= m_sections[i].read(filter);
        if (readable)
            m_state.setFilter(filter);
        return readable;
    }

    ViewState& m_state;
    std::vector<FilterSection> m_sections;
    Filter m_shown;
};

} // namespace

void showFilterDialog(ViewState& state, QWidget* parent)
{
    (new FilterDialog(state, parent))->open();
}

} // namespace warpline
