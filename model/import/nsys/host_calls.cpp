// The tables that hold plain calls of a thread, and the profiler's messages.
#include "model/import/nsys/table_reader.h"

#include <re2/re2.h>

namespace warpline::nsys {
namespace {

enum HostColumn { HostThread = 2, HostName, HostOwnColumns };

/// Each library is traced by itself, so its calls need not nest with those of another. Returns whether it was added.
bool addHostCall(TableReader& reader, const Rows& row, FunctionId function, Layer layer, Interest interest)
{
    const auto span = reader.span(row);
    if (span) {
        const TrackId track = reader.threadTrack(reader.owner(row, HostThread), interest);
        reader.writer.call(track, function, *span, reader.order(layer));
        reader.writer.mayOverlap();
    }
    return span.has_value();
}

void readHostCalls(TableReader& reader, Group group, Layer layer, Interest interest)
{
    for (Rows row = reader.rows("start end globalTid nameId"); row.next();)
        addHostCall(reader, row, reader.function(row.number(HostName), group), layer, interest);
}

Group systemGroupOf(std::string_view name)
{
    static const RE2 threads(
        "^(pthread_|sem_|sig|sched_|mtx_|cnd_|thrd_|wait|exec|v?fork|futex|pause|kill|system)|sleep", RE2::Latin1);
    return RE2::PartialMatch({name.data(), name.size()}, threads) ? Group::Threads : Group::Io;
}

} // namespace

void readSystemCalls(TableReader& reader)
{
    std::unordered_map<std::int64_t, FunctionId> functions;
    for (Rows row = reader.rows("start end globalTid nameId"); row.next();) {
        const auto [entry, added] = functions.try_emplace(row.number(HostName).value_or(-1));
        if (added) {
            const std::string_view name = reader.text(row.number(HostName));
            entry->second = reader.stage.function(name, systemGroupOf(name));
        }
        addHostCall(reader, row, entry->second, Layer::System, Interest::System);
    }
}

void readOpenMp(TableReader& reader)
{
    readHostCalls(reader, Group::OpenMp, Layer::Directive, Interest::Calls);
}

void readOpenAcc(TableReader& reader)
{
    enum { File = HostOwnColumns, Line, Function, Kernel, Variable, Bytes };
    for (Rows row = reader.rows("start end globalTid nameId srcFile lineNo funcName kernelName varName bytes");
         row.next();) {
        const FunctionId function = reader.function(row.number(HostName), Group::OpenAcc);
        if (!addHostCall(reader, row, function, Layer::Directive, Interest::Calls))
            continue;
        for (const auto& [name, column] :
             {std::pair("File", File), {"Function", Function}, {"Kernel", Kernel}, {"Variable", Variable}}) {
            if (const auto id = row.number(column))
                reader.wordFact(name, reader.text(id));
        }
        reader.numberFact("Line", row.number(Line));
        reader.numberFact("Bytes", row.number(Bytes));
    }
}

void readLibraryCalls(TableReader& reader)
{
    readHostCalls(reader, Group::Application, Layer::Library, Interest::Calls);
}

void readOverhead(TableReader& reader)
{
    readHostCalls(reader, Group::Overhead, Layer::Overhead, Interest::Overhead);
}

void readDiagnostics(TableReader& reader)
{
    constexpr std::int64_t warning = 2;
    constexpr std::int64_t error = 3;
    // "Not all CUDA events might have been collected" is left out: it comes whenever a capture ends before its program.
    static const RE2 lost(R"((?i)\b(lost|dropped|discarded|overflow|incomplete|throttled)|could not allocate)",
                          RE2::Latin1);
    for (Rows row = reader.rows("severity text"); row.next();) {
        const std::string_view text = row.text(1).value_or("");
        const std::int64_t severity = row.number(0).value_or(0);
        if ((severity == warning || severity == error) && RE2::PartialMatch({text.data(), text.size()}, lost))
            reader.problem(ProblemKind::DroppedRecords, text);
        else if (severity == error)
            reader.problem(ProblemKind::NotRecorded, text);
    }
}

} // namespace warpline::nsys
