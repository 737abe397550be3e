// One GPU's power, clocks and memory, through NVML. That comes with the driver, and needs no privileges.
#pragma once

#include "collector/journal/format.h"

#include <functional>
#include <optional>
#include <vector>

namespace warpline::cuda {

class PowerMeter {
public:
    /// Throws std::runtime_error, which says why. It notes the figures that this GPU does not give.
    explicit PowerMeter(std::uint32_t device);

    void read() const;

private:
    using Reader = std::function<std::optional<double>()>;

    void add(const char* name, const char* unit, Reader reader);

    std::uint32_t m_device;
    std::vector<std::pair<journal::TextId, Reader>> m_readers;
};

} // namespace warpline::cuda
