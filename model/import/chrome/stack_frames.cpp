#include "model/import/chrome/stack_frames.h"

#include "model/import/chrome/reading.h"
#include "model/import/chrome/vocabulary.h"

#include <nlohmann/json.hpp>

namespace warpline::chrome {
namespace {

/// Also ends a chain of parents that runs in a circle.
constexpr int framesInWords = 64;

} // namespace

StackFrames::StackFrames(Reading& reading)
    : m_reading(reading)
{
    const nlohmann::json table = reading.member("stackFrames");
    for (const auto& entry : table.items()) {
        const std::string parent = memberText(entry.value(), "parent");
        m_frames[reading.stage.string(entry.key())]
            = {memberText(entry.value(), "name"), parent.empty() ? StringId::None : reading.stage.string(parent)};
    }
    if (!m_frames.empty())
        m_stackName = reading.stage.string("Stack");
}

void StackFrames::describe(StringId frame, Translated& sample, std::vector<FactValue>& facts)
{
    const auto found = m_frames.find(frame);
    if (found == m_frames.end()) {
        return m_reading.problems.add(ProblemKind::UndefinedReference, sample.order,
                                      [] { return "a sample's frame is not in stackFrames"; });
    }
    Frame& leaf = found->second;
    if (leaf.function == FunctionId::None) {
        std::string stack = leaf.name;
        auto parent = m_frames.find(leaf.parent);
        for (int depth = 1; parent != m_frames.end() && depth < framesInWords; ++depth) {
            stack.append(" ← ").append(parent->second.name);
            parent = m_frames.find(parent->second.parent);
        }
        leaf.function = m_reading.stage.function(leaf.name, groupOfCall(leaf.name));
        leaf.stack = m_reading.stage.string(stack);
    }
    sample.function = leaf.function;
    facts.push_back({m_stackName, ValueType::Text, indexOf(leaf.stack)});
}

} // namespace warpline::chrome
