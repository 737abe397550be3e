#include "app/gui/filters/branch_model.h"

#include "model/report/units.h"

#include <algorithm>

// The internal id of a leaf's index is the row of its branch plus one. That of a branch is 0.
namespace warpline {

bool BranchModel::setBranches(std::vector<Branch> branches, BranchLooks looks)
{
    if (branches == m_branches) {
        m_looks = std::move(looks);
        announceAllRows();
        return false;
    }
    beginResetModel();
    m_branches = std::move(branches);
    m_looks = std::move(looks);
    endResetModel();
    return true;
}

const Branch& BranchModel::branchAt(const QModelIndex& index) const
{
    return m_branches[index.internalId() == 0 ? index.row() : index.internalId() - 1];
}

std::optional<std::uint32_t> BranchModel::leafAt(const QModelIndex& index) const
{
    return index.internalId() == 0 ? std::nullopt : std::optional(branchAt(index).leaves[index.row()]);
}

void BranchModel::setChecks(std::vector<bool> checks)
{
    m_checks = std::move(checks);
    announceAllRows();
}

void BranchModel::checkListed(bool checked)
{
    for (const Branch& branch : m_branches) {
        for (const std::uint32_t leaf : branch.leaves)
            m_checks[leaf] = checked;
    }
    announceAllRows();
    emit checksEdited();
}

QModelIndex BranchModel::index(int row, int column, const QModelIndex& parent) const
{
    if (!hasIndex(row, column, parent))
        return {};
    return createIndex(row, column, static_cast<quintptr>(parent.isValid() ? parent.row() + 1 : 0));
}

QModelIndex BranchModel::parent(const QModelIndex& child) const
{
    return child.internalId() == 0 ? QModelIndex() : index(static_cast<int>(child.internalId() - 1), 0);
}

int BranchModel::rowCount(const QModelIndex& parent) const
{
    if (!parent.isValid())
        return static_cast<int>(m_branches.size());
    return parent.internalId() == 0 ? static_cast<int>(branchAt(parent).leaves.size()) : 0;
}

Qt::ItemFlags BranchModel::flags(const QModelIndex& index) const
{
    Qt::ItemFlags result = QAbstractItemModel::flags(index);
    result.setFlag(Qt::ItemIsUserCheckable, index.isValid() && !m_checks.empty());
    return result.setFlag(Qt::ItemNeverHasChildren, index.internalId() != 0);
}

QVariant BranchModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    if (role == Qt::CheckStateRole)
        return m_checks.empty() ? QVariant() : QVariant(static_cast<int>(checkState(index)));
    if (const std::optional<std::uint32_t> leaf = leafAt(index))
        return m_looks.leaf(*leaf, role);
    const Branch& branch = branchAt(index);
    if (role != Qt::DisplayRole)
        return m_looks.branch(branch.id, role);
    return QString("%1 (%2)").arg(m_looks.branch(branch.id, role).toString(),
                                  QString::fromStdString(formatCount(branch.leaves.size())));
}

bool BranchModel::setData(const QModelIndex& index, const QVariant& value, int role)
{
    if (role != Qt::CheckStateRole || !index.isValid() || m_checks.empty())
        return false;
    const std::optional<std::uint32_t> one = leafAt(index);
    for (const std::uint32_t leaf : one ? std::vector{*one} : branchAt(index).leaves)
        m_checks[leaf] = value.toInt() == Qt::Checked;
    announceAllRows();
    emit checksEdited();
    return true;
}

Qt::CheckState BranchModel::checkState(const QModelIndex& index) const
{
    if (const std::optional<std::uint32_t> leaf = leafAt(index))
        return m_checks[*leaf] ? Qt::Checked : Qt::Unchecked;
    const std::vector<std::uint32_t>& leaves = branchAt(index).leaves;
    const auto checked = std::ranges::count_if(leaves, [this](std::uint32_t leaf) { return m_checks[leaf]; });
    return checked == std::ssize(leaves) ? Qt::Checked : checked == 0 ? Qt::Unchecked : Qt::PartiallyChecked;
}

/// Only the branches: a view would look at each row of a range, and BranchView repaints all that shows anyway.
void BranchModel::announceAllRows()
{
    if (!m_branches.empty())
        emit dataChanged(index(0, 0), index(rowCount() - 1, 0));
}

} // namespace warpline
