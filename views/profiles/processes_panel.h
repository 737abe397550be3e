// The process summary in the window. A label leads to its ranks, and a segment to its calls.
#pragma once

#include "views/profiles/canvas_panel.h"
#include "views/profiles/profile_layout.h"

namespace warpline {

class ProcessesPanel : public CanvasPanel {
public:
    explicit ProcessesPanel(ViewState& state);

    const ProfileBars& bars() const { return m_bars; }
    ProfileLayout barLayout() const;

    /// Where the selected call is counted.
    std::optional<ProfileSpot> selectedSpot() const;

protected:
    void refresh() override;
    void paintCanvas(QPainter& painter) override;
    QStringList tipAt(QPoint position) const override;
    void press(QPoint position, bool again) override;
    void fit() override;
    void addActionsAt(QMenu& menu, QPoint position) override;

private:
    using Lister = std::function<Listing(const Trace&, const std::stop_token&)>;

    int legendRoom() const;
    Lister listerOf(std::size_t cluster, std::size_t segment) const;
    void goToLongest(const Lister& list, bool zoom);
    void keepOnly(const std::vector<ProcessId>& ranks);

    ProfileBars m_bars;
    std::vector<GroupEdit> m_barGroups;
    bool m_loaded = false;
    Job m_longestJob{this};
};

} // namespace warpline
