// Translator: kernels and copies.
#include "model/import/otf2/translator.h"

namespace warpline::otf2 {

void Translator::enterWork(const RegionMeaning& region)
{
    if (m_catalogue.converted)
        return enterConverted({}, region.onHost);
    const FunctionId function = m_onStream ? region.onStream : region.onHost;
    // An offloaded program has OpenMP regions inside its kernels.
    if (m_onStream && m_catalogue.definitions[function].group == Group::OpenMp)
        return m_builder.enter(function);
    const OperationKind kind = m_onStream ? region.work : OperationKind::Other;
    const LaunchKind launch = kind == OperationKind::Kernel ? LaunchKind::NextKernel : LaunchKind::None;
    const Work work{{.kind = indexOf(kind), .function = indexOf(function), .direction = indexOf(region.direction)},
                    {launch, indexOf(m_location)}};
    m_kernels.push_back({function, m_builder.beginWork(work)});
}

void Translator::leaveWork(const RegionMeaning& region)
{
    if (m_catalogue.converted)
        return leaveConverted(region.onHost, false);
    const FunctionId function = m_onStream ? region.onStream : region.onHost;
    const auto open = std::ranges::find(m_kernels.rbegin(), m_kernels.rend(), function, &OpenKernel::function);
    if (open == m_kernels.rend())
        return m_builder.leave(function);
    m_builder.endWork(open->ticket);
    m_kernels.erase(open.base() - 1);
}

/// Score-P writes a copy as a one-sided operation between a thread and a stream.
void Translator::oneSided(OneSidedKind kind, const Fields& fields, std::uint64_t bytes)
{
    const WindowMeaning* window = m_catalogue.windows.find(fields[0]);
    const CommunicatorMeaning* communicator = window ? m_catalogue.communicators.find(window->communicator) : nullptr;
    const LocationId peer = communicator ? m_catalogue.member(*communicator, fields[1], m_location) : LocationId::None;
    const Location* remote = peer == LocationId::None ? nullptr : &m_catalogue.definitions[peer];
    const bool toStream = remote && remote->kind == LocationKind::Stream;

    if (kind != OneSidedKind::Atomic && (m_onStream || toStream)) {
        Direction direction = (kind == OneSidedKind::Get) == m_onStream ? Direction::HtoD : Direction::DtoH;
        if (m_onStream && toStream)
            direction = Direction::DtoD;
        const Work work{{.kind = indexOf(OperationKind::Copy),
                         .function = indexOf(m_catalogue.copies[indexOf(direction)]),
                         .direction = indexOf(direction),
                         .bytes1 = bytes + 1},
                        {m_onStream ? LaunchKind::NextCopy : LaunchKind::None, indexOf(m_location)}};
        m_copies[fields[0]].push_back(m_builder.beginWork(work, m_onStream ? Box::FirstFreeLane : Box::None));
        if (m_onStream) {
            m_begunCopy = m_copies[fields[0]].back();
            return;
        }
    }
    if (!window)
        return undefined("window", fields[0]);
    m_builder.oneSided(kind, remote ? remote->process : ProcessId::None, window->name, bytes);
}

/// Score-P gives all copies the same matching id, so they pair up in order.
void Translator::endCopy(std::uint64_t window)
{
    const auto open = m_copies.find(window);
    if (open != m_copies.end() && !open->second.empty()) {
        m_builder.endWork(open->second.front());
        open->second.pop_front();
    }
}

/// Returns whether the work's row now holds the value.
bool Translator::describeWork(Work& work, Meaning meaning, std::uint64_t value)
{
    OperationRow& row = work.row;
    if (meaning >= Meaning::GridX) {
        const std::array axes{&row.gridX, &row.gridY, &row.gridZ, &row.blockX, &row.blockY, &row.blockZ};
        *axes[indexOf(meaning) - indexOf(Meaning::GridX)] = value;
        return true;
    }
    switch (meaning) {
    case Meaning::Blocks:
        // The product says less than the three axes.
        if (row.gridX == 0)
            std::tie(row.gridX, row.gridY, row.gridZ) = std::tuple(value, 1, 1);
        return true;
    case Meaning::Threads:
        if (row.blockX == 0)
            std::tie(row.blockX, row.blockY, row.blockZ) = std::tuple(value, 1, 1);
        return true;
    case Meaning::Registers:
        row.registers1 = value + 1;
        return true;
    case Meaning::StaticShared:
    case Meaning::DynamicShared:
        row.sharedBytes1 = std::max<std::uint64_t>(row.sharedBytes1, 1) + value;
        return true;
    case Meaning::Bytes:
        row.bytes1 = value + 1;
        return row.kind != indexOf(OperationKind::Other);
    case Meaning::Correlation:
        work.launch = {LaunchKind::Correlation, value};
        return false;
    case Meaning::CallSite:
        work.launch = {LaunchKind::CallSite, value};
        return false;
    default:
        return false;
    }
}

} // namespace warpline::otf2
