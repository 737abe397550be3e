// Passes on only those calls of a lane that overlap a range, each with its callers and its true start and end.
//
// Of the others it keeps those that are pinned, and the lane's first and last outermost call, so that the lane spans
// what it truly spans. Memory: the stack, and up to twice tiesBesideRange pinned calls.
#pragma once

#include "model/index/build/kept_range.h"
#include "model/index/build/lane_writer.h"

namespace warpline {

class LaneCropper {
public:
    LaneCropper(KeptRange range, LaneWriter& writer);

    void add(const LaneBatch& batch);

    /// Returns each kept call's new call1, by its old one.
    KeptNumbers finish();

private:
    struct Record {
        std::uint64_t time;
        std::uint64_t code;
        std::uint64_t number1; ///< In the whole lane; 0 if it has no such record.
    };

    void take(const LaneBatch& batch, std::size_t first, std::size_t last);
    void takeWithCare(Record record);
    void pin();
    void keepStack();
    void keep(Record record);
    void forgetEarlyCalls();
    void beginRange();
    void write(Record record);

    const KeptRange m_range;
    LaneWriter& m_writer;
    std::uint64_t m_taken = 0;
    std::vector<Record> m_stack; ///< Those from m_depth on are room.
    std::size_t m_depth = 0;
    std::size_t m_keptDepth = 0;
    std::vector<std::int64_t> m_suspended; ///< By function: suspensions less resumptions, until the range begins.
    std::vector<Record> m_lastOuterCall; ///< If it was dropped and nothing has been kept since.

    bool m_begun = false;
    std::vector<Record> m_early; ///< Kept for now, before the range.
    std::size_t m_earlyPins = 0;
    std::size_t m_olderEarly = 0; ///< So many of m_early are followed by at least m_earlyPins pins.

    LaneBatch m_out;
    std::uint64_t m_written = 0;
    KeptNumbers m_calls;
};

} // namespace warpline
