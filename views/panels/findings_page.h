// A diagnosis as cards of plain text with links, and as text for the clipboard.
#pragma once

#include "model/analysis/findings.h"
#include "views/core/view_state.h"

class QWidget;

namespace warpline {

QWidget* createFindingsPage(const ViewState& state, const Diagnosis& diagnosis,
                            const std::function<void(const Evidence&)>& follow);

QString diagnosisAsPlainText(const Definitions& definitions, const Diagnosis& diagnosis);

} // namespace warpline
