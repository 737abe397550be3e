// Which colour means which group. It flows onto further lines where it must.
#pragma once

#include "views/core/theme.h"

class QPainter;
class QRect;

namespace warpline {

/// The groups that are painted anywhere in the trace.
std::vector<Group> groupsInUse(const Definitions& definitions);

int legendHeight(const Scene& scene, const std::vector<Group>& groups, int width);
void paintLegend(QPainter& painter, const Scene& scene, const std::vector<Group>& groups, const QRect& area);

/// A small rounded square of `color`, at the left of `area`. Returns the width that it takes, its gap included.
int paintSwatch(QPainter& painter, const Scene& scene, const QRect& area, const QColor& color);

} // namespace warpline
