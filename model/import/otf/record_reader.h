// Has the library parse one file and call a handler for each record. What is wrong with the file becomes problems.
#pragma once

#include "model/import/otf/library.h"
#include "model/import/otf/line_source.h"
#include "model/import/otf/trace_files.h"
#include "model/trace/problems.h"

#include <exception>
#include <functional>
#include <memory>

namespace warpline::otf {

/// Each thread needs its own.
class RecordReader {
public:
    explicit RecordReader(ProblemLog& problems);
    RecordReader(const RecordReader&) = delete;
    RecordReader& operator=(const RecordReader&) = delete;

    /// `Signature` is the library's type of handler for `record`. `handle` takes its arguments after the first.
    template <class Signature, class Handle>
    void on(std::uint32_t record, Handle handle)
    {
        auto handler = std::make_shared<Handler<Handle>>(Handler<Handle>{this, std::move(handle)});
        Signature* const call = &Handler<Handle>::call;
        setHandler(record, reinterpret_cast<void (*)()>(call), std::move(handler));
    }

    /// Calls goOn(bytes) before each batch, with the bytes of the file that it stands for, and stops if that is false.
    /// Returns whether the file was read to a proper end.
    bool read(const std::filesystem::path& path, FileKind kind, const std::function<bool(std::uint64_t)>& goOn);

private:
    template <class Handle>
    struct Handler {
        RecordReader* reader;
        Handle handle;

        /// An exception must not pass through the library.
        template <class... Arguments>
        static int call(void* self, Arguments... arguments)
        {
            auto& handler = *static_cast<Handler*>(self);
            try {
                handler.handle(arguments...);
                return OTF_RETURN_OK;
            } catch (...) {
                handler.reader->m_failure = std::current_exception();
                return OTF_RETURN_ABORT;
            }
        }
    };

    void setHandler(std::uint32_t record, void (*call)(), std::shared_ptr<void> handler);
    void parse(OTF_RStream& stream, FileKind kind, std::span<char> lines);

    ProblemLog& m_problems;
    std::unique_ptr<OTF_HandlerArray, decltype(&OTF_HandlerArray_close)> m_array;
    std::vector<std::shared_ptr<void>> m_handlers;
    std::exception_ptr m_failure;
    std::string m_fileName;
    std::uint64_t m_badLines = 0;
};

/// The library passes a null pointer for text that a record leaves out.
inline std::string_view textOf(const char* text)
{
    return text ? text : "";
}

} // namespace warpline::otf
