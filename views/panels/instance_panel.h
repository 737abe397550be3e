// Lists the calls or messages behind a figure, for the user to step through. The list stays while the range moves.
#pragma once

#include "views/core/query_panel.h"
#include "views/panels/instance_model.h"

class QLabel;

namespace warpline {

class InstancePanel : public QueryPanel {
    Q_OBJECT

public:
    explicit InstancePanel(ViewState& state);
    ~InstancePanel() override;

    QSize sizeHint() const override;
    std::function<void(std::ostream&)> csvWriter() const { return m_model.csvWriter(); }

protected:
    void refresh() override;
    void addActionsAt(QMenu& menu, QPoint position) override;

private:
    void request(const QString& title, const InstanceFinder& find);
    void list(InstanceTable table);
    void selectRow(int row);
    void zoomToRow(int row);
    void markSelection();

    InstanceModel m_model;
    QLabel* m_title;
    ListView* m_view;
    InstanceFinder m_find; ///< Until it has answered.
    std::uint64_t m_requests = 0;
};

} // namespace warpline
