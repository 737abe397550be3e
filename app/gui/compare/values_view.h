// Where two runs start to compute different numbers: the tolerances, the first divergence, lists and plots.
#pragma once

#include "app/gui/compare/error_plot.h"
#include "app/gui/compare/text_list.h"

#include <atomic>

class QLabel;
class QToolButton;

namespace warpline {

class ComparisonView;
class DivergenceMarks;
class ToleranceFields;

class ValuesView : public QWidget {
    Q_OBJECT

public:
    /// Starts to compare at once, in the background.
    ValuesView(ComparisonView& view, const std::array<std::filesystem::path, 2>& paths);

    bool isBusy() const { return m_compareJob.isBusy() || m_contextJob.isBusy() || m_elementsJob.isBusy(); }
    const DivergenceMarks& marks(std::size_t side) const { return *m_marks[side]; }

private:
    void layOut();
    void compare();
    void showProgress();

    /// Empties the view, and gives the reason in place of the outcome.
    void showNothing(const QString& reason, bool isError);
    void showOutcome(const QString& outcome, bool isError);
    void showFindings(ValueFindings findings);
    void fillLists();
    void plotChecks();
    void placeMarks();
    void shadeVisibleRange();
    std::size_t seriesOf(const std::string& name) const;

    void chooseName(int row);
    void chooseDifference(int row);
    void chooseCheck(const values::CheckKey& key, const CheckIds& ids, bool zooms = true);
    void plotElements(const values::CheckKey& key, const CheckIds& ids);

    ComparisonView& m_view;
    RunsWithValues m_runs;
    values::Tolerance m_tolerance; ///< Of the findings.
    ValueFindings m_findings;
    TextListModel m_nameModel;
    TextListModel m_differenceModel;
    ToleranceFields* m_fields;
    QLabel* m_outcome;
    QLabel* m_details;
    QLabel* m_damage;
    QToolButton* m_button; ///< Stops, starts again or shows the first divergence, whichever applies.
    ListView* m_names;
    ListView* m_differences;
    ErrorPlot* m_overTime;
    ErrorPlot* m_overElements;
    std::array<DivergenceMarks*, 2> m_marks{};
    std::shared_ptr<std::atomic<double>> m_progress;
    QTimer m_progressTicks;
    Job m_compareJob{this, {}, JobPriority::Low};
    Job m_contextJob{this};
    Job m_elementsJob{this};
};

} // namespace warpline
