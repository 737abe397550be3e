// The tables that become counters.
#include "model/import/nsys/table_reader.h"

#include <fmt/core.h>

namespace warpline::nsys {
namespace {

void addCounterSample(TableReader& reader, const TrackKey& key, std::int64_t time, CounterId counter,
                      std::uint64_t value)
{
    reader.writer.point(reader.track(key, Interest::System), time, reader.order(Layer::Api));
    reader.writer.sample(counter, value);
}

std::string memoryCounterName(std::uint64_t kind, std::uint64_t device)
{
    switch (kind) {
    case 0:
    case 1:
        return "Pinned memory in use";
    case 4:
    case 6:
        return "Managed memory in use";
    default:
        return fmt::format("GPU {} memory in use", device);
    }
}

/// From a name such as "SMs Active [Throughput %]".
Counter metricCounter(std::string_view name)
{
    Counter counter{.name = std::string(name), .type = ValueType::Signed, .looksBack = true};
    if (name.find("Clock Frequency") != name.npos) {
        // Whatever the name says, these are in hertz.
        counter.name = name.substr(0, name.find(" ["));
        counter.unit = "Hz";
    } else if (name.ends_with(" [Throughput %]")) {
        counter.name = name.substr(0, name.rfind(" ["));
        counter.unit = "%";
    }
    return counter;
}

} // namespace

void readMemoryUse(TableReader& reader)
{
    enum { Process = 1, Device, Kind, Operation, Bytes, Address };
    struct Pool {
        std::unordered_map<std::int64_t, std::uint64_t> blocks;
        std::uint64_t used = 0;
    };
    std::map<std::pair<GlobalId, CounterId>, Pool> pools;
    for (Rows row = reader.rows("start globalPid deviceId memKind memoryOperationType bytes address", "ORDER BY 1");
         row.next();) {
        const auto time = reader.time(row);
        if (!time)
            continue;
        const GlobalId process = processOf(reader.owner(row, Process));
        const CounterId counter
            = reader.stage.counter({memoryCounterName(row.number(Kind).value_or(2), row.amount(Device)), "bytes"});
        Pool& pool = pools[{process, counter}];
        // What was allocated before the capture is not in the total, so its release must not lower it.
        const auto address = row.number(Address);
        if (row.amount(Operation) == 0) {
            pool.used += row.amount(Bytes);
            if (address)
                pool.blocks[*address] = row.amount(Bytes);
        } else if (!address) {
            pool.used -= std::min(pool.used, row.amount(Bytes));
        } else if (const auto block = pool.blocks.extract(*address)) {
            pool.used -= std::min(pool.used, block.mapped());
        }
        addCounterSample(reader, {TrackKind::Memory, process}, *time, counter, pool.used);
    }
}

void readCpuFaults(TableReader& reader)
{
    const Counter faults{.name = "Unified memory CPU page faults", .unit = "faults", .accumulated = true};
    std::map<GlobalId, std::uint64_t> totals;
    for (Rows row = reader.rows("start globalPid", "ORDER BY 1"); row.next();) {
        const GlobalId process = processOf(reader.owner(row, 1));
        if (const auto time = reader.time(row))
            addCounterSample(reader, {TrackKind::Memory, process}, *time, reader.stage.counter(faults),
                             ++totals[process]);
    }
}

void readGpuMetrics(TableReader& reader)
{
    using MetricKey = std::pair<std::uint64_t, std::uint64_t>;
    std::map<MetricKey, std::pair<CounterId, bool>> metrics;
    for (Rows row = reader.database.select("TARGET_INFO_GPU_METRICS", "typeId metricId metricName"); row.next();) {
        const Counter counter = metricCounter(row.text(2).value_or("(unnamed)"));
        metrics[{row.amount(0), row.amount(1)}] = {reader.stage.counter(counter), counter.unit == "Hz"};
    }
    for (Rows row = reader.rows("timestamp typeId metricId value"); row.next();) {
        const auto time = reader.time(row);
        const auto value = row.number(3);
        if (!time || !value)
            continue;
        const auto [metric, added] = metrics.try_emplace({row.amount(1), row.amount(2)});
        if (added)
            metric->second.first = reader.stage.counter(metricCounter(fmt::format("Metric {}", row.amount(2))));
        // A clock above 2.1 GHz overflows the 32 bits that it is exported from.
        const bool wrapped = metric->second.second && *value < 0;
        const TrackKey key{TrackKind::Metrics, 0, static_cast<std::int64_t>(row.amount(1) & 0xff)};
        addCounterSample(reader, key, *time, metric->second.first, wrapped ? *value & UINT32_MAX : *value);
    }
}

} // namespace warpline::nsys
