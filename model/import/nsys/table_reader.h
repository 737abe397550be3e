// What the reading of any table of events needs, and the functions that read them. One reader is for one thread.
#pragma once

#include "model/import/nsys/export_file.h"
#include "model/import/staging/stage_writer.h"

namespace warpline::nsys {

/// Of calls over the very same span, those of an earlier layer are the outer ones.
enum class Layer : std::uint8_t { Annotation, Directive, Library, Mpi, Api, System, Overhead };

/// A table, or some of its rows.
struct TablePart {
    std::string table;
    std::optional<RowRange> rows;
};

class TableReader {
public:
    TableReader(ExportFile& exportFile, Stage& target, TablePart part);

    const std::string& table() const { return m_part.table; }

    /// The rows of this reader's part.
    Rows rows(std::string_view columns, std::string_view clauses = {});

    /// Of a row whose first columns are `start` and `end`. A row without one is counted as a problem.
    std::optional<Span> span(const Rows& row);
    std::optional<std::int64_t> time(const Rows& row);

    /// Rises with each call.
    std::uint64_t order(Layer layer) { return std::uint64_t{indexOf(layer)} << 56 | m_order++; }

    /// The thread or process that a column names.
    GlobalId owner(const Rows& row, int column) const { return row.number(column).value_or(file.firstProcess); }

    TrackId track(const TrackKey& key, Interest interest);
    TrackId threadTrack(GlobalId thread, Interest interest) { return track({TrackKind::Thread, thread}, interest); }

    /// An entry of StringIds. A missing one is counted as a problem.
    std::string_view text(std::optional<std::int64_t> id);
    FunctionId function(std::optional<std::int64_t> nameId, Group group);

    /// These add to the latest event. `name` and `text` must outlive the reader.
    void fact(std::string_view name, ValueType type, std::uint64_t bits);
    void numberFact(std::string_view name, std::optional<std::int64_t> value);
    void wordFact(std::string_view name, std::string_view text);
    void correlate(std::optional<std::int64_t> id);

    void problem(ProblemKind kind, std::string_view detail = {});

    /// Hands over the events and problems.
    void finish();

    ExportFile& file;
    Stage& stage;
    Database database;
    StageWriter writer;

private:
    StringId word(std::string_view text);

    TablePart m_part;
    std::uint64_t m_order;
    bool m_absoluteTimes = false;
    std::map<TrackKey, Track> m_tracks;
    std::unordered_map<std::uint64_t, FunctionId> m_functions;
    std::unordered_map<std::string_view, StringId> m_words;
};

void readKernels(TableReader& reader);
void readCopies(TableReader& reader);
void readMemsets(TableReader& reader);
void readGraphs(TableReader& reader);
void readGpuFaults(TableReader& reader);

void readNvtx(TableReader& reader);
void readSystemCalls(TableReader& reader);
void readOpenMp(TableReader& reader);
void readOpenAcc(TableReader& reader);
void readLibraryCalls(TableReader& reader);
void readOverhead(TableReader& reader);
void readDiagnostics(TableReader& reader);

/// These need their whole table.
void readSamples(TableReader& reader);
void readMemoryUse(TableReader& reader);
void readCpuFaults(TableReader& reader);

void readGpuMetrics(TableReader& reader);

} // namespace warpline::nsys
