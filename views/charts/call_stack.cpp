// One location's calls by depth, with its messages.
#include "model/query/call_stack.h"
#include "model/export/table_writer.h"
#include "views/charts/chart.h"
#include "views/charts/option_rules.h"
#include "views/core/text.h"
#include "views/time_charts/location_names.h"
#include "views/time_charts/name_picker.h"
#include "views/time_charts/stack_picture.h"
#include "views/time_charts/time_panel.h"

#include <QAction>

namespace warpline {

namespace {

class StackPanel : public TimePanel {
public:
    explicit StackPanel(ViewState& state)
        : TimePanel(state, makeStackPicture)
        , m_choose(addAction("Choose Location…", this, [this] { chooseLocation(); }))
    {
        connect(&state, &ViewState::selectionChanged, this, [this] { followSelection(); });
        connect(this, &Panel::optionsChanged, this, [this] {
            if (std::exchange(m_following, options().isOn("follow", true)) != options().isOn("follow", true))
                followSelection();
        });
    }

protected:
    void showEvent(QShowEvent* event) override
    {
        followSelection();
        TimePanel::showEvent(event);
    }

    void refresh() override
    {
        const std::optional<LocationId> location = shownLocation();
        setCornerButton(location ? displayText(state().definitions().fullName(*location)) : "Location", m_choose);
        TimePanel::refresh();
    }

private:
    std::optional<LocationId> shownLocation() const
    {
        return stackLocation(state().definitions(), state().filter(), options());
    }

    /// The location goes into the options, so that an export or a saved view shows the same one.
    void followSelection()
    {
        const std::optional<Call>& call = state().selection().call;
        if (!call)
            return;
        if (options().isOn("follow", true) && shownLocation() != call->id.lane.location)
            setOption("location", locationOptionName(state().definitions(), call->id.lane.location));
        revealSelectedRow();
    }

    void chooseLocation()
    {
        const std::vector<LocationId> locations = locationsWithCalls(state().definitions(), state().filter());
        const std::optional<LocationId> shown = shownLocation();
        NamePicker picker{.title = "Location"};
        for (const LocationId location : locations) {
            if (location == shown)
                picker.chosen = {static_cast<int>(picker.names.size())};
            picker.names << displayText(state().definitions().fullName(location));
        }
        openNamePicker(this, picker, [this, locations](const std::vector<int>& chosen) {
            ChartOptions next = options();
            next.values["location"] = locationOptionName(state().definitions(), locations[chosen.front()]);
            next.values["follow"] = "off";
            setOptions(next);
        });
    }

    QAction* m_choose;
    bool m_following = true;
};

Figure stackFigure(const Scene& scene, const Scope& scope, const ChartOptions& options, const std::stop_token& stop)
{
    constexpr std::uint64_t mostRows = 1000;
    const std::optional<LocationId> location = stackLocation(scene.definitions(), scope.filter, options);
    const CallStack stack
        = location ? queryCallStack(scene.trace, {*location, scope, 1, 0, mostRows}, stop) : CallStack{};
    const int rows = std::clamp(static_cast<int>(stack.rows.size()), 2, 50);
    Figure figure = timeFigure(makeStackPicture, scene, scope, options, stop, (rows + 1) * (scene.line() * 3 / 2) + 2);
    figure.legend.assign(stack.groups.begin(), stack.groups.end());
    return figure;
}

void writeStackTable(std::ostream& out, const Trace& trace, const Scope& scope, const ChartOptions& options,
                     const std::stop_token& stop)
{
    const Definitions& definitions = trace.definitions();
    const std::optional<LocationId> location = stackLocation(definitions, scope.filter, options);
    writeTable(out, TableFormat::Csv, {"location", "overlap", "level", "name", "start_ns", "duration_ns"},
               [&](const RowSink& sink) {
                   if (!location || !scope.filter.hasRank(definitions[*location].process))
                       return;
                   const std::string where = definitions.fullName(*location);
                   const auto write = [&](const Call& call) {
                       sink({where, std::uint64_t{call.id.lane.number}, std::uint64_t{call.depth} + 1,
                             definitions[call.function].name, call.start.count(), call.duration().count()});
                   };
                   visitStackCalls(trace, *location, scope, write, stop);
               });
}

std::vector<OptionSpec> stackOptions(const Definitions&)
{
    return {{.key = "location", .title = "Location", .kind = OptionKind::Text, .rule = locationRule},
            {.key = "follow", .title = "Follow the Selection", .kind = OptionKind::SwitchOn},
            {.key = "messages", .title = "Messages and Collectives", .kind = OptionKind::SwitchOn}};
}

} // namespace

Chart callStackChart()
{
    return {.name = "call-stack",
            .title = "Call Stack",
            .placement = Placement::UnderCentre,
            .opensWith = opensOnRequest,
            .createPanel = [](ViewState& state) -> Panel* { return new StackPanel(state); },
            .makeFigure = stackFigure,
            .options = stackOptions,
            .writeTable = writeStackTable};
}

} // namespace warpline
