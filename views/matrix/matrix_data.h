// The cells of the communication matrix: which ranks they stand for, their values and their colours.
#pragma once

#include "model/query/traffic.h"
#include "views/core/chart_options.h"
#include "views/core/theme.h"

#include <QImage>

namespace warpline {

/// In the order of matrixValueOption().
enum class MatrixValue : std::uint8_t { Count, Bytes, MeanSize, Time, MeanTime, Rate };

OptionSpec matrixValueOption();

/// Empty where no message has a time.
std::optional<double> trafficValue(const Traffic& traffic, MatrixValue value);
QString trafficValueText(double amount, MatrixValue value);

/// One side of the matrix: a stretch of the ranks or nodes that the filter keeps, several to a bin if they are many.
class MatrixAxis {
public:
    MatrixAxis() = default;

    /// `key` names the option that holds its stretch, like "16-31".
    MatrixAxis(const Definitions& definitions, const Filter& filter, const ChartOptions& options, const char* key,
               std::size_t mostBins);

    int size() const { return static_cast<int>(m_bins.count); }
    const RankBins& bins() const { return m_bins; }
    std::size_t perBin() const { return m_perBin; }
    bool byNode() const { return m_byNode; }
    bool isZoomed() const { return m_last - m_first < m_units.size(); }

    /// The number or name of the first in a bin.
    QString tick(const Definitions& definitions, int bin) const;

    /// "3", "32-63" or node names, as they are.
    std::string members(const Definitions& definitions, int bin) const;

    /// "Rank 3", "ranks 32-63".
    QString title(const Definitions& definitions, int bin) const;

    /// The option's value for these bins, both included.
    std::string stretchOf(int firstBin, int lastBin) const;

    /// The option's value after a zoom by `factor` around the place `share`, from 0 to 1.
    std::string zoomed(double factor, double share) const;

private:
    std::string stretchText(std::size_t first, std::size_t last) const;
    std::pair<std::size_t, std::size_t> placesOf(int bin) const;

    std::vector<std::uint32_t> m_units; ///< Numbers of ranks or nodes, ascending.
    std::size_t m_first = 0; ///< Places in m_units; the last is outside.
    std::size_t m_last = 0;
    std::size_t m_perBin = 1;
    bool m_byNode = false;
    RankBins m_bins;
};

struct MatrixData {
    const Traffic& at(QPoint cell) const { return cells[cell.y() * receivers.size() + cell.x()]; }

    Scope scope;
    MatrixAxis senders;
    MatrixAxis receivers;
    std::vector<Traffic> cells;
    MatrixValue value = MatrixValue::Count;
    bool logarithmic = false;
    double low = 0; ///< The ends of the colour scale.
    double high = 0;
    QImage colors; ///< A pixel for each cell.
    QString note;
    QString emptyReason; ///< Empty if there are messages.
};

MatrixData makeMatrixData(const Scene& scene, const Scope& scope, const ChartOptions& options, std::size_t mostBins,
                          const std::stop_token& stop);

/// The colour at a place of the scale, from 0 to 1.
QRgb matrixColor(const Theme& theme, double share);

} // namespace warpline
