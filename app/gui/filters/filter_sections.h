// The columns of the filter dialog. Each shows some parts of a filter, and reads them back.
#pragma once

#include "model/query/scope.h"
#include "views/core/theme.h"

#include <QWidget>

namespace warpline {

struct FilterSection {
    QWidget* widget = nullptr;
    std::function<void(const Filter&)> show;

    /// Puts the parts into a filter. If one cannot be read, says why beside its field and returns false.
    std::function<bool(Filter&)> read;
};

FilterSection processSection(const Scene& scene);
FilterSection functionSection(const Scene& scene);
FilterSection messageSection(const Scene& scene);

} // namespace warpline
