#include "views/core/theme.h"

#include <QFontMetrics>
#include <QRegularExpression>

#include <algorithm>

namespace warpline {

namespace {

QRgb shadeOf(QRgb groupColor, const Function& function, bool colorBlind)
{
    // Work and waiting share OpenMP's group, and telling them apart is what its rows are for.
    static const QRegularExpression waits("barrier|taskwait|taskgroup|critical(?! sblock)|omp_set_");
    if (function.shownGroup() == Group::OpenMp
        && waits.match(QString::fromStdString(function.shortName.substr(0, function.shortName.find('@')))).hasMatch())
        return mixColors(groupColor, 0, 0.42);
    // FNV-1a, because qHash may differ between machines and versions.
    std::uint32_t hash = 2166136261U;
    for (const char character : function.shortName)
        hash = (hash ^ static_cast<unsigned char>(character)) * 16777619U;
    constexpr std::array shades{-0.2, -0.13, -0.06, 0.0, 0.07, 0.14, 0.21};
    // Lightness is part of what keeps the safe colours apart, so their shades stay closer.
    const double shade = shades[(hash >> 8) % shades.size()] * (colorBlind ? 0.5 : 1);
    return mixColors(groupColor, shade < 0 ? 0 : 0xffffff, std::abs(shade));
}

} // namespace

QColor Theme::color(Group group) const
{
    if (indexOf(group) >= groupCount) {
        constexpr std::array<QRgb, 6> own{0xe8743b, 0xd65c9c, 0x4aa8d8, 0xc2b236, 0x5a6ac8, 0x2f8f7f};
        return own[(indexOf(group) - groupCount) % own.size()];
    }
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
        {0x3f9aa8, 0x44aa99}, // Kokkos
        {0xe07a6a, 0xcc6677}, // NCCL
        {0xb8456a, 0xaa4499}, // NVSHMEM
        {0x7664a8, 0x5b4aa8}, // GPU sync
        {0x9bb040, 0x999933}, // NVTX
        {0xa67853, 0x7a4a1d}, // I/O
        {0x8d96a5, 0x999999}, // Overhead
        {0xb8bec9, 0xbbbbbb}, // Idle
    }};
    const Pair& pair = colors[indexOf(group)];
    return colorBlind ? pair.safe : pair.usual;
}

QColor Theme::seriesColor(std::size_t place) const
{
    using enum Group;
    constexpr std::array order{Kernel, Threads, Application, Mpi, CudaApi, Copy, Io, OpenAcc, Nvtx, Overhead};
    return color(order[place % order.size()]);
}

QRgb heatColor(double share)
{
    // Nine evenly spaced colours of viridis, by van der Walt and Smith (CC0).
    constexpr std::array<QRgb, 9> stops{0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c,
                                        0x28ae80, 0x5ec962, 0xaddc30, 0xfde725};
    const double place = (share > 0 ? std::min(share, 1.0) : 0) * (stops.size() - 1);
    const std::size_t low = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    return mixColors(stops[low], stops[low + 1], place - static_cast<double>(low));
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
        colors->push_back(function.color ? 0xff000000 | *function.color
                                         : shadeOf(color(function.shownGroup()).rgb(), function, theme.colorBlind));
    m_colors = std::move(colors);
}

QColor Scene::color(Group group) const
{
    const std::optional<Color>& chosen = definitions()[group].color;
    return chosen ? QColor(*chosen) : theme.color(group);
}

QFont Scene::boldFont() const
{
    QFont bold = font;
    bold.setWeight(QFont::DemiBold);
    return bold;
}

} // namespace warpline
