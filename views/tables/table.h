// A summary as a value: rows of plain figures, which the screen, the pictures and CSV all read. A figure is put into
// words only when it is shown, so a table may have very many rows.
#pragma once

#include "model/query/kernel_classes.h"
#include "model/report/report.h"

#include <QString>

#include <climits>
#include <deque>
#include <optional>

namespace warpline {

struct Selection;

enum class ColumnKind : std::uint8_t { Label, Count, Duration, Bytes, Rate, Ratio, Percent, Magnitude, Bar, Histogram };

/// For TableColumn::expendable: from here up, a column also makes way for a long name.
inline constexpr int lessThanAName = 6;

/// For TableColumn::expendable: it appears only in the tooltip and in CSV.
inline constexpr int neverShown = INT_MAX;

struct TableColumn {
    std::string_view key; ///< Its name in CSV, with the unit, and in the option `sort`.
    QString title; ///< Empty for a column that only CSV has.
    ColumnKind kind = ColumnKind::Label;
    int expendable = 0; ///< Where room is short, columns are left out from the highest of these down. Zero stays.

    std::size_t field = 0; ///< Its place among a row's cells. The rest is set by SummaryTable::finish().
    QString widest;
};

struct TableCell {
    Cell value; ///< As CSV has it. Empty if unknown.
    QString label; ///< In a column of labels, what is shown.
    double place = 0; ///< What a label or a histogram sorts by, before its text.
};

struct TableRow {
    std::vector<TableCell> cells; ///< One for each column that the table was given.
    Group group = Group::Application;
    FunctionId function = FunctionId::None; ///< If it has one, it has that one's colour, and else its group's.
    int depth = 0; ///< In a tree.
};

/// Its cells borrow text from `trace` and from keep(), so it stays where it is made.
class SummaryTable {
public:
    SummaryTable(Trace source, Scope sourceScope);
    SummaryTable(const SummaryTable&) = delete;
    SummaryTable& operator=(const SummaryTable&) = delete;

    std::string_view keep(std::string text) { return m_texts.emplace_back(std::move(text)); }

    /// Once the rows are in. Moves the column `measure` next to the labels, with a bar for it, and sorts by it unless
    /// `sortKey` is set.
    void finish(std::string_view measure);

    /// A bar's value is its share in percent, and empty for a measure that does not add up.
    Cell valueAt(std::size_t row, const TableColumn& column) const;
    QString textAt(std::size_t row, const TableColumn& column) const;

    /// From 0 to 1.
    std::optional<double> barLength(std::size_t row, const TableColumn& column) const;

    /// Whether the row's measure is under `acceptable`.
    bool fallsShort(std::size_t row) const;

    /// The row's labels.
    QString titleOf(std::size_t row) const;

    /// Every column, since a narrow panel leaves some out, and with exact figures.
    QStringList describe(std::size_t row) const;

    Trace trace;
    Scope scope;
    std::vector<TableColumn> columns; ///< Labels first.
    std::vector<TableRow> rows;
    std::vector<DurationHistogram> histograms; ///< One for each row, or none.
    std::string_view sortKey;
    std::optional<double> whole; ///< What shares are taken of, if not the sum of the rows.
    std::optional<double> acceptable; ///< For a measure that is a ratio: rows under it are marked.
    bool rowsAreGroups = false;
    QString note;
    QString emptyReason;

    /// These two run on any thread. The scope is the table's, or narrower. Without the first a row has no
    /// list, and without either it leads nowhere.
    std::function<Listing(std::size_t row, const Scope&, const std::stop_token&)> list;
    std::function<std::optional<Call>(std::size_t row, const std::stop_token&)> findLongest;

    /// The rows that a selection belongs to. Quick, but it may throw as a query does.
    std::function<std::vector<std::size_t>(const Selection&)> rowsOf;

private:
    std::deque<std::string> m_texts;
    double m_largest = 0;
};

std::optional<double> numberIn(const Cell& value);

} // namespace warpline
