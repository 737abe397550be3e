// The table `stackFrames`, which gives samples their functions. It may follow the events.
#pragma once

#include "model/import/chrome/held_events.h"

#include <string>

namespace warpline::chrome {

class StackFrames {
public:
    explicit StackFrames(Reading& reading);

    /// Names a sample after the frame with that id, and adds its stack as a fact.
    void describe(StringId frame, Translated& sample, std::vector<FactValue>& facts);

private:
    struct Frame {
        std::string name;
        StringId parent = StringId::None;
        FunctionId function = FunctionId::None;
        StringId stack = StringId::None;
    };

    Reading& m_reading;
    std::unordered_map<StringId, Frame> m_frames;
    StringId m_stackName = StringId::None;
};

} // namespace warpline::chrome
