#include "views/timeline/boxes.h"

#include <QImage>
#include <QPainter>

namespace warpline {

namespace {

constexpr std::size_t mostVectorBoxes = 20'000;

/// In device pixels.
struct Box {
    int x = 0;
    int width = 0;
    int split = 0; ///< The first solid line, counted from the top of the band.
    QRgb solid = 0;
    QRgb tint = 0;
    bool rounded = false;
};

template <class Visit>
void visitBoxes(const Scene& scene, const TimelineView& view, Band band, const RowPicture& picture, Visit visit)
{
    const int unit = std::max(1, static_cast<int>(view.scale));
    const QRgb base = scene.theme.base().rgb();
    const bool tall = band.height >= 6 * unit;
    const auto wide = [&](const Run& run) { return run.single && run.width >= 4 * unit; };
    for (auto next = picture.runs.begin(); next != picture.runs.end();) {
        const Run& run = *next++;
        const bool continued
            = next != picture.runs.end() && next->x == run.x + run.width && next->function == run.function;
        const QRgb color = scene.color(run.function);
        Box box{run.x, run.width, 0, color, color};
        // The partly filled pixels in which a wide call begins and ends would fray its edges, so they are filled.
        const bool leadingEdge = run.width == 1 && continued && wide(*next);
        if (wide(run)) {
            box.rounded = tall;
            if (continued && next->width == 1) {
                ++box.width;
                ++next;
            }
            if (tall && box.x + box.width < view.deviceWidth())
                box.width -= unit;
        } else if (run.busy < fullyBusy && !leadingEdge) {
            // The floors keep the shortest call in sight.
            const double busy = static_cast<double>(run.busy) / fullyBusy;
            if (tall) {
                box.split = static_cast<int>(band.height * 0.85 * (1 - busy));
                box.tint = mixColors(base, color, 0.4);
            } else {
                box.solid = mixColors(base, color, 0.4 + 0.6 * busy);
            }
        }
        visit(box);
    }
    for (const Mark& mark : picture.marks)
        visit(Box{mark.x, 1, tall ? band.height * 2 / 3 : 0, scene.color(mark.function)});
}

void writeScanlines(QImage& image, QPoint origin, const Scene& scene, const TimelineFrame& frame)
{
    const int width = std::min(frame.view.deviceWidth(), image.width() - origin.x());
    const int height = std::min(qRound(frame.view.size.height() * frame.view.scale), image.height() - origin.y());
    // Zero stands for a pixel that is left as it is.
    std::vector<QRgb> solid(frame.view.deviceWidth());
    std::vector<QRgb> tint(solid.size());
    std::vector<int> split(solid.size());
    std::vector<int> corners;
    for (std::size_t i = 0; i < frame.bands.size(); ++i) {
        const Band band = frame.bands[i];
        std::fill(solid.begin(), solid.end(), 0);
        std::fill(tint.begin(), tint.end(), 0);
        corners.clear();
        visitBoxes(scene, frame.view, band, frame.pictures[i], [&](const Box& box) {
            for (int x = box.x; x < box.x + box.width; ++x) {
                tint[x] = box.tint != 0 ? box.tint : solid[x];
                solid[x] = box.solid;
                split[x] = box.split;
            }
            if (box.rounded)
                corners.insert(corners.end(), {box.x, box.x + box.width - 1});
        });
        for (int y = std::max(band.covered, -band.top); y < std::min(band.height, height - band.top); ++y) {
            QRgb* pixels = reinterpret_cast<QRgb*>(image.scanLine(origin.y() + band.top + y)) + origin.x();
            // Without branches, so that it is vectorised.
            for (int x = 0; x < width; ++x) {
                const QRgb below = solid[x];
                const QRgb above = tint[x];
                const QRgb before = pixels[x];
                const QRgb color = y >= split[x] ? below : above;
                pixels[x] = color != 0 ? color : before;
            }
            if (y > 0 && y < band.height - 1)
                continue;
            for (const int x : corners) {
                if (x < width)
                    pixels[x] = mixColors(pixels[x], scene.theme.base().rgb(), 0.6);
            }
        }
    }
}

void drawRectangles(QPainter& painter, const Scene& scene, const TimelineFrame& frame)
{
    painter.save();
    painter.scale(1 / frame.view.scale, 1 / frame.view.scale);
    painter.setPen(Qt::NoPen);
    for (std::size_t i = 0; i < frame.bands.size(); ++i) {
        const Band band = frame.bands[i];
        std::vector<Box> boxes;
        visitBoxes(scene, frame.view, band, frame.pictures[i], [&](const Box& box) {
            // A viewer that antialiases shows the page between boxes that only touch, so each reaches under the next.
            if (!boxes.empty() && box.tint != 0 && boxes.back().x + boxes.back().width == box.x)
                ++boxes.back().width;
            boxes.push_back(box);
        });
        for (const Box& box : boxes) {
            if (box.split > 0 && box.tint != 0) {
                painter.setBrush(QColor(box.tint));
                painter.drawRect(QRectF(box.x, band.top, box.width, box.split));
            }
            painter.setBrush(QColor(box.solid));
            painter.drawRect(QRectF(box.x, band.top + box.split, box.width, band.height - box.split));
        }
    }
    painter.restore();
}

} // namespace

void paintBoxes(QPainter& painter, const Scene& scene, const TimelineFrame& frame)
{
    if (auto* image = dynamic_cast<QImage*>(painter.device())) {
        writeScanlines(*image, painter.deviceTransform().map(QPoint()), scene, frame);
        return;
    }
    std::size_t boxes = 0;
    for (const RowPicture& picture : frame.pictures)
        boxes += picture.runs.size() + picture.marks.size();
    if (boxes <= mostVectorBoxes) {
        drawRectangles(painter, scene, frame);
        return;
    }
    QImage image(frame.view.size * frame.view.scale, QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    writeScanlines(image, {}, scene, frame);
    painter.drawImage(QRect({}, frame.view.size), image);
}

} // namespace warpline
