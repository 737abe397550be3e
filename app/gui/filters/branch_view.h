// Shows a BranchModel of its own.
#pragma once

#include "app/gui/filters/branch_model.h"

#include <QTreeView>

namespace warpline {

class BranchView : public QTreeView {
public:
    /// `emptyReason` shows while there are no rows.
    explicit BranchView(const QString& name, QString emptyReason);

    BranchModel& rows() { return m_rows; }

    /// Opens the branches that were open, or all of them if they have up to `openUpTo` leaves.
    void setBranches(std::vector<Branch> branches, BranchLooks looks, std::size_t openUpTo);

    /// A row of two buttons that check and uncheck all that is listed.
    QLayout* createCheckButtons();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    BranchModel m_rows;
    QString m_emptyReason;
    bool m_filled = false;
};

} // namespace warpline
