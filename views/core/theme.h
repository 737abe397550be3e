// Colours, and the Scene: all that a painter needs besides its query result.
#pragma once

#include "model/query/trace.h"

#include <QColor>
#include <QFont>

namespace warpline {

struct Theme {
    bool dark = false;
    bool colorBlind = false;

    QColor window() const { return dark ? 0x16181dU : 0xf1f3f6U; }
    QColor base() const { return dark ? 0x20232aU : 0xffffffU; }
    QColor band() const { return dark ? 0x292d36U : 0xf3f4f7U; }
    QColor border() const { return dark ? 0x383d48U : 0xdde0e6U; }
    QColor grid() const { return dark ? 0x2e323bU : 0xebedf1U; }
    QColor text() const { return dark ? 0xe6e8eeU : 0x1f2430U; }
    QColor muted() const { return dark ? 0x9ba3b2U : 0x667085U; }
    QColor accent() const { return dark ? 0x79aaffU : 0x2a68ccU; }
    QColor highlight() const { return dark ? 0x2b3b58U : 0xe4edfbU; }
    QColor warning() const { return dark ? 0xff8a80U : 0xc0362cU; }

    /// The colour that a group has until the user chooses one.
    QColor color(Group group) const;

    /// For things that are told apart only by their place in a list, such as a chart's lines. It repeats.
    QColor seriesColor(std::size_t place) const;

    bool operator==(const Theme&) const = default;
};

/// `share` of `over`, from 0 to 1, laid on `under`.
inline QRgb mixColors(QRgb under, QRgb over, double share)
{
    const auto weight = static_cast<QRgb>(share * 256);
    const auto mix
        = [&](QRgb mask) { return (((under & mask) * (256 - weight) + (over & mask) * weight) >> 8) & mask; };
    return 0xff000000 | mix(0xff00ff) | mix(0x00ff00);
}

/// A perceptual scale for heat maps, from 0 to 1.
QRgb heatColor(double share);

/// Black or white, whichever reads better on `background`.
QColor inkOn(QRgb background);

/// Cheap to copy, so that each background job can have its own.
class Scene {
public:
    Scene(Trace sceneTrace, Theme sceneTheme, const QFont& sceneFont);

    const Definitions& definitions() const { return trace.definitions(); }
    QColor color(Group group) const;

    /// A shade of its group's colour. It follows the name, so it is the same in every trace.
    QRgb color(FunctionId function) const { return (*m_colors)[indexOf(function)]; }
    QFont boldFont() const;

    /// The height of a line of text, from which all other sizes are derived.
    int line() const { return m_line; }

    Trace trace;
    Theme theme;
    QFont font;

private:
    std::shared_ptr<const std::vector<QRgb>> m_colors;
    int m_line;
};

} // namespace warpline
