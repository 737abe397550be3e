#include "model/import/otf/defined.h"

#include "model/import/otf/record_reader.h"
#include "model/import/staging/stage.h"

#include <fmt/core.h>

#include <algorithm>

namespace warpline::otf {
namespace {

/// `stream` is that of the file being read.
void collectDefinitions(RecordReader& reader, Defined& all, const Token& stream)
{
    const auto copyOf = [](const char* text) { return std::string(textOf(text)); };
    const auto nameIn = [&stream, copyOf](Scoped<std::string>& table) {
        return [&stream, &table, copyOf](Token, Token token, const char* name, auto...) {
            table.define(stream, token, copyOf(name));
        };
    };
    reader.on<OTF_Handler_DefFunctionGroup>(OTF_DEFFUNCTIONGROUP_RECORD, nameIn(all.functionGroups));
    reader.on<OTF_Handler_DefSclFile>(OTF_DEFSCLFILE_RECORD, nameIn(all.sourceFiles));
    reader.on<OTF_Handler_DefCollectiveOperation>(OTF_DEFCOLLOP_RECORD, nameIn(all.collectives));
    reader.on<OTF_Handler_DefFile>(OTF_DEFFILE_RECORD, nameIn(all.files));
    reader.on<OTF_Handler_DefKeyValue>(OTF_DEFKEYVALUE_RECORD,
                                       [&, copyOf](Token, Token key, OTF_Type, const char* name, auto...) {
                                           all.keys.define(stream, key, copyOf(name));
                                       });
    reader.on<OTF_Handler_DefTimerResolution>(OTF_DEFTIMERRESOLUTION_RECORD,
                                              [&](Token, std::uint64_t ticks, auto) { all.ticksPerSecond = ticks; });
    reader.on<OTF_Handler_DefCreator>(OTF_DEFCREATOR_RECORD,
                                      [&](Token, const char* creator, auto) { all.creator = textOf(creator); });
    reader.on<OTF_Handler_DefProcess>(OTF_DEFPROCESS_RECORD,
                                      [&, copyOf](Token, Token process, const char* name, Token parent, auto) {
                                          all.processes[process] = {copyOf(name), parent};
                                      });
    reader.on<OTF_Handler_DefProcessGroup>(
        OTF_DEFPROCESSGROUP_RECORD,
        [&, copyOf](Token, Token group, const char* name, std::uint32_t count, const Token* members, auto) {
            all.processGroups[group] = {copyOf(name), {members, members + count}};
        });
    reader.on<OTF_Handler_DefAttributeList>(OTF_DEFATTRLIST_RECORD,
                                            [&](Token, Token list, std::uint32_t count, OTF_ATTR_TYPE* first, auto) {
                                                all.attributeLists[list].insert(first, first + count);
                                            });
    reader.on<OTF_Handler_DefProcessOrGroupAttributes>(
        OTF_DEFPROCESSORGROUPATTR_RECORD,
        [&](Token, Token owner, Token list, auto) { all.listsOfOwners[owner].insert(list); });
    reader.on<OTF_Handler_DefFunction>(
        OTF_DEFFUNCTION_RECORD, [&, copyOf](Token, Token function, const char* name, Token group, Token source, auto) {
            all.functions.define(stream, function, {copyOf(name), group, source});
        });
    reader.on<OTF_Handler_DefScl>(OTF_DEFSCL_RECORD, [&](Token, Token source, Token file, std::uint32_t line, auto) {
        all.sources.define(stream, source, {file, line});
    });
    reader.on<OTF_Handler_DefCounter>(
        OTF_DEFCOUNTER_RECORD,
        [&, copyOf](Token, Token counter, const char* name, std::uint32_t properties, Token, const char* unit, auto) {
            all.counters.define(stream, counter, {copyOf(name), copyOf(unit), properties});
        });
}

} // namespace

bool Defined::has(Token owner, int attribute) const
{
    const auto lists = listsOfOwners.find(owner);
    return lists != listsOfOwners.end() && std::ranges::any_of(lists->second, [&](Token token) {
               const auto list = attributeLists.find(token);
               return list != attributeLists.end() && list->second.contains(attribute);
           });
}

Defined readDefinitions(const TraceFiles& files, Stage& stage, ProblemLog& problems)
{
    Defined all;
    Token stream = 0;
    RecordReader reader(problems);
    collectDefinitions(reader, all, stream);
    for (const auto& entry : files.streams()) {
        stream = entry.first;
        if (const auto path = files.find(stream, FileKind::Definitions)) {
            reader.read(*path, FileKind::Definitions, [&](std::uint64_t bytes) {
                stage.progress(bytes);
                return true;
            });
        }
    }
    if (all.processes.empty() && all.functions.all.empty()) {
        const auto global = files.find(0, FileKind::Definitions);
        throw Error(global ? fmt::format("{}: the definitions of this OTF trace cannot be read. Copy the file again "
                                         "from where the trace was written",
                                         global->string())
                           : fmt::format("{}[.z]: the definitions of this OTF trace are missing. Keep all its files "
                                         "in one folder, under one name",
                                         files.nameOf(0, FileKind::Definitions).string()));
    }
    for (const auto& entry : files.streams()) {
        for (const Token process : entry.second)
            all.processes.try_emplace(process);
    }
    return all;
}

} // namespace warpline::otf
