// Checks and their differences in words, as plain text that is safe to show.
#pragma once

#include "app/gui/compare/value_findings.h"

#include <QStringList>

namespace warpline {

QString errorText(double error);
QString figureText(std::uint64_t count);
QString verdictText(values::Verdict verdict);

/// "“field”, occurrence 7 on rank 1".
QString checkText(const values::CheckKey& key);

/// "At solver.c:12, after kernel relax." It may be empty.
QString contextText(const CheckContext& context);

/// The first divergence, or that there is none.
QString outcomeText(const ValueFindings& findings);

/// Where the first divergence is, and what the view leaves out.
QString outcomeDetails(const ValueFindings& findings);

QString damageText(const values::ValueComparison& comparison);
QStringList checkToolTip(const values::CheckResult& result);

} // namespace warpline
