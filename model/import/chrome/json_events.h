// Streams the events of a Chrome JSON file, plain or gzip, without knowing what they mean.
#pragma once

#include "model/trace/definitions.h"

#include <filesystem>
#include <functional>
#include <map>
#include <span>

namespace warpline::chrome {

struct Argument {
    std::string_view name;
    ValueType type = ValueType::Text;
    std::uint64_t bits = 0; ///< Of a number.
    std::string_view text; ///< A string's content. Anything else that is no number comes as JSON: `[8,4,1]`, `true`.
};

/// Text is valid UTF-8, and empty where the member is absent. Ids come as text also where they were numbers.
struct Event {
    std::uint64_t order = 0; ///< Rises with the place in the file.
    char phase = 0;
    std::string_view name;
    std::string_view category;
    std::string_view process;
    std::string_view thread;
    std::string_view id; ///< `id`, `bind_id` or the value in `id2`.
    bool localId = false; ///< It is the `local` one of `id2`.
    std::string_view scope; ///< `s` of an instant, `scope` of an asynchronous event.
    bool flowIn = false;
    bool flowOut = false;
    std::optional<std::int64_t> time; ///< Exact nanoseconds.
    std::optional<std::int64_t> duration;
    std::string_view stackFrame; ///< `sf`.
    std::span<const Argument> arguments;
};

struct EventSink {
    /// Called on several threads at once, in no fixed order. The events live until it returns.
    std::function<void(std::span<const Event>)> events;

    /// Told of the file's bytes as they are read. May throw.
    std::function<void(std::uint64_t bytes)> progress;
};

struct FileFacts {
    std::map<std::string, std::string, std::less<>> members; ///< Those beside `traceEvents`, as valid JSON.
    ProblemLog problems; ///< The repairs.
};

/// Whether a file that starts with `head` is JSON, or gzip that holds JSON or cannot be unpacked.
bool looksLikeJson(std::string_view head);

enum class JsonContent : std::uint8_t {
    Events,
    Nothing, ///< An empty array.
    Other,
    Damaged, ///< It is cut or broken before it shows what it is.
};

/// Reads no further than it must, and never throws.
JsonContent contentOf(const std::filesystem::path& path);

/// Throws Error if the file is no trace or is past a limit. Events with no members are left out.
/// `batchBytes` is about how much text one call of `events` stands for.
FileFacts readEvents(const std::filesystem::path& path, const EventSink& sink, std::size_t batchBytes = 1 << 19);

} // namespace warpline::chrome
