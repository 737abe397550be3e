#include "collector/launch/system.h"

#include "model/export/table_writer.h"
#include "model/trace/file.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <fstream>
#include <sstream>

namespace warpline::launch {

std::string textOf(const std::filesystem::path& file)
{
    std::ostringstream text;
    text << std::ifstream(file, std::ios::binary).rdbuf();
    return text.str();
}

void storeText(const std::filesystem::path& file, std::string_view text)
{
    File(file, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC).write(0, std::as_bytes(std::span(text)));
}

bool isRunning(pid_t process)
{
    // A process whose main thread has left shows as a zombie while its other threads run.
    const std::string status = textOf(fmt::format("/proc/{}/status", process));
    return !status.empty()
        && (status.find("\nState:\tZ") == std::string::npos || status.find("\nThreads:\t1\n") == std::string::npos);
}

void tell(std::string_view sentence)
{
    std::fputs(fmt::format("warpline: {}\n", printable(sentence)).c_str(), stderr);
}

} // namespace warpline::launch
