#include "views/matrix/matrix_data.h"

#include "model/report/units.h"
#include "views/core/text.h"

#include <algorithm>
#include <cmath>

namespace warpline {

namespace {

void fitMatrixScale(MatrixData& data)
{
    double leastPositive = HUGE_VAL;
    for (const Traffic& traffic : data.cells) {
        if (const double amount = trafficValue(traffic, data.value).value_or(0); amount > 0) {
            leastPositive = std::min(leastPositive, amount);
            data.high = std::max(data.high, amount);
        }
    }
    if (data.logarithmic && data.high > 0)
        data.low = leastPositive;
}

QRgb trafficColor(const Theme& theme, const MatrixData& data, const Traffic& traffic)
{
    const std::optional<double> amount = trafficValue(traffic, data.value);
    if (!amount)
        return (traffic.count == 0 ? theme.band() : theme.muted()).rgb();
    if (*amount <= 0 || data.low == data.high)
        return matrixColor(theme, *amount > 0 ? 1 : 0);
    return matrixColor(
        theme, data.logarithmic ? std::log(*amount / data.low) / std::log(data.high / data.low) : *amount / data.high);
}

} // namespace

OptionSpec matrixValueOption()
{
    return {"value",
            "Value",
            OptionKind::Choice,
            {{"count", "Count"},
             {"bytes", "Bytes"},
             {"mean-size", "Mean size"},
             {"time", "Time"},
             {"mean-time", "Mean time"},
             {"rate", "Rate"}}};
}

std::optional<double> trafficValue(const Traffic& traffic, MatrixValue value)
{
    const auto ratio = [](double part, double whole) { return whole > 0 ? std::optional(part / whole) : std::nullopt; };
    const auto time = static_cast<double>(traffic.time.count());
    if (traffic.count == 0)
        return std::nullopt;
    switch (value) {
    case MatrixValue::Count:
        return traffic.count;
    case MatrixValue::Bytes:
        return traffic.bytes;
    case MatrixValue::MeanSize:
        return ratio(traffic.bytes, traffic.count);
    case MatrixValue::Time:
        return traffic.timed > 0 ? std::optional(time) : std::nullopt;
    case MatrixValue::MeanTime:
        return ratio(time, traffic.timed);
    case MatrixValue::Rate:
        break;
    }
    return ratio(1e9 * traffic.timedBytes, time);
}

QString trafficValueText(double amount, MatrixValue value)
{
    if (value == MatrixValue::Count)
        return QString::fromStdString(amount < 1e5 ? formatCount(std::llround(amount)) : formatMagnitude(amount));
    if (value == MatrixValue::Time || value == MatrixValue::MeanTime)
        return QString::fromStdString(formatDuration(amount));
    return QString::fromStdString(formatBytes(amount) + (value == MatrixValue::Rate ? "/s" : ""));
}

QRgb matrixColor(const Theme& theme, double share)
{
    // A tiny cell at one end of the scale cannot be told from the empty ones around it.
    return heatColor(theme.dark ? 0.2 + 0.8 * share : 0.85 * share);
}

MatrixData makeMatrixData(const Scene& scene, const Scope& scope, const ChartOptions& options, std::size_t mostBins,
                          const std::stop_token& stop)
{
    const Definitions& definitions = scene.definitions();
    MatrixData data{.scope = scope,
                    .senders = {definitions, scope.filter, options, "senders", mostBins},
                    .receivers = {definitions, scope.filter, options, "receivers", mostBins},
                    .value = static_cast<MatrixValue>(chosenPlace(matrixValueOption(), options)),
                    .logarithmic = options.get("scale") == "log"};
    data.cells = queryTraffic(scene.trace, scope, data.senders.bins(), data.receivers.bins(), stop);
    fitMatrixScale(data);
    data.colors = QImage(data.receivers.size(), data.senders.size(), QImage::Format_RGB32);
    std::uint64_t messages = 0;
    for (int y = 0; y < data.colors.height(); ++y) {
        for (int x = 0; x < data.colors.width(); ++x) {
            data.colors.setPixel(x, y, trafficColor(scene.theme, data, data.at({x, y})));
            messages += data.at({x, y}).count;
        }
    }

    const bool zoomed = data.senders.isZoomed() || data.receivers.isZoomed();
    data.note
        = (data.logarithmic ? "log scale · " : "") + countText(messages, "message") + (zoomed ? " in this block" : "");
    if (definitions.messages == 0)
        data.emptyReason = "This trace has no point-to-point messages";
    else if (messages == 0 && !zoomed)
        data.emptyReason
            = scope.filter == Filter{} ? "No messages in this range" : "No messages in this range pass the filter";
    return data;
}

} // namespace warpline
