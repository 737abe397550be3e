// One simulated MPI rank with a GPU. It keeps a clock for its host thread and for each stream, and writes the records
// that Score-P would write for the same calls. Times are in nanoseconds.
#pragma once

#include "model/export/otf2_writer.h"

#include <array>
#include <random>

namespace warpline::example {

using Time = OTF2_TimeStamp;

enum class Stream : std::uint8_t { Compute, Halo };
enum class Toward : std::uint8_t { Device, Host };

struct Kernel {
    std::string name;
    std::uint64_t blocks = 0;
    std::uint64_t threads = 0;
    std::uint64_t registers = 0;
    std::uint64_t sharedBytes = 0;
};

class Rank {
public:
    /// Defines the locations of `process`.
    Rank(Otf2Writer& writer, OTF2_LocationGroupRef process, std::uint32_t device);

    /// The host thread, then the streams.
    const std::array<OTF2_LocationRef, 3>& locations() const { return m_locations; }

    /// Copies are one-sided operations on `window`, in which the host thread has the rank `hostRank`.
    void setCopyWindow(OTF2_RmaWinRef window, std::uint32_t hostRank);

    Time now() const { return m_now; }
    OTF2_EvtWriter* host() { return m_writer.events(m_locations[0]); }

    /// Lets about `duration` pass on the host, but not before `earliest`.
    void spend(Time duration, Time earliest = 0);

    /// The name tells MPI's and CUDA's functions from the program's own.
    void enter(const std::string& function, OTF2_AttributeList* attributes = nullptr);
    void leave();
    void call(const std::string& function, Time duration);

    void launch(Stream stream, const Kernel& kernel, Time duration);
    void copy(Stream stream, Toward direction, std::uint64_t bytes);
    void synchronize(Stream stream);

private:
    Time jittered(Time duration);

    /// The start and end of the next piece of work on a stream.
    std::pair<Time, Time> enqueue(Stream stream, Time duration);
    OTF2_LocationRef locationOf(Stream stream) const { return m_locations[1 + static_cast<std::size_t>(stream)]; }

    Otf2Writer& m_writer;
    std::array<OTF2_LocationRef, 3> m_locations;
    std::array<Time, 2> m_streamFree{};
    std::vector<OTF2_RegionRef> m_stack;
    std::minstd_rand m_random;
    OTF2_RmaWinRef m_window = OTF2_UNDEFINED_RMA_WIN;
    std::uint32_t m_hostRank = 0;
    Time m_now = 0;
};

} // namespace warpline::example
