// One colour for a marker's flag in the ruler and its swatch in the list.
#pragma once

#include "views/core/theme.h"

namespace warpline {

inline QColor markerColor(const Theme& theme, const Marker& marker)
{
    return marker.own ? theme.accent() : theme.muted();
}

} // namespace warpline
