// The call paths in one thread's journal, as a tree of functions. It holds 4 bytes for each path record.
#pragma once

#include "collector/archive/code_names.h"
#include "collector/archive/recording.h"

#include <span>
#include <unordered_set>

namespace warpline::archive {

/// 0 is the empty path.
enum class PathId : std::uint32_t { Empty, Ignored = UINT32_MAX };

struct PathNode {
    PathId parent{};
    std::uint32_t depth = 0;
    OTF2_RegionRef region = OTF2_UNDEFINED_REGION;
    const CodeStep* step = nullptr; ///< Null unless it is code.
    bool isRecorded = false; ///< Its calls are, so a sample must not add one.
};

class ThreadPaths {
public:
    ThreadPaths(const RecordedProcess& process, const RecordedThread& thread, CodeNames& names, Otf2Writer& writer);

    /// That of the next SampledPath or CallerPath. A caller's ends at the last function of the program that is still
    /// running when the call or range ends.
    PathId takeNext() { return m_taken < m_records.size() ? m_records[m_taken++] : PathId::Ignored; }

    /// Ignored if it was not noted.
    PathId ofLateCall(std::uint32_t correlation) const;

    const PathNode& operator[](PathId id) const { return m_nodes[static_cast<std::size_t>(id)]; }

    /// The longest start of `a` whose functions `b` starts with too.
    PathId common(PathId a, PathId b) const;

    /// `parent`, and in it a stretch that has no samples.
    PathId unsampledIn(PathId parent);

private:
    /// What the frames up to one amount to.
    struct Prefix {
        PathId sampled{};
        PathId caller{};
        bool started = false; ///< The frames that start a thread are over.
        bool waitsForLock = false;
    };

    void read(const RecordedThread& thread);
    void addPath(const journal::CallerPath& record, bool isSample, std::span<const journal::PathFrame> frames);
    Prefix extend(Prefix prefix, const journal::PathFrame& frame, bool outermost);
    PathId add(PathId parent, OTF2_RegionRef region, const CodeStep* step);

    const RecordedProcess& m_process;
    CodeNames& m_names;
    Otf2Writer& m_writer;
    std::unordered_set<std::string_view> m_recordedNames;
    std::vector<PathNode> m_nodes{1};
    std::map<PathId, PathId> m_unsampled;
    std::vector<Prefix> m_prefixes{1};
    std::map<std::tuple<std::uint32_t, std::uint32_t, std::uint64_t>, std::uint32_t> m_longer; ///< By prefix and frame.
    std::vector<std::uint32_t> m_current{0}; ///< The prefixes of the last path.
    std::vector<PathId> m_records;
    std::size_t m_taken = 0;
    std::unordered_map<std::uint32_t, PathId> m_lateCalls;
};

} // namespace warpline::archive
