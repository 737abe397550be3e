// One call of the program into MPI. A handler gets it with references to the arguments, and may replace them before
// it runs the call.
#pragma once

#include "collector/core/recorder.h"
#include "collector/journal/mpi_records.h"
#include "collector/mpi/wrappers/library.h"

#include <tuple>

namespace warpline::mpi {

class Call {
public:
    template <class Invoke>
    Call(std::uint64_t start, Invoke& invoke)
        : m_start(start)
        , m_context(&invoke)
        , m_invoke([](void* context) { return (*static_cast<Invoke*>(context))(); })
    {
    }

    /// Calls MPI, and returns whether that succeeded.
    bool run()
    {
        m_hasRun = true;
        m_result = m_invoke(m_context);
        m_end = collector::now();
        return m_result == MPI_SUCCESS;
    }

    /// For a handler that goes on working after run().
    void extend() { m_end = collector::now(); }

    bool hasRun() const { return m_hasRun; }
    bool hasReturned() const { return m_end != 0; }
    int result() const { return m_result; }
    std::uint64_t start() const { return m_start; }
    std::uint64_t end() const { return m_end; }

private:
    std::uint64_t m_start;
    std::uint64_t m_end = 0;
    void* m_context;
    int (*m_invoke)(void*);
    int m_result = MPI_SUCCESS;
    bool m_hasRun = false;
};

/// The argument that has `Skip` others after it.
template <std::size_t Skip = 0>
auto& fromEnd(auto&... arguments)
{
    return std::get<sizeof...(arguments) - 1 - Skip>(std::tie(arguments...));
}

/// Appends an event whose fields after the head are given. It is flattened to keep the record in registers: reading
/// two narrow fields back from the stack as one word stalls the processor.
template <class Record>
[[gnu::flatten]] bool append(std::uint32_t id, auto... fields)
{
    return collector::appendEvent(Record{journal::headOf<Record>(id), fields...});
}

/// The handler of calls that are only timed.
void plain(Call& call, auto&...)
{
    call.run();
}

} // namespace warpline::mpi
