// The formats that Warpline reads. Each has a folder beside this file and one line in importer.cpp.
#pragma once

#include "model/index/build/source.h"

#include <filesystem>
#include <memory>
#include <stop_token>

namespace warpline {

class Stage;

using Paths = std::vector<std::filesystem::path>;

struct Importer {
    std::string_view description; ///< For messages: "OTF2 (traces.otf2)".

    /// Whether a file that starts with `head` opens a trace of this format.
    bool (*recognises)(std::string_view head);

    /// All files that the trace which `entry` opens consists of.
    Paths (*filesOf)(const std::filesystem::path& entry);

    std::unique_ptr<Source> (*open)(const std::filesystem::path& entry, const std::stop_token& stop);

    /// In place of `open`, for a format that is read by way of another: writes that into the empty `folder`.
    void (*convert)(const std::filesystem::path& entry, const std::filesystem::path& folder,
                    const std::stop_token& stop)
        = nullptr;

    /// In place of `recognises`, for a format whose entry has a fixed place below the trace's folder.
    std::string_view entryPath = {};

    /// In place of `open`, for a format whose events need sorting: puts those of all entries on the stage.
    void (*stage)(const Paths& entries, Stage& stage) = nullptr;
    std::string_view format = {}; ///< With `stage`: the name that `warpline info` prints.

    /// For a format with a file per rank: of the recognised files in a folder, those that make up the trace.
    Paths (*chooseRanks)(Paths files) = nullptr;
};

/// For a format whose code builds on the model, and so cannot be in its list. Call it before any trace is opened.
void addImporter(const Importer& importer);

/// rank2 comes before rank10.
bool comesNaturallyBefore(const std::filesystem::path& a, const std::filesystem::path& b);

struct FoundTrace {
    const Importer* importer;
    std::filesystem::path entry; ///< For several files of ranks, their folder.
    Paths parts = {entry}; ///< What the importer is given, in the natural order of their names.

    Paths files() const;
};

/// Tells the format of a file, or finds the one trace in a folder. Throws Error.
FoundTrace findTrace(const std::filesystem::path& path);

} // namespace warpline
