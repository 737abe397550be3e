// Asks which trace to open on another machine, or which part of a trace.
#pragma once

#include "model/query/opened_trace.h"

class QWidget;

namespace warpline {

enum class OpenDialogKind : std::uint8_t { Remote, Part };

/// Returns at once. Its fields start as in `offered`.
void showOpenDialog(QWidget* window, OpenDialogKind kind, const TraceRequest& offered,
                    const std::function<void(const TraceRequest&)>& open);

} // namespace warpline
