// The functions of a trace under their groups, with a search field. Searching and sorting run in the background.
#pragma once

#include "app/gui/filters/branch_view.h"
#include "views/core/job.h"
#include "views/core/theme.h"

class QLineEdit;

namespace warpline {

/// The ids of its branches are groups, and those of its leaves are functions.
class FunctionTree : public QWidget {
    Q_OBJECT

public:
    /// The user's own groups are listed even without functions if `emptyGroups` is set.
    FunctionTree(const Scene& scene, bool emptyGroups);

    void setScene(const Scene& scene);
    BranchView& view() const { return *m_view; }

    /// Those of the rows on show, which follow setScene() a moment later.
    const Definitions& listedDefinitions() const { return m_listed.definitions(); }

signals:
    void listed();

private:
    void search();

    Scene m_scene;
    Scene m_listed;
    bool m_emptyGroups;
    QLineEdit* m_search;
    BranchView* m_view;
    Job m_job{this};
};

} // namespace warpline
