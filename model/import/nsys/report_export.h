// Reports of Nsight Systems (.nsys-rep, .qdrep) have no public format. Only `nsys export` can read them.
#pragma once

#include <filesystem>
#include <stop_token>

namespace warpline::nsys {

/// Whether a file that starts with `head` is a report.
bool isReport(std::string_view head);

/// Writes the database `output`. Throws Error, which gives the command if nsys is not installed, and Cancelled.
/// `others` is how many more reports the trace has.
void exportReport(const std::filesystem::path& report, const std::filesystem::path& output, std::size_t others,
                  const std::stop_token& stop);

} // namespace warpline::nsys
