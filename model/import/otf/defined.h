// The definitions of an OTF trace, as its files give them.
#pragma once

#include "model/import/otf/trace_files.h"
#include "model/trace/problems.h"

#include <set>
#include <string>

namespace warpline {
class Stage;
}

namespace warpline::otf {

/// A stream may define a token for itself, which then hides the global one.
template <class Value>
class Scoped {
public:
    void define(Token stream, Token token, const Value& value)
    {
        all.insert_or_assign({stream, token}, value);
        all.try_emplace({0, token}, value);
    }

    const Value* find(Token stream, Token token) const
    {
        auto entry = all.find({stream, token});
        if (entry == all.end())
            entry = all.find({0, token});
        return entry == all.end() ? nullptr : &entry->second;
    }

    Value valueOf(Token stream, Token token) const
    {
        const Value* value = find(stream, token);
        return value ? *value : Value{};
    }

    std::map<std::pair<Token, Token>, Value> all; ///< By stream and token.
};

struct Defined {
    /// A process, a thread or a GPU stream.
    struct Process {
        std::string name;
        Token parent = 0;
    };
    struct ProcessGroup {
        std::string name;
        std::vector<Token> members;
    };
    struct Function {
        std::string name;
        Token group = 0;
        Token source = 0;
    };
    struct Source {
        Token file = 0;
        std::uint32_t line = 0;
    };
    struct Counter {
        std::string name;
        std::string unit;
        std::uint32_t properties = 0;
    };

    /// Whether a process or a group has an OTF_ATTR_TYPE.
    bool has(Token owner, int attribute) const;

    std::uint64_t ticksPerSecond = 0;
    std::string creator;
    std::map<Token, Process> processes;
    std::map<Token, ProcessGroup> processGroups;
    std::map<Token, std::set<int>> attributeLists;
    std::map<Token, std::set<Token>> listsOfOwners;
    Scoped<Function> functions;
    Scoped<Source> sources;
    Scoped<Counter> counters;
    Scoped<std::string> functionGroups, sourceFiles, collectives, files, keys;
};

/// Throws Error if there are none.
Defined readDefinitions(const TraceFiles& files, Stage& stage, ProblemLog& problems);

} // namespace warpline::otf
