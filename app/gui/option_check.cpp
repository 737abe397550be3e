#include "app/gui/option_check.h"

#include "views/charts/option_rules.h"

#include <fmt/format.h>

namespace warpline {

namespace {

std::vector<OptionSpec> optionSpecsOf(const Chart& chart, const Definitions& definitions)
{
    return chart.options ? chart.options(definitions) : std::vector<OptionSpec>{};
}

std::vector<std::string> valuesOfOption(const OptionSpec& spec)
{
    if (spec.kind == OptionKind::SwitchOn || spec.kind == OptionKind::SwitchOff)
        return {"on", "off"};
    std::vector<std::string> values;
    for (const OptionChoice& choice : spec.choices) {
        if (!choice.value.empty())
            values.push_back(choice.value);
    }
    return values;
}

/// What to write instead, or nothing if the value is good.
std::string complaintAbout(const OptionSpec& spec, const std::string& value, const Trace& trace)
{
    if (value.empty())
        return {};
    if (spec.rule)
        return spec.rule(trace, value);
    return spec.kind == OptionKind::Text && spec.choices.empty() ? "" : oneOfRule(value, valuesOfOption(spec));
}

} // namespace

void setCheckedOption(ChartOptions& options, const std::string& setting, const Chart& chart, const Trace& trace)
{
    const std::size_t equals = setting.find('=');
    const std::string key = setting.substr(0, equals);
    const std::vector<OptionSpec> specs = optionSpecsOf(chart, trace.definitions());
    const auto spec = std::ranges::find(specs, key, &OptionSpec::key);
    if (spec == specs.end()) {
        std::vector<std::string> keys(specs.size());
        std::ranges::transform(specs, keys.begin(), &OptionSpec::key);
        throw Error(fmt::format("--option: the chart {} has no option '{}'. {}", chart.name, key, offerOf(keys)));
    }
    const std::string offer = spec->kind == OptionKind::Text ? "" : " " + offerOf(valuesOfOption(*spec));
    if (equals == std::string::npos)
        throw Error(fmt::format("--option: write it as {}=VALUE.{}", key, offer));
    const std::string value = setting.substr(equals + 1);
    if (const std::string complaint = complaintAbout(*spec, value, trace); !complaint.empty())
        throw Error(fmt::format("--option: {} cannot be '{}'. {}", key, value, complaint));
    options.set(key, value);
}

std::vector<std::string> optionMisfits(const SavedPanel& panel, const Trace& trace)
{
    const std::span<const Chart> charts = allCharts();
    const auto chart = std::ranges::find(charts, panel.name, &Chart::name);
    std::vector<std::string> misfits;
    if (chart == charts.end() || panel.options.empty())
        return misfits;
    for (const OptionSpec& spec : optionSpecsOf(*chart, trace.definitions())) {
        const auto given = panel.options.find(spec.key);
        if (given != panel.options.end() && !complaintAbout(spec, given->second, trace).empty())
            misfits.push_back(fmt::format("{}={:.50} in {}", spec.key, given->second, panel.name));
    }
    return misfits;
}

} // namespace warpline
