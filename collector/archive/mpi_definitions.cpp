#include "collector/archive/mpi_definitions.h"

#include <fmt/core.h>

namespace warpline::archive {
namespace {

constexpr std::size_t sharedByAll = SIZE_MAX;

/// Empty if the runs are damaged.
std::vector<std::uint64_t> expandRankRuns(std::string_view bytes, std::size_t firstOfJob, std::uint64_t jobSize)
{
    std::vector<std::uint64_t> members;
    for (journal::MpiRankRun run{}; bytes.size() >= sizeof run; bytes.remove_prefix(sizeof run)) {
        std::memcpy(&run, bytes.data(), sizeof run);
        for (std::int64_t i = 0; i < run.count; ++i) {
            const std::uint64_t rank = run.first + i * run.stride;
            if (rank >= jobSize || members.size() == jobSize)
                return {};
            members.push_back(firstOfJob + rank);
        }
    }
    return members;
}

void defineMpiFiles(Otf2Writer& writer, const std::vector<MpiObject*>& files)
{
    if (files.empty())
        return;
    constexpr OTF2_IoParadigmRef paradigm = 0;
    writer.define([name = writer.string("MPI-IO")](OTF2_GlobalDefWriter* out) {
        OTF2_GlobalDefWriter_WriteIoParadigm(out, paradigm, name, name, OTF2_IO_PARADIGM_CLASS_PARALLEL,
                                             OTF2_IO_PARADIGM_FLAG_NONE, 0, nullptr, nullptr, nullptr);
    });
    std::map<OTF2_StringRef, OTF2_IoFileRef> paths;
    OTF2_IoHandleRef handles = 0;
    for (MpiObject* file : files) {
        const OTF2_StringRef name = writer.string(file->name);
        const auto path = paths.try_emplace(name, paths.size());
        file->reference = handles++;
        writer.define([name, isNew = path.second, pathReference = path.first->second, self = file->reference,
                       communicator = file->communicator->reference](OTF2_GlobalDefWriter* out) {
            constexpr OTF2_SystemTreeNodeRef wholeMachine = 0;
            if (isNew)
                OTF2_GlobalDefWriter_WriteIoRegularFile(out, pathReference, name, wholeMachine);
            OTF2_GlobalDefWriter_WriteIoHandle(out, self, name, pathReference, paradigm, OTF2_IO_HANDLE_FLAG_NONE,
                                               communicator, OTF2_UNDEFINED_IO_HANDLE);
        });
    }
}

} // namespace

MpiDefinitions::MpiDefinitions(const Recording& recording, Otf2Writer& writer)
{
    std::vector<OTF2_LocationRef> locations;
    for (const RecordedProcess& process : recording.processes) {
        if (!process.rank)
            break;
        m_selves.push_back({locations.size()});
        locations.push_back(process.threads.empty() ? writer.addThread(process.group, "Master thread")
                                                    : process.threads.front().location);
    }
    if (locations.empty())
        return;
    writer.setRanks(OTF2_PARADIGM_MPI, locations);
    m_handles.resize(locations.size());

    for (std::size_t index = 0; index < ranks(); ++index) {
        const RecordedProcess& process = recording.processes[index];
        process.definitions.forEach([&](RecordView record) {
            if (record.kind() == journal::MpiCommunicator::kind) {
                readCommunicator(index, process, record);
            } else if (record.kind() == journal::MpiWindow::kind || record.kind() == journal::MpiFile::kind) {
                readShared(index, process, record);
            } else if (record.kind() == journal::MpiName::kind) {
                if (const auto handle = m_handles[index].find(record.head().id); handle != m_handles[index].end())
                    handle->second.object->name = record.text<journal::MpiName>();
            }
        });
    }
    define(writer);
}

const MpiHandle* MpiDefinitions::find(std::size_t process, std::uint64_t id, journal::Kind kind) const
{
    if (process >= ranks())
        return nullptr;
    const auto found = m_handles[process].find(id);
    return found != m_handles[process].end() && found->second.object->kind == kind ? &found->second : nullptr;
}

MpiObject& MpiDefinitions::objectFor(std::size_t job, std::uint64_t key, std::size_t owner, journal::Kind kind)
{
    MpiObject*& object = m_byKey[{job, key, owner, kind}];
    if (!object)
        object = &m_objects.emplace_back(MpiObject{kind});
    return *object;
}

void MpiDefinitions::readCommunicator(std::size_t index, const RecordedProcess& process, RecordView record)
{
    using journal::MpiCommunicator;
    const auto stored = record.as<MpiCommunicator>();
    if (stored.key == journal::mpiSelfKey) {
        MpiObject& self = objectFor(0, stored.key, sharedByAll, MpiCommunicator::kind);
        self.isSelf = true;
        m_handles[index][stored.head.id] = {&self, &m_selves[index]};
        return;
    }

    const std::size_t localBytes = stored.localRuns * sizeof(journal::MpiRankRun);
    const std::string_view runs
        = record.tail<MpiCommunicator>(localBytes + stored.remoteRuns * sizeof(journal::MpiRankRun));
    MpiObject& object = objectFor(process.firstOfJob, stored.key, sharedByAll, MpiCommunicator::kind);
    if (object.groups[0].empty() && runs.size() >= localBytes) {
        const std::uint64_t jobSize = std::min<std::uint64_t>(process.rank->size, ranks() - process.firstOfJob);
        object.groups = {expandRankRuns(runs.substr(0, localBytes), process.firstOfJob, jobSize),
                         expandRankRuns(runs.substr(localBytes), process.firstOfJob, jobSize)};
    }
    if (object.groups[0].empty())
        return;
    const bool isInter = !object.groups[1].empty();
    const bool looksAtSecond = isInter && std::ranges::count(object.groups[0], index) > 0;
    m_handles[index][stored.head.id] = {&object, &object.groups[looksAtSecond ? 1 : 0]};
}

void MpiDefinitions::readShared(std::size_t index, const RecordedProcess& process, RecordView record)
{
    const auto stored = record.as<journal::MpiWindow>();
    const MpiHandle* on = find(index, stored.communicator);
    if (!on)
        return;
    MpiObject& object
        = objectFor(process.firstOfJob, stored.key, on->object->isSelf ? index : sharedByAll, record.kind());
    object.communicator = on->object;
    m_handles[index][stored.head.id] = {&object, on->peers};
}

void MpiDefinitions::define(Otf2Writer& writer)
{
    std::size_t communicators = 0;
    std::size_t windows = 0;
    std::vector<MpiObject*> files;
    for (MpiObject& object : m_objects) {
        if (object.kind != journal::MpiCommunicator::kind || (!object.isSelf && object.groups[0].empty()))
            continue;
        const std::string name = object.name.empty() ? fmt::format("Comm {}", communicators) : object.name;
        ++communicators;
        if (object.isSelf)
            object.reference = writer.addSelfCommunicator(name);
        else if (object.groups[1].empty())
            object.reference = writer.addCommunicator(name, object.groups[0]);
        else
            object.reference = writer.addInterCommunicator(name, object.groups[0], object.groups[1]);
    }
    for (MpiObject& object : m_objects) {
        if (object.kind == journal::MpiFile::kind) {
            files.push_back(&object);
        } else if (object.kind == journal::MpiWindow::kind) {
            const std::string name = object.name.empty() ? fmt::format("Window {}", windows) : object.name;
            ++windows;
            object.reference = writer.addWindow(name, object.communicator->reference);
        }
    }
    defineMpiFiles(writer, files);
}

} // namespace warpline::archive
