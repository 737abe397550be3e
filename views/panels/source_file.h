// Finds and reads the source file that a trace names. The path is the trace's word, so little is assumed of it.
#pragma once

#include "model/query/details.h"
#include "views/panels/source_syntax.h"

#include <QMap>
#include <QStringList>

namespace warpline {

inline constexpr std::uint64_t mostSourceBytes = 8'000'000;
inline constexpr qsizetype mostSourceLines = 200'000;

/// Score-P puts a word such as "MPI" or "CUDA_KERNEL" where it knows no file.
bool namesSourceFile(const Function& function);

/// The call's own function if that names a file. Else the nearest that does: among the callers of its launch, if it
/// was launched, or else among its own.
std::optional<FunctionId> functionWithSource(const Definitions& definitions, const CallDetails& details);

/// From a folder as a trace names it, with its last slash, to the one on this machine. The empty folder takes in all
/// relative paths.
using SourceFolders = QMap<QString, QString>;

SourceFolders rememberedSourceFolders();

/// Remembers where the folders lie in which the two paths differ.
void rememberSourceFile(const QString& named, const QString& found);
void forgetSourceFolders();

struct SourceFile {
    QString path; ///< Where it was found. Empty if it was not.
    QString problem; ///< Why there are no lines.
    bool guessed = false; ///< Found beside the trace, so it may be another file of that name.
    SourceLanguage language = SourceLanguage::Plain;
    QStringList lines; ///< Without tabs or control characters. Very long ones are cut.
    std::vector<bool> inComment; ///< For each line, whether it starts inside a block comment.
};

/// Tries the remembered folders, the path itself, and its endings beside the trace. It runs on any thread.
SourceFile readSourceFile(const QString& named, const SourceFolders& folders, const QString& tracePath,
                          const std::stop_token& stop);

} // namespace warpline
