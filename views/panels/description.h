// Calls, messages and markers in words: in full for the selection panel, and in brief for tooltips.
#pragma once

#include "model/query/details.h"

#include <QStringList>

#include <variant>

namespace warpline {

/// Where a link leads, if anywhere.
using LinkTarget = std::variant<std::monostate, CallId, MessageId>;

struct DescriptionLine {
    QString label;
    QString text;
    LinkTarget target;
};

struct Description {
    QString title;
    QString kind;
    std::vector<DescriptionLine> lines;
    std::size_t leading = 0; ///< So many lines say where it is and where it leads. Its attributes follow.
};

Description describe(const Definitions& definitions, const CallDetails& details);

/// Looks up the calls at its ends.
Description describe(const Trace& trace, const Message& message);

QStringList summarize(const Definitions& definitions, const Call& call);
QStringList summarize(const Definitions& definitions, const Message& message);
QStringList summarize(const Marker& marker);

} // namespace warpline
