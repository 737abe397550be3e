// What is wrong with the trace, and what was done about it.
#pragma once

#include "views/core/panel.h"

#include <iosfwd>

namespace warpline {

class ProblemPanel : public Panel {
public:
    explicit ProblemPanel(ViewState& state);

    QSize sizeHint() const override;
};

void writeProblemsAsCsv(std::ostream& out, const Definitions& definitions);

} // namespace warpline
