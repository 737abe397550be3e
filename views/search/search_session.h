// One search of an open trace: it counts and steps in the background, and selects each hit.
#pragma once

#include "model/query/search.h"
#include "views/core/view_state.h"

namespace warpline {

class SearchSession : public QObject {
    Q_OBJECT

public:
    explicit SearchSession(ViewState& state);

    /// Counts its hits. Nothing moves until a step is asked for. An empty text ends the search.
    void setPattern(const SearchPattern& pattern);

    /// Steps that come faster than they can be taken, or before the count is in, are all taken in the end.
    void step(bool forwards);
    void filterToThese();

    bool isBusy() const { return m_job.isBusy(); }
    bool hasHits() const { return m_hits && m_hits->total > 0; }

    /// "hit 12 of 3,400,120".
    QString status() const;

    /// What is wrong with the pattern, if anything.
    QString error() const { return m_error; }

signals:
    void changed();

private:
    void count();
    void takeSteps();
    SearchPlace startingPlace(bool forwards) const;

    ViewState& m_state;
    SearchPattern m_pattern;
    QString m_error;
    std::shared_ptr<const SearchHits> m_hits; ///< Null until they are counted.
    std::optional<SearchHit> m_hit; ///< While it is the selection.
    int m_steps = 0; ///< Still to take. Negative ones go backwards.
    QTimer m_ticks;
    Job m_job{this};
};

} // namespace warpline
