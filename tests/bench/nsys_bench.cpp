// The first open of an Nsight Systems export, at sizes ten times apart.
#include "model/query/trace.h"
#include "tests/support/scratch.h"

#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <sqlite3.h>

namespace warpline::bench {
namespace {

constexpr std::int64_t nsysRowsPerStep = 10;

/// Four ranks in a ring. Each step is a range around a launch, a copy, a wait and an exchange of messages.
constexpr std::string_view nsysRingSql = R"(
PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
CREATE TABLE StringIds(id INTEGER PRIMARY KEY, value);
INSERT INTO StringIds(value) VALUES ('stencil(float *)'), ('cudaLaunchKernel_v7000'), ('cudaMemcpyAsync_v3020'),
    ('cudaStreamSynchronize_v3020'), ('MPI_Sendrecv'), ('ioctl');
CREATE TEMP TABLE s AS WITH n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT {})
    SELECT i % 4 AS r, (i % 4 + 9) * 16777217 AS id, i / 4 * 3 + 1 AS c, i / 4 * 100000 + i * 7919 % 1000 AS t FROM n;
CREATE TABLE MPI_RANKS AS SELECT id AS globalTid, r AS rank FROM s LIMIT 4;
CREATE TABLE MPI_COMMUNICATORS AS SELECT r AS rank, 1 AS commHandle, r AS localRank, 4 AS size FROM s LIMIT 4;
CREATE TABLE NVTX_EVENTS AS SELECT t AS start, t + 95000 AS end, 59 AS eventType, id AS globalTid, 'step' AS text FROM s;
CREATE TABLE OSRT_API AS SELECT t + 2000 AS start, t + 3000 AS end, id AS globalTid, 6 AS nameId FROM s;
CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME AS SELECT t + 1000 + k * 9000 AS start, t + 9000 + k * k * 13000 AS end,
    id AS globalTid, c + k AS correlationId, 2 + k AS nameId FROM s CROSS JOIN (SELECT 0 AS k UNION SELECT 2);
INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME SELECT t + 10000, t + 15000, id, c + 1, 3 FROM s;
CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL AS SELECT t + 12000 AS start, t + 50000 + c % 977 AS end, id AS globalPid,
    r AS deviceId, 7 AS streamId, c AS correlationId, 1 AS demangledName, 64 AS gridX, 256 AS blockX FROM s;
CREATE TABLE CUPTI_ACTIVITY_KIND_MEMCPY AS SELECT t + 55000 AS start, t + 60000 AS end, id AS globalPid,
    r AS deviceId, 7 AS streamId, c + 1 AS correlationId, 4096 AS bytes, 2 AS copyKind, 2 AS srcKind, 1 AS dstKind FROM s;
CREATE TABLE CUPTI_ACTIVITY_KIND_SYNCHRONIZATION AS
    SELECT id AS globalPid, r AS deviceId, 7 AS streamId, c + 2 AS correlationId FROM s;
CREATE TABLE MPI_P2P_EVENTS AS SELECT t + 65000 AS start, t + 65000 + k * 25000 AS end, id AS globalTid, 5 AS textId,
    1 AS commHandle, 0 AS tag, (r + 1 + 2 * k) % 4 AS remoteRank, 4096 AS size
    FROM s CROSS JOIN (SELECT 0 AS k UNION SELECT 1);
)";

void openNsys(benchmark::State& state)
{
    const test::ScratchFolder folder;
    sqlite3* database = nullptr;
    sqlite3_open((folder / "ring.sqlite").c_str(), &database);
    const std::unique_ptr<sqlite3, decltype(&sqlite3_close)> close(database, sqlite3_close);
    const std::string sql = fmt::format(nsysRingSql, state.range() / nsysRowsPerStep);
    if (sqlite3_exec(database, sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK)
        throw Error(sqlite3_errmsg(database));
    for ([[maybe_unused]] const auto round : state) {
        const test::ScratchCache cache;
        Trace::open(folder / "ring.sqlite");
    }
    state.SetItemsProcessed(state.iterations() * state.range());
}

BENCHMARK(openNsys)
    ->Name("nsys/first-open")
    ->RangeMultiplier(10)
    ->Range(100'000, 10'000'000)
    ->Iterations(1)
    ->MeasureProcessCPUTime()
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

} // namespace
} // namespace warpline::bench
