// Translator: messages, one-sided transfers, collectives and file operations.
#include "model/import/otf/translator.h"

#include <fmt/core.h>

#include <algorithm>

namespace warpline::otf {

CommunicatorId Translator::communicatorOf(Token group)
{
    const auto [entry, added] = m_communicators.try_emplace(group);
    if (!added)
        return entry->second;
    if (const auto named = m_catalogue.communicators.find(group); named != m_catalogue.communicators.end())
        return entry->second = m_stage.communicator(named->second.name, named->second.self);
    if (group != 0)
        undefined("process group", group);
    return entry->second = m_stage.communicator(group == 0 ? "" : fmt::format("Communicator {}", group));
}

void Translator::listenToTransfers()
{
    using Ticks = std::uint64_t;
    const auto messageEnd = [this](bool sends) {
        return [this, sends](Ticks time, Token process, Token peer, Token group, std::uint32_t tag, std::uint32_t bytes,
                             Token, OTF_KeyValueList* list) {
            at(time, process, [&] { message(sends, peer, group, tag, bytes, list); });
        };
    };
    m_reader.on<OTF_Handler_SendMsg>(OTF_SEND_RECORD, messageEnd(true));
    m_reader.on<OTF_Handler_RecvMsg>(OTF_RECEIVE_RECORD, messageEnd(false));

    const auto transfer = [this](OneSidedKind kind) {
        return [this, kind](Ticks time, Token process, Token origin, Token target, Token group, std::uint32_t tag,
                            std::uint64_t bytes, Token, OTF_KeyValueList* list) {
            at(time, process, [&] { oneSided(kind, origin == 0 ? process : origin, target, group, tag, bytes, list); });
        };
    };
    m_reader.on<OTF_Handler_RMAPut>(OTF_RMAPUT_RECORD, transfer(OneSidedKind::Put));
    m_reader.on<OTF_Handler_RMAPutRemoteEnd>(OTF_RMAPUTRE_RECORD, transfer(OneSidedKind::Put));
    m_reader.on<OTF_Handler_RMAGet>(OTF_RMAGET_RECORD, transfer(OneSidedKind::Get));
    m_reader.on<OTF_Handler_RMAEnd>(OTF_RMAEND_RECORD,
                                    [this](Ticks time, Token process, Token, Token group, std::uint32_t tag, auto...) {
                                        at(time, process, [&] { endCopies(group, tag); });
                                    });
}

void Translator::message(bool sends, Token peer, Token group, std::uint32_t tag, std::uint64_t bytes,
                         OTF_KeyValueList* list)
{
    const Place* own = m_process->place;
    const Place* other = m_catalogue.placeOf(peer);
    if (!other)
        return undefined("process", peer);
    const Moment now = m_process->now;
    if (own->isStream() || other->isStream()) {
        (sends ? m_copyMessages.sent : m_copyMessages.received)
            .push_back({sends ? own : other, sends ? other : own, group, tag, bytes, now.time, now.order});
        return;
    }
    const MessageEnd end{EndKind::Blocking, other->rank, communicatorOf(group), tag, bytes};
    point(now);
    if (sends)
        m_writer.send(end);
    else
        m_writer.receive(end);
    writeValues(list);
}

void Translator::oneSided(OneSidedKind kind, Token origin, Token target, Token group, std::uint32_t tag,
                          std::uint64_t bytes, OTF_KeyValueList* list)
{
    const Place* actor = m_catalogue.placeOf(origin);
    const Place* other = m_catalogue.placeOf(target);
    if (!actor || !other)
        return undefined("process", actor ? target : origin);
    const Moment now = m_process->now;
    const auto named = m_catalogue.communicators.find(group);
    const std::string_view window = named == m_catalogue.communicators.end() ? "(unnamed)" : named->second.name.c_str();
    if (actor->isStream() || other->isStream() || window == "GPU_COMM_GLOBAL") {
        const bool puts = kind == OneSidedKind::Put;
        m_process->copies[{group, tag}].push_back(
            {puts ? actor : other, puts ? other : actor, group, tag, bytes, now.time, now.order});
        return;
    }
    const auto [entry, added] = m_windows.try_emplace(group);
    if (added)
        entry->second = m_stage.string(window);
    point(now);
    m_writer.oneSided(kind, other->rank, entry->second, bytes);
    writeValues(list);
}

/// One record ends all transfers of its group and tag.
void Translator::endCopies(Token group, std::uint32_t tag)
{
    if (const auto open = m_process->copies.extract({group, tag})) {
        for (const Copy& copy : open.mapped()) {
            const Place& recorder = *m_process->place;
            writeCopy(m_writer, m_catalogue, copy, m_process->now.time,
                      recorder.isStream() || !copy.from->isStream() ? recorder : *copy.from);
        }
    }
}

/// The end of an operation whose one record gives its start and its length.
Translator::Moment Translator::after(std::uint64_t ticks, std::uint64_t duration) const
{
    const Moment now = m_process->now;
    return {std::max(now.time, m_catalogue.nanoseconds(ticks + duration).value_or(now.time)), now.order + 1};
}

void Translator::listenToOperations()
{
    using Number = std::uint64_t;
    m_reader.on<OTF_Handler_CollectiveOperation>(
        OTF_COLLOP_RECORD,
        [this](Number time, Token process, Token operation, Token group, Token root, Number sent, Number received,
               Number duration, Token, OTF_KeyValueList* list) {
            if (!advance(time, process))
                return;
            writeCollective(m_process->now, after(time, duration),
                            collectiveOf(operation, group, root, sent, received));
            writeValues(list);
        });
    m_reader.on<OTF_Handler_BeginCollectiveOperation>(
        OTF_BEGINCOLLOP_RECORD,
        [this](Number time, Token process, Token operation, Number id, Token group, Token root, Number sent,
               Number received, Token, OTF_KeyValueList* list) {
            if (!advance(time, process))
                return;
            const std::pair begun(m_process->now, collectiveOf(operation, group, root, sent, received));
            if (!m_process->collectives.insert_or_assign(id, begun).second)
                problem(ProblemKind::UnfinishedOperation, "a collective never ends");
            noteValues(list);
        });
    m_reader.on<OTF_Handler_EndCollectiveOperation>(
        OTF_ENDCOLLOP_RECORD, [this](Number time, Token process, Number id, OTF_KeyValueList* list) {
            if (!advance(time, process))
                return;
            const auto begun = m_process->collectives.extract(id);
            if (!begun)
                return problem(ProblemKind::UnfinishedOperation, "a collective ends that did not begin");
            writeCollective(begun.mapped().first, m_process->now, begun.mapped().second);
            writeValues(list);
        });

    m_reader.on<OTF_Handler_FileOperation>(
        OTF_FILEOPERATION_RECORD,
        [this](Number time, Token file, Token process, Number, std::uint32_t operation, Number bytes, Number duration,
               Token, OTF_KeyValueList* list) {
            if (!advance(time, process))
                return;
            writeFileOperation(m_process->now, after(time, duration), file, operation, bytes);
            writeValues(list);
        });
    m_reader.on<OTF_Handler_BeginFileOperation>(
        OTF_BEGINFILEOP_RECORD, [this](Number time, Token process, Number id, Token, OTF_KeyValueList* list) {
            if (!advance(time, process))
                return;
            if (!m_process->fileOperations.insert_or_assign(id, m_process->now).second)
                problem(ProblemKind::UnfinishedOperation, "a file operation never ends");
            noteValues(list);
        });
    m_reader.on<OTF_Handler_EndFileOperation>(
        OTF_ENDFILEOP_RECORD,
        [this](Number time, Token process, Token file, Number id, Number, std::uint32_t operation, Number bytes, Token,
               OTF_KeyValueList* list) {
            if (!advance(time, process))
                return;
            const auto begun = m_process->fileOperations.extract(id);
            if (!begun)
                return problem(ProblemKind::UnfinishedOperation, "a file operation ends that did not begin");
            writeFileOperation(begun.mapped(), m_process->now, file, operation, bytes);
            writeValues(list);
        });
}

CollectivePart Translator::collectiveOf(Token operation, Token group, Token root, std::uint64_t sent,
                                        std::uint64_t received)
{
    const StringId* name = m_catalogue.collectives.find(m_stream, operation);
    if (!name)
        undefined("collective operation", operation);
    const Place* rootPlace = root == 0 ? nullptr : m_catalogue.placeOf(root);
    return {name ? *name : m_stage.string("unknown"), communicatorOf(group),
            rootPlace ? rootPlace->rank : ProcessId::None, sent, received};
}

void Translator::writeCollective(Moment start, Moment end, const CollectivePart& part)
{
    // Collectives may overlap, so each gets a request of its own.
    point(start);
    m_writer.beginCollective(start.order);
    point(end);
    m_writer.endCollective(part, start.order);
}

void Translator::writeFileOperation(Moment start, Moment end, Token file, std::uint32_t operation, std::uint64_t bytes)
{
    // By OTF_FILEOP.
    constexpr std::array names{"open",   "close", "read", "write", "seek",   "unlink",
                               "rename", "dup",   "sync", "lock",  "unlock", "other"};
    const std::uint32_t kind = std::min<std::uint32_t>(OTF_FILEOP(operation), names.size() - 1);
    const auto [name, added] = m_fileOperations.try_emplace(kind);
    if (added)
        name->second = m_stage.string(names[kind]);
    const StringId* path = m_catalogue.files.find(m_stream, file);
    if (!path && file != 0)
        undefined("file", file);
    // A seek has its position there, and a failed call what it asked for.
    const bool moved = (kind == OTF_FILEOP_READ || kind == OTF_FILEOP_WRITE) && (operation & OTF_IOFLAG_IOFAILED) == 0;
    point(start);
    m_writer.beginIo(start.order, path ? *path : m_stage.string("(unknown file)"), name->second);
    point(end);
    m_writer.endIo(start.order, moved ? bytes : 0);
}

} // namespace warpline::otf
