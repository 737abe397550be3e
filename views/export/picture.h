// A chart as a finished picture, with title and legend. These run queries, and may be called on any thread.
#pragma once

#include "views/core/figure.h"

#include <QImage>

namespace warpline {

struct PictureRequest {
    Trace trace;
    Scope scope;
    QString title;
    FigureMaker makeFigure;
    Theme theme;
    int width = 1600;
    int height = 0; ///< Zero lets the chart choose.
    double scale = 1; ///< An image's pixels for each unit of width and height.
};

QImage renderPicture(const PictureRequest& request, const std::stop_token& stop = {});

/// PNG, SVG or PDF, as the name ends. Throws Error, and then leaves no file behind.
void writePicture(const std::filesystem::path& path, const PictureRequest& request, const std::stop_token& stop = {});

} // namespace warpline
