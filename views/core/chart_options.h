// A chart's options, as text. The same keys and values serve its menu, `render --option` and saved views, so none is
// ever renamed or removed.
#pragma once

#include <QKeySequence>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

namespace warpline {

class Trace;

/// Only what differs from the defaults. A value may name something that this trace lacks; the default then holds.
class ChartOptions {
public:
    std::string get(const std::string& key, const std::string& otherwise = {}) const
    {
        const auto found = values.find(key);
        return found != values.end() ? found->second : otherwise;
    }

    bool isOn(const std::string& key, bool otherwise) const { return get(key, otherwise ? "on" : "off") == "on"; }
    /// An empty value stands for the default.
    void set(const std::string& key, const std::string& value)
    {
        if (value.empty())
            values.erase(key);
        else
            values[key] = value;
    }

    bool operator==(const ChartOptions&) const = default;

    std::map<std::string, std::string> values;
};

struct OptionChoice {
    std::string value;
    QString label;
};

enum class OptionKind : std::uint8_t {
    Choice,
    SwitchOn, ///< "on" or "off", and on by default.
    SwitchOff,
    Text, ///< The panel has its own way to set it.
};

struct OptionSpec {
    std::string key;
    QString title;
    OptionKind kind = OptionKind::Choice;
    std::vector<OptionChoice> choices; ///< The first is the default. Text that has any must be one of them.
    QKeySequence shortcut; ///< Of a switch.
    std::string (*rule)(const Trace&, const std::string&) = nullptr; ///< Of text: one of charts/option_rules.h.
};

/// The place of the value that `options` choose for `spec`, or else zero.
inline std::size_t chosenPlace(const OptionSpec& spec, const ChartOptions& options)
{
    const auto found = std::ranges::find(spec.choices, options.get(spec.key), &OptionChoice::value);
    return found == spec.choices.end() ? 0 : found - spec.choices.begin();
}

} // namespace warpline
