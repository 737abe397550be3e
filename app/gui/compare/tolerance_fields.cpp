#include "app/gui/compare/tolerance_fields.h"

#include "app/gui/appearance.h"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>

#include <cmath>

namespace warpline {

namespace {

std::optional<double> typedTolerance(const QLineEdit* field)
{
    bool valid = false;
    const double value = field->text().toDouble(&valid);
    return valid && std::isfinite(value) && value >= 0 ? std::optional(value) : std::nullopt;
}

} // namespace

ToleranceFields::ToleranceFields()
{
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(plainLabel("Tolerance", "heading"));
    m_absolute = addField("Absolute", "The largest difference that is allowed, such as 1e-9.");
    m_relative = addField("Relative", "The same, as a share of the base value's magnitude.");
    m_ulps = addField("ULP", "The same, in units in the last place.");
    m_pause.setSingleShot(true);
    m_pause.setInterval(700);
    connect(&m_pause, &QTimer::timeout, this, &ToleranceFields::changed);
}

QLineEdit* ToleranceFields::addField(const QString& title, const QString& toolTip)
{
    auto* field = new QLineEdit;
    field->setObjectName(title.toLower() + "-tolerance");
    field->setAccessibleName(title + " tolerance");
    field->setPlaceholderText("none");
    field->setToolTip(toolTip + "\nValues agree if any tolerance allows it. With none, they must be equal.");
    field->setFixedWidth(5 * fontMetrics().height());
    QLabel* label = plainLabel(title, "muted");
    label->setIndent(fontMetrics().height() / 3);
    layout()->addWidget(label);
    layout()->addWidget(field);
    connect(field, &QLineEdit::textChanged, &m_pause, qOverload<>(&QTimer::start));
    connect(field, &QLineEdit::returnPressed, this, [this] {
        m_pause.stop();
        emit changed();
    });
    return field;
}

values::Tolerance ToleranceFields::tolerance() const
{
    bool valid = false;
    const std::uint64_t ulps = m_ulps->text().toULongLong(&valid);
    return {typedTolerance(m_absolute), typedTolerance(m_relative), valid ? std::optional(ulps) : std::nullopt};
}

QString ToleranceFields::problem() const
{
    const values::Tolerance read = tolerance();
    const auto filled = [](const QLineEdit* field) { return !field->text().trimmed().isEmpty(); };
    if (filled(m_absolute) && !read.absolute)
        return "The absolute tolerance must be a number of 0 or more, such as 1e-9.";
    if (filled(m_relative) && !read.relative)
        return "The relative tolerance must be a number of 0 or more, such as 1e-6.";
    if (filled(m_ulps) && !read.ulps)
        return "The tolerance in ULP must be a whole number of 0 or more, such as 4.";
    return {};
}

} // namespace warpline
