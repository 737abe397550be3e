// Two open runs: their timelines above each other, and the differences between the parts that are in view.
#pragma once

#include "app/gui/compare/coupled_zoom.h"
#include "app/gui/compare/difference_list.h"

#include <QSplitter>

class QLabel;

namespace warpline {

class RunStrip;
struct CheckContext;

class ComparisonView : public QSplitter {
    Q_OBJECT

public:
    using Pairs = std::shared_ptr<const std::vector<FunctionPair>>;

    /// Those of the runs, if both saved values.
    using ValuePaths = std::optional<std::array<std::filesystem::path, 2>>;

    /// `titles` tell the runs apart, even if their traces have one name.
    ComparisonView(const std::array<Scene, 2>& scenes, const std::array<QString, 2>& titles, Pairs pairs,
                   const ValuePaths& valuePaths);
    ~ComparisonView() override;

    ViewState& state(std::size_t side) { return m_states[side]; }
    RunStrip& strip(std::size_t side) const { return *m_strips[side]; }
    CoupledZoom& zoom() { return m_zoom; }
    const RunComparison& comparison() const { return m_model.comparison(); }
    bool isBusy() const { return m_tableJob.isBusy() || m_callJob.isBusy() || m_alignJob.isBusy(); }

    /// The last two ask the user which.
    void alignByStart();
    void alignByMarker();
    void alignByFunction();

    /// Selects a check, aligns the runs by it, and zooms to it with what came before it.
    void showCheck(const CheckContext& check, const QString& name);

signals:
    void aligned(const QString& by);
    void failed(const warpline::Failure& failure);

private:
    QWidget* createRunCard(std::size_t side, const QString& title, int gutter);
    QWidget* createCardWithValues(const std::array<std::filesystem::path, 2>& paths);
    ComparedRuns visibleRuns() const;
    void refreshTable();
    void showComparison(RunComparison comparison);
    void markChosenRow();
    void selectLongestCalls(int row, bool zoomsIn);
    void align(std::array<Nanoseconds, 2> anchors, const QString& by);

    std::array<ViewState, 2> m_states;
    Pairs m_pairs;
    CoupledZoom m_zoom;
    DifferenceModel m_model;
    std::array<RunStrip*, 2> m_strips{};
    ListView* m_list;
    QLabel* m_summary;
    std::array<std::vector<FunctionId>, 2> m_chosen; ///< Of the row that was clicked.
    Job m_tableJob{this, std::chrono::milliseconds(60), JobPriority::Low};
    Job m_callJob{this};
    Job m_alignJob{this};
};

} // namespace warpline
