#include "app/gui/filters/branch_view.h"

#include <QHBoxLayout>
#include <QPainter>
#include <QPushButton>

#include <set>

namespace warpline {

BranchView::BranchView(const QString& name, QString emptyReason)
    : m_emptyReason(std::move(emptyReason))
{
    setObjectName(name);
    setAccessibleName(name);
    setHeaderHidden(true);
    setUniformRowHeights(true);
    setIconSize(QSize(2, 2) * fontMetrics().height() / 3);
    setModel(&m_rows);
    connect(&m_rows, &BranchModel::dataChanged, viewport(), qOverload<>(&QWidget::update));
}

void BranchView::setBranches(std::vector<Branch> branches, BranchLooks looks, std::size_t openUpTo)
{
    std::set<std::uint32_t> open;
    for (int row = 0; row < m_rows.rowCount(); ++row) {
        if (isExpanded(m_rows.index(row, 0)))
            open.insert(m_rows.branches()[row].id);
    }
    std::size_t leaves = 0;
    for (const Branch& branch : branches)
        leaves += branch.leaves.size();
    m_filled = true;
    viewport()->update();
    if (!m_rows.setBranches(std::move(branches), std::move(looks)))
        return;
    // Laying out a long branch again at each letter of a search would be felt.
    constexpr std::size_t longBranch = 20'000;
    for (int row = 0; row < m_rows.rowCount(); ++row) {
        const Branch& branch = m_rows.branches()[row];
        if (leaves <= openUpTo || (open.contains(branch.id) && branch.leaves.size() < longBranch))
            expand(m_rows.index(row, 0));
    }
}

QLayout* BranchView::createCheckButtons()
{
    auto* row = new QHBoxLayout;
    for (const bool checked : {true, false}) {
        auto* button = new QPushButton(checked ? "All" : "None");
        button->setObjectName(objectName() + " " + button->text());
        button->setAutoDefault(false);
        button->setToolTip(checked ? "Check all that are listed" : "Uncheck all that are listed");
        connect(button, &QPushButton::clicked, this, [this, checked] { m_rows.checkListed(checked); });
        row->addWidget(button);
    }
    row->addStretch();
    return row;
}

void BranchView::paintEvent(QPaintEvent* event)
{
    QTreeView::paintEvent(event);
    if (m_filled && m_rows.branches().empty()) {
        QPainter painter(viewport());
        painter.setPen(palette().color(QPalette::PlaceholderText));
        painter.drawText(viewport()->rect(), Qt::AlignCenter | Qt::TextWordWrap, m_emptyReason);
    }
}

} // namespace warpline
