// Writes a trace in VampirTrace's OTF through that format's library.
#pragma once

#include "model/import/otf/library.h"

#include <filesystem>
#include <memory>

namespace warpline::test {

/// Passes for the library's writer. The trace is complete when this is gone.
class OtfWriter {
public:
    /// `stub` is the name of the master file without ".otf".
    OtfWriter(const std::filesystem::path& stub, bool compressed, std::uint64_t ticksPerSecond)
        : m_writer(OTF_Writer_open(stub.c_str(), 0, m_files.get()), OTF_Writer_close)
    {
        OTF_Writer_setCompression(*this, compressed ? OTF_FILECOMPRESSION_COMPRESSED : 0);
        OTF_Writer_setBufferSizes(*this, 1 << 16);
        OTF_Writer_setZBufferSizes(*this, 1 << 16);
        OTF_Writer_writeDefTimerResolution(*this, 0, ticksPerSecond);
    }

    operator OTF_Writer*() const { return m_writer.get(); }

    void addProcess(std::uint32_t process, const char* name, std::uint32_t stream, std::uint32_t parent = 0) const
    {
        OTF_Writer_assignProcess(*this, process, stream);
        OTF_Writer_writeDefProcess(*this, 0, process, name, parent);
    }

    void addGroup(std::uint32_t group, const char* name, std::initializer_list<std::uint32_t> members) const
    {
        OTF_Writer_writeDefProcessGroup(*this, 0, group, name, members.size(), members.begin());
    }

    /// In a function group of its own.
    void addFunction(std::uint32_t function, const char* name, const char* group, std::uint32_t source = 0) const
    {
        OTF_Writer_writeDefFunctionGroup(*this, 0, function, group);
        OTF_Writer_writeDefFunction(*this, 0, function, name, function, source);
    }

    void enter(std::uint32_t process, std::uint32_t function, std::uint64_t time) const
    {
        OTF_Writer_writeEnter(*this, time, function, process, 0);
    }

    void leave(std::uint32_t process, std::uint64_t time) const { OTF_Writer_writeLeave(*this, time, 0, process, 0); }

    void call(std::uint32_t process, std::uint32_t function, std::uint64_t from, std::uint64_t to) const
    {
        enter(process, function, from);
        leave(process, to);
    }

private:
    std::unique_ptr<OTF_FileManager, decltype(&OTF_FileManager_close)> m_files{OTF_FileManager_open(64),
                                                                               OTF_FileManager_close};
    std::unique_ptr<OTF_Writer, decltype(&OTF_Writer_close)> m_writer;
};

} // namespace warpline::test
