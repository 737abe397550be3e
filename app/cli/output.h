// Where a command's result goes, and in which form.
#pragma once

#include "app/options/options.h"
#include "model/export/table_writer.h"

#include <iosfwd>

namespace warpline {

/// `-o` and `--format`, as typed. Empty means not given.
struct OutputOptions {
    std::string file;
    std::string format;

    bool namesFile() const { return !file.empty() && file != "-"; }
};

/// ".csv", whatever case it was typed in.
std::string lowerCaseExtension(const std::filesystem::path& file);

TableFormat outputFormat(const OutputOptions& options);

/// Lets `write` fill the file or standard output. Throws Error if that does not take it all.
void writeTo(const OutputOptions& options, const std::function<void(std::ostream&)>& write);

/// Opens the trace and does the same.
/// If the index turns out to be damaged half-way, `write` is called again and must write the same.
void writeOutput(const TraceArgument& trace, const OutputOptions& options,
                 const std::function<void(std::ostream&, const OpenedTrace&)>& write);

} // namespace warpline
