// The keys that zoom and pan, wherever there is a timeline.
#pragma once

#include "views/core/view_state.h"

#include <QKeySequence>

namespace warpline {

struct ZoomKey {
    const char* text;
    QList<QKeySequence> keys;
    void (*run)(ViewState&);
};

/// The last shows the whole trace.
inline std::vector<ZoomKey> zoomKeys()
{
    return {{"Zoom &In", {Qt::Key_W, Qt::Key_Plus}, [](ViewState& state) { state.zoomBy(0.7); }},
            {"Zoom &Out", {Qt::Key_S, Qt::Key_Minus}, [](ViewState& state) { state.zoomBy(1 / 0.7); }},
            {"Pan &Left", {Qt::Key_A}, [](ViewState& state) { state.panBy(-0.15); }},
            {"Pan &Right", {Qt::Key_D}, [](ViewState& state) { state.panBy(0.15); }},
            {"&Whole Trace", {Qt::Key_Home}, [](ViewState& state) { state.zoomTo(state.definitions().wholeRange()); }}};
}

} // namespace warpline
