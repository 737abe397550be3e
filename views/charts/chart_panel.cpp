// Opens a chart of the list, with a menu entry for each of its options.
#include "views/charts/chart.h"
#include "views/core/text.h"

#include <QActionGroup>
#include <QMenu>

namespace warpline {

namespace {

void addSwitchAction(Panel* panel, const OptionSpec& spec)
{
    QAction* action = panel->addAction(spec.title, spec.shortcut);
    action->setCheckable(true);
    const auto show = [panel, action, spec] {
        action->setChecked(panel->options().isOn(spec.key, spec.kind == OptionKind::SwitchOn));
    };
    show();
    QObject::connect(panel, &Panel::optionsChanged, action, show);
    QObject::connect(action, &QAction::triggered, panel,
                     [panel, key = spec.key](bool on) { panel->setOption(key, on ? "on" : "off"); });
}

void addChoiceMenu(Panel* panel, const OptionSpec& spec)
{
    auto* menu = new QMenu(spec.title, panel);
    menu->setStyleSheet("QMenu { menu-scrollable: 1; }");
    auto* group = new QActionGroup(menu);
    for (const OptionChoice& choice : spec.choices) {
        const auto choose = [panel, key = spec.key, value = choice.value] { panel->setOption(key, value); };
        group->addAction(menu->addAction(withoutMnemonics(choice.label), panel, choose))->setCheckable(true);
    }
    const auto show = [panel, group, spec] {
        group->actions().at(static_cast<qsizetype>(chosenPlace(spec, panel->options())))->setChecked(true);
    };
    show();
    QObject::connect(panel, &Panel::optionsChanged, group, show);
    panel->addAction(menu->menuAction());
}

} // namespace

Panel* openChart(const Chart& chart, ViewState& state, const ChartOptions& options)
{
    Panel* panel = chart.createPanel(state);
    panel->setOptions(options);
    const QList<QAction*> own = panel->actions();
    for (const OptionSpec& spec : chart.options ? chart.options(state.definitions()) : std::vector<OptionSpec>{}) {
        if (spec.kind == OptionKind::SwitchOn || spec.kind == OptionKind::SwitchOff)
            addSwitchAction(panel, spec);
        else if (spec.kind == OptionKind::Choice && !spec.choices.empty())
            addChoiceMenu(panel, spec);
    }
    // Adding an action again moves it to the end.
    panel->addActions(own);
    return panel;
}

} // namespace warpline
