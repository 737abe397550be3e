// Fits a saved view to a trace that it may not have been made for.
#pragma once

#include "model/view/saved_view.h"

namespace warpline {

struct FittedView {
    SavedView view; ///< Its annotations are all there, also those that find nothing in this trace.
    std::vector<std::string> misfits; ///< A phrase for each thing that the trace lacks: "ranks 4-7".

    // In these two cases the view now takes in all of the trace, so it shows more than it was meant to.
    bool lostRange = false;
    bool lostRanks = false;
};

FittedView fitView(SavedView view, const Definitions& definitions);

/// "functions a, b, c and 12 more".
std::string listOfNames(std::string_view noun, const std::vector<std::string>& names);

/// One sentence, or nothing if all fits.
std::string misfitNotice(const std::vector<std::string>& misfits);

/// Adds those of `more` that `markers` lacks.
void mergeMarkers(std::vector<Marker>& markers, const std::vector<Marker>& more,
                  const std::vector<Marker>& except = {});

} // namespace warpline
