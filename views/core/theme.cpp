#include "views/core/theme.h"

#include <QFontMetrics>

namespace warpline {

QColor Theme::color(Group group) const
{
    struct Pair {
        QRgb usual;
        QRgb safe; ///< From the palettes of Okabe and Ito, and of Paul Tol.
    };
    static constexpr std::array<Pair, groupCount> colors{{
        {0x55a266, 0x009e73}, // Application
        {0xd9534f, 0xd55e00}, // MPI
        {0xe5a332, 0xf0e442}, // OpenMP
        {0xc9842b, 0xe69f00}, // Threads
        {0x3b78d8, 0x0072b2}, // Kernel
        {0x2bb3b1, 0x56b4e9}, // Copy
        {0x9a78d0, 0xcc79a7}, // CUDA API
        {0x9a78d0, 0xcc79a7}, // HIP API
        {0x9a78d0, 0xcc79a7}, // OpenCL API
        {0xc873bd, 0x882255}, // OpenACC
        {0x7664a8, 0x5b4aa8}, // GPU sync
        {0x9bb040, 0x999933}, // NVTX
        {0xa67853, 0x7a4a1d}, // I/O
        {0x8d96a5, 0x999999}, // Overhead
        {0xb8bec9, 0xbbbbbb}, // Idle
    }};
    const Pair& pair = colors[indexOf(group)];
    return colorBlind ? pair.safe : pair.usual;
}

QColor Theme::color(const Function& function) const
{
    // FNV-1a, because qHash may differ between machines and versions.
    std::uint32_t hash = 2166136261U;
    for (const char character : function.shortName)
        hash = (hash ^ static_cast<unsigned char>(character)) * 16777619U;
    constexpr std::array shades{-0.2, -0.13, -0.06, 0.0, 0.07, 0.14, 0.21};
    // Lightness is part of what keeps the safe colours apart, so their shades stay closer.
    const double shade = shades[(hash >> 8) % shades.size()] * (colorBlind ? 0.5 : 1);
    return mixColors(color(function.group).rgb(), shade < 0 ? 0 : 0xffffff, std::abs(shade));
}

QColor inkOn(QRgb background)
{
    const int luma = (299 * qRed(background) + 587 * qGreen(background) + 114 * qBlue(background)) / 1000;
    return luma > 152 ? 0x14171fU : 0xffffffU;
}

Scene::Scene(Trace sceneTrace, Theme sceneTheme, const QFont& sceneFont)
    : trace(std::move(sceneTrace))
    , theme(sceneTheme)
    , font(sceneFont)
    , m_line(QFontMetrics(sceneFont).height())
{
    auto colors = std::make_shared<std::vector<QRgb>>();
    colors->reserve(definitions().functions.size());
    for (const Function& function : definitions().functions)
        colors->push_back(theme.color(function).rgb());
    m_colors = std::move(colors);
}

QFont Scene::boldFont() const
{
    QFont bold = font;
    bold.setWeight(QFont::DemiBold);
    return bold;
}

} // namespace warpline
