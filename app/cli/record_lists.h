// `warpline record --list` and `--list-counters`: what this machine can record.
#pragma once

#include "model/export/table_writer.h"

#include <filesystem>

namespace warpline {

/// `libraries` is the folder of the collector's libraries.
void writeInterfaceList(std::ostream& out, TableFormat format, const std::filesystem::path& libraries);
void writeCounterList(std::ostream& out, TableFormat format, const std::filesystem::path& libraries);

} // namespace warpline
