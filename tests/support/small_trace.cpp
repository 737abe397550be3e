#include "tests/support/small_trace.h"

#include "model/export/table_writer.h"
#include "model/query/functions.h"

#include <fmt/format.h>

#include <set>

namespace warpline::test {

SmallTrace::SmallTrace(std::uint32_t ranks, std::uint64_t ticksPerSecond)
    : m_writer(m_folder / "run", "Test", ticksPerSecond, 256 << 10)
{
    std::vector<std::uint64_t> world;
    for (std::uint32_t rank = 0; rank < ranks; ++rank) {
        const OTF2_LocationGroupRef process = m_writer.addProcess(fmt::format("MPI Rank {}", rank), "node");
        world.push_back(m_writer.addThread(process, "Master thread"));
    }
    m_writer.setRanks(OTF2_PARADIGM_MPI, world);
    m_writer.addCommunicator("world", world);
}

SmallTrace& SmallTrace::calls(OTF2_LocationRef location, const std::string& script)
{
    std::istringstream words(script);
    OTF2_TimeStamp time = 0;
    char sign = 0;
    for (std::string name; words >> time >> sign >> name;) {
        const OTF2_RegionRef region
            = m_writer.region(name, name.starts_with("MPI") ? OTF2_PARADIGM_MPI : OTF2_PARADIGM_USER);
        (sign == '+' ? OTF2_EvtWriter_Enter : OTF2_EvtWriter_Leave)(events(location), nullptr, time, region);
        m_last = std::max(m_last, time);
    }
    return *this;
}

SmallTrace& SmallTrace::send(OTF2_LocationRef from, std::uint32_t to, OTF2_TimeStamp time, std::uint64_t bytes)
{
    calls(from, fmt::format("{}+MPI_Send", time));
    OTF2_EvtWriter_MpiSend(events(from), nullptr, time, to, 0, 0, bytes);
    return calls(from, fmt::format("{}-MPI_Send", time + 1));
}

SmallTrace& SmallTrace::receive(OTF2_LocationRef to, std::uint32_t from, OTF2_TimeStamp time, std::uint64_t bytes)
{
    calls(to, fmt::format("{}+MPI_Recv", time));
    OTF2_EvtWriter_MpiRecv(events(to), nullptr, time, from, 0, 0, bytes);
    return calls(to, fmt::format("{}-MPI_Recv", time + 1));
}

std::filesystem::path SmallTrace::anchor()
{
    if (m_anchor.empty())
        m_anchor = m_writer.finish(0, m_last);
    return m_anchor;
}

std::string reportText(const Trace& trace, std::string_view report)
{
    std::stringstream csv;
    writeReport(csv, TableFormat::Csv, findReport(report), trace, {trace.definitions().wholeRange()});
    const char end = csv.str().ends_with("\r\n") ? '\r' : '\n';
    std::vector<std::string> lines;
    for (std::string line; std::getline(csv, line, end) && (end == '\n' || csv.ignore());)
        lines.push_back(line);
    return fmt::to_string(fmt::join(lines.begin() + 1, lines.end(), " | "));
}

std::string functionsText(const Trace& trace, std::optional<TimeRange> range)
{
    std::multiset<std::string> rows;
    for (const FunctionStatistics& row : queryFunctions(trace, {range.value_or(trace.definitions().wholeRange())})) {
        rows.insert(fmt::format("{} {} {} {}", trace.definitions()[row.function].name, row.calls, row.inclusive.count(),
                                row.exclusive.count()));
    }
    return fmt::to_string(fmt::join(rows, ", "));
}

std::string problemsText(const Trace& trace)
{
    std::vector<std::string> rows;
    for (const Problem& problem : trace.definitions().problems)
        rows.push_back(fmt::format("{} {}", problemName(problem.kind), problem.count));
    return fmt::to_string(fmt::join(rows, ", "));
}

} // namespace warpline::test
