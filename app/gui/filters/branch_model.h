// A tree of two levels, such as nodes and their ranks. It holds only numbers, so 100,000 rows cost next to nothing.
#pragma once

#include <QAbstractItemModel>

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace warpline {

struct Branch {
    std::uint32_t id = 0;
    std::vector<std::uint32_t> leaves;

    bool operator==(const Branch&) const = default;
};

/// The text, tooltip and colour of each branch and leaf, by its id and Qt's role.
struct BranchLooks {
    std::function<QVariant(std::uint32_t, int)> branch;
    std::function<QVariant(std::uint32_t, int)> leaf;
};

class BranchModel : public QAbstractItemModel {
    Q_OBJECT

public:
    using QAbstractItemModel::QAbstractItemModel;

    /// Returns whether the rows have changed. If not, views keep their selection.
    bool setBranches(std::vector<Branch> branches, BranchLooks looks);
    const std::vector<Branch>& branches() const { return m_branches; }
    const Branch& branchAt(const QModelIndex& index) const;
    std::optional<std::uint32_t> leafAt(const QModelIndex& index) const;

    /// A flag for each leaf id, listed or not. Without them there are no check boxes.
    void setChecks(std::vector<bool> checks);
    const std::vector<bool>& checks() const { return m_checks; }
    void checkListed(bool checked);

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& /*parent*/ = {}) const override { return 1; }
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

signals:
    /// By the user, not by setChecks().
    void checksEdited();

private:
    Qt::CheckState checkState(const QModelIndex& index) const;
    void announceAllRows();

    std::vector<Branch> m_branches;
    BranchLooks m_looks;
    std::vector<bool> m_checks;
};

} // namespace warpline
