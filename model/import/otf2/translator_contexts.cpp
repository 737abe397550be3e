// Translator: calling contexts. A sampled call lasts from the first event that shows it to the first that does not.
#include "model/import/otf2/translator.h"

namespace warpline::otf2 {

void Translator::popContexts(std::size_t depth)
{
    for (; m_contexts.size() > depth; m_contexts.pop_back())
        m_builder.leave(m_contexts.back().function);
}

void Translator::moveToContext(OTF2_CallingContextRef context, std::uint64_t unwindDistance, bool entering)
{
    const auto& defined = m_catalogue.global.callingContexts;
    m_path.clear();
    for (OTF2_CallingContextRef next = context; next != OTF2_UNDEFINED_CALLING_CONTEXT;) {
        const auto entry = defined.find(next);
        if (entry == defined.end() || m_path.size() == defined.size())
            return undefined("calling context", next);
        m_path.push_back({meaningOf(entry->second.first).onHost, false});
        next = entry->second.second;
    }
    std::ranges::reverse(m_path);

    // A distance of N + 1 says that N frames are new. A frame that moved on to another line is still the same call.
    const std::uint64_t fresh = std::max<std::uint64_t>(unwindDistance, entering ? 2 : 1) - 1;
    const std::size_t old = m_path.size() - std::min<std::uint64_t>(fresh, m_path.size());
    std::size_t kept = 0;
    while (kept < std::min(m_contexts.size(), m_path.size() - (entering && !m_path.empty()))
           && m_contexts[kept].function == m_path[kept].function && (kept < old || m_contexts[kept].entered))
        ++kept;
    popContexts(kept);
    for (std::size_t i = kept; i < m_path.size(); ++i) {
        m_contexts.push_back({m_path[i].function, entering && i + 1 == m_path.size()});
        m_builder.enter(m_path[i].function);
    }
}

void Translator::leaveContext(OTF2_CallingContextRef context)
{
    const auto entry = m_catalogue.global.callingContexts.find(context);
    if (entry == m_catalogue.global.callingContexts.end())
        return undefined("calling context", context);
    const FunctionId function = meaningOf(entry->second.first).onHost;
    const auto frame = std::ranges::find(m_contexts.rbegin(), m_contexts.rend(), function, &ContextFrame::function);
    if (frame == m_contexts.rend())
        return m_builder.problem(ProblemKind::StrayLeave, m_catalogue.definitions[function].rawName);
    if (std::any_of(m_contexts.rbegin(), frame, [](const ContextFrame& above) { return above.entered; }))
        m_builder.problem(ProblemKind::SkippedLeave, m_catalogue.definitions[function].rawName);
    popContexts(frame.base() - m_contexts.begin() - 1);
}

} // namespace warpline::otf2
