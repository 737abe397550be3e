// All that is read from disk to put a trace on show: the trace, and the view that it starts with.
#pragma once

#include "model/query/opened_trace.h"
#include "model/view/kept_view.h"

#include <QString>

namespace warpline {

inline constexpr const char* traceFileFilter = "Traces (*.otf2 *.json *.json.gz *.sqlite *.nsys-rep *.qdrep *.otf)";

struct Opening {
    OpenedTrace trace;
    KeptView kept;
    SavedView view;
    QString notice;
};

/// Starts with the view in `viewFile`, if one is named, else with the kept one. For any thread. Throws Error.
Opening readOpening(const TraceRequest& request, const QString& viewFile, const OpenOptions& options);

/// To be called once it is on show, and its kept view therefore about to be rewritten.
void rememberOpening(const Opening& opening);

} // namespace warpline
