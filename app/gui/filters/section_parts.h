// What the columns of the filter dialog have in common.
#pragma once

#include "app/gui/appearance.h"
#include "app/gui/filters/checked_field.h"
#include "model/query/scope.h"
#include "model/trace/errors.h"

#include <QFormLayout>
#include <QLabel>
#include <QVBoxLayout>

namespace warpline {

/// A column under a heading, which starts with these labelled fields.
inline QVBoxLayout* sectionColumn(const QString& heading, const std::vector<std::pair<QString, CheckedField*>>& fields)
{
    auto* column = new QVBoxLayout(new QWidget);
    column->setContentsMargins({});
    column->addWidget(plainLabel(heading, "heading"));
    auto* form = new QFormLayout;
    column->addLayout(form);
    for (const auto& field : fields)
        form->addRow(field.first, field.second);
    return column;
}

template <class Value, class Format>
void showBounds(CheckedField& field, const Bounds<Value>& bounds, Format format)
{
    field.setText(bounds.least ? format(*bounds.least) : "", 0);
    field.setText(bounds.most ? format(*bounds.most) : "", 1);
}

template <class Value, class Parse>
bool readBounds(CheckedField& field, Bounds<Value>& bounds, Parse parse)
{
    return field.check([&] {
        const auto valueAt = [&](int place) {
            return field.text(place).empty() ? std::nullopt : std::optional(parse(field.text(place)));
        };
        bounds = {valueAt(0), valueAt(1)};
        if (bounds.least && bounds.most && *bounds.least > *bounds.most)
            throw Error("The first limit lies above the second. Swap them, or leave one empty.");
    });
}

} // namespace warpline
