// Names are compared in rounds of ever looser spellings. What finds a partner in one round takes no part in the next,
// so overloads stay apart wherever both traces tell them apart.
#include "model/analysis/function_pairs.h"

#include "model/import/chrome/vocabulary.h"
#include "model/trace/names.h"
#include "model/trace/operations.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>

namespace warpline {
namespace pairing {
namespace {

std::string copyName(const std::string& name)
{
    static const RE2 fills("(?i)memset|fill");
    static const RE2 migrates("(?i)unified");
    if (RE2::PartialMatch(name, fills))
        return "Memset";
    const Direction direction = chrome::directionIn(name);
    if (direction == Direction::Unknown)
        return name;
    return fmt::format("{} {}", RE2::PartialMatch(name, migrates) ? "Unified memory" : "Memcpy",
                       directionName(direction));
}

/// The name without what only the recording tool has added.
std::string commonName(const Function& function)
{
    static const RE2 apiVersion(R"((_v\d+|_ptsz|_ptds)+$)");
    static const RE2 descriptor(R"((\.kd| \[clone \.kd\])$)");
    std::string name = function.name;
    if (function.group == Group::Copy)
        return copyName(name);
    if (function.group == Group::CudaApi || function.group == Group::HipApi)
        RE2::Replace(&name, apiVersion, "");
    if (function.group == Group::Kernel && RE2::Replace(&name, descriptor, ""))
        return demangled(name);
    return name;
}

/// Nsight Systems writes "f<(int)1, (bool)0>(const float *)" for the GNU demangler's "f<1, false>(float const*)".
std::string evenSpelling(std::string name)
{
    static const std::array<std::pair<RE2, const char*>, 11> rules{{
        {R"( \[with .*)", ""},
        {R"(\(anonymous namespace\)|<unnamed>|\{anonymous\})", "anonymous"},
        {R"(\[lambda(\([^\[\]]*\)) \(instance (\d+)\)\])", R"({lambda\1#\2})"},
        {R"(\(bool\)0)", "false"},
        {R"(\(bool\)1)", "true"},
        {R"(([<,] ?)\([\w: ]+\)(-?\d))", R"(\1\2)"},
        {R"(\b(\d+)[ul]+\b)", R"(\1)"},
        {R"(\bconst ((?:unsigned |long )*[\w:]+)( ?[*&]))", R"(\1 const\2)"},
        {R"( ?([,*&>]) ?)", R"(\1)"},
        {R"(\(void\))", "()"},
        {R"(operator \()", "operator("},
    }};
    if (name.find_first_of("(<") == std::string::npos)
        return name;
    for (const auto& rule : rules)
        RE2::GlobalReplace(&name, rule.first, rule.second);
    return name;
}

/// Without the brackets that end it, and what is in them.
std::string_view withoutBrackets(std::string_view name, char open, char close)
{
    int depth = 0;
    for (std::size_t i = name.size(); name.ends_with(close) && i-- > 1;) {
        depth += (name[i] == close) - (name[i] == open);
        // After a space they are a remark, as in "wait (halo)".
        if (depth == 0)
            return name[i - 1] == ' ' ? name : name.substr(0, i);
    }
    return name;
}

enum class Round : std::uint8_t { Exact, Signature, Template, Qualified, Bare };

struct Entry {
    std::size_t side;
    FunctionId id;
    Group group;
    std::string name;
    std::string even; ///< Empty until the first round is over.
};

std::string keyOf(const Entry& entry, Round round)
{
    if (round == Round::Exact)
        return fmt::format("{} {}", indexOf(entry.group), entry.name);
    // Formats disagree on the groups of host functions, but a kernel is never its launch stub.
    const bool onDevice = entry.group == Group::Kernel || entry.group == Group::Copy;
    std::string_view name = entry.even;
    if (round >= Round::Template) {
        if (name.ends_with(") const"))
            name.remove_suffix(6);
        name = withoutBrackets(name, '(', ')');
        const bool isSignature = name.size() < entry.even.size();
        if (round >= Round::Qualified)
            name = withoutBrackets(name, '<', '>');
        if (isSignature) {
            // The return type ends, and so does the namespace, before the template's arguments.
            const std::size_t end = name.substr(0, name.find('<')).find_last_of(round == Round::Bare ? " *&:" : " *&");
            name.remove_prefix(end == std::string_view::npos || end + 1 == name.size() ? 0 : end + 1);
        }
    }
    return fmt::format("{} {}", onDevice ? indexOf(entry.group) : groupCount, name);
}

/// Whether entries that agree only in a loose spelling are the same function.
bool belongTogether(const std::vector<Entry>& entries, Round round)
{
    const auto allOfSide = [&](std::size_t side, auto test) {
        return std::ranges::all_of(entries, [&](const Entry& entry) { return entry.side != side || test(entry); });
    };
    const auto either = [&](auto test) { return allOfSide(0, test) || allOfSide(1, test); };
    if (entries.front().side == entries.back().side)
        return false;
    if (round <= Round::Signature)
        return true;
    // One of the traces must lack the part that this round ignores; else the two differ in it.
    const char* ignored = round == Round::Template ? "(" : round == Round::Qualified ? "(<" : "(<:";
    if (either([&](const Entry& entry) { return entry.even.find_first_of(ignored) == std::string::npos; }))
        return true;
    // Nsight Systems gives a template's parameters as T1, T2, so those cannot be compared.
    return round == Round::Template && entries.size() == 2 && entries.front().group != Group::Nvtx;
}

FunctionPair pairOf(const std::vector<Entry>& entries)
{
    const auto first = std::ranges::find(entries, std::size_t{1}, &Entry::side);
    const bool fewerInBase = first != entries.begin() && first - entries.begin() < entries.end() - first;
    // Where one name stands for several, it names the row.
    const Entry& naming = fewerInBase || first == entries.end() ? entries.front() : *first;
    FunctionPair pair{naming.name, shortened(naming.name), naming.group, {}};
    for (const Entry& entry : entries)
        pair.functions[entry.side].push_back(entry.id);
    return pair;
}

} // namespace
} // namespace pairing

std::vector<FunctionPair> pairFunctions(const Definitions& base, const Definitions& next)
{
    using pairing::Round;
    std::vector<pairing::Entry> single;
    for (const std::size_t side : {0, 1}) {
        const std::vector<Function>& functions = (side == 0 ? base : next).functions;
        for (std::size_t i = 0; i < functions.size(); ++i) {
            const Function& function = functions[i];
            if (function.used && function.group != Group::Idle)
                single.push_back({side, static_cast<FunctionId>(i), function.group, pairing::commonName(function), {}});
        }
    }
    const auto takeSingle = [&](Round round) {
        std::ranges::stable_sort(single, {}, &pairing::Entry::side);
        std::map<std::string, std::vector<pairing::Entry>> alike;
        for (pairing::Entry& entry : single) {
            if (round == Round::Signature)
                entry.even = pairing::evenSpelling(entry.name);
            std::string key = pairing::keyOf(entry, round);
            alike[std::move(key)].push_back(std::move(entry));
        }
        single.clear();
        return alike;
    };
    std::vector<FunctionPair> pairs;
    for (const Round round : {Round::Exact, Round::Signature, Round::Template, Round::Qualified, Round::Bare}) {
        for (const auto& alike : takeSingle(round)) {
            if (pairing::belongTogether(alike.second, round))
                pairs.push_back(pairing::pairOf(alike.second));
            else
                single.insert(single.end(), alike.second.begin(), alike.second.end());
        }
    }
    for (const auto& alike : takeSingle(Round::Exact))
        pairs.push_back(pairing::pairOf(alike.second));
    return pairs;
}

} // namespace warpline
