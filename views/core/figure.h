// A chart as it goes into an exported picture. The title and the legend are added around it.
#pragma once

#include "model/query/scope.h"
#include "views/core/theme.h"

class QPainter;
class QRect;

namespace warpline {

struct Figure {
    int height = 0; ///< What suits the content, where the user names no height.
    std::vector<Group> legend;

    /// Paints all of the chart into the rectangle, and returns a note to stand beside the title.
    std::function<QString(QPainter&, const QRect&)> paint;
    std::string warning; ///< For the user, if an option does not fit what the queries found and was passed over.
};

/// Runs queries, on any thread.
using FigureMaker = std::function<Figure(const Scene&, const Scope&, const std::stop_token&)>;

} // namespace warpline
