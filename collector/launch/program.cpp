#include "collector/launch/program.h"

#include "collector/launch/system.h"
#include "model/trace/environment.h"

#include <elf.h>
#include <fmt/format.h>
#include <re2/re2.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <sstream>

namespace warpline::launch {
namespace {

struct Lookup {
    std::filesystem::path file;
    int error = 0;
};

Lookup checkExecutable(const std::filesystem::path& file)
{
    if (access(file.c_str(), X_OK) != 0)
        return {file, errno};
    return {file, is_directory(file) ? EISDIR : 0};
}

Lookup findExecutable(const std::string& name)
{
    if (name.empty() || name.find('/') != std::string::npos)
        return checkExecutable(name);
    Lookup failure{name, ENOENT};
    std::istringstream folders((std::getenv("PATH") ? environmentValue("PATH") : "/bin:/usr/bin") + ':');
    for (std::string folder; std::getline(folders, folder, ':');) {
        Lookup found = checkExecutable(std::filesystem::path(folder) / name);
        if (found.error == 0)
            return found;
        if (std::error_code hidden; is_regular_file(found.file, hidden))
            failure = found;
    }
    return failure;
}

/// Open MPI also looks for the application in the working folder.
std::string applicationOf(const std::vector<std::string>& command)
{
    if (isMpiLauncher(command[0])) {
        for (const std::string& word : command) {
            if (!isMpiLauncher(word) && (findExecutable(word).error == 0 || checkExecutable(word).error == 0))
                return word;
        }
    }
    return command[0];
}

bool namesInterpreter(std::istream& file, const Elf64_Ehdr& header)
{
    Elf64_Phdr segment{};
    file.seekg(header.e_phoff);
    for (int index = 0; index < header.e_phnum && file.read(reinterpret_cast<char*>(&segment), sizeof segment);
         ++index) {
        if (segment.p_type == PT_INTERP)
            return true;
    }
    return false;
}

bool changesIdentity(const std::filesystem::path& file)
{
    struct stat facts { };
    stat(file.c_str(), &facts);
    return ((facts.st_mode & S_ISUID) && facts.st_uid != getuid())
        || ((facts.st_mode & S_ISGID) && facts.st_gid != getgid());
}

} // namespace

CannotStart::CannotStart(const std::string& program, int errorNumber)
    : Error(fmt::format("Cannot start {}: {}.", program, std::strerror(errorNumber)))
    , status(errorNumber == ENOENT ? 127 : 126)
{
}

bool isMpiLauncher(const std::filesystem::path& program)
{
    static const RE2 names(R"((mpirun|mpiexec|orterun|prterun|srun)([.\-_].*)?)");
    return RE2::FullMatch(program.filename().string(), names);
}

Program inspectProgram(const std::vector<std::string>& command)
{
    if (const int error = findExecutable(command[0]).error)
        throw CannotStart(command[0], error);

    const std::string application = applicationOf(command);
    Program program{std::filesystem::path(application).filename().string().substr(0, 100)};
    RE2::GlobalReplace(&program.name, R"(^[.\-]|[^\pL\pN.+\-])", "_");

    const std::filesystem::path path = findExecutable(application).file;
    std::ifstream file(path, std::ios::binary);
    Elf64_Ehdr header{};
    if (!file.read(reinterpret_cast<char*>(&header), sizeof header)
        || std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
        return program;
    program.is32Bit = header.e_ident[EI_CLASS] == ELFCLASS32;
    const char* obstacle = program.is32Bit ? "is a 32-bit program"
        : !namesInterpreter(file, header)  ? "is statically linked"
        : changesIdentity(path)            ? "is setuid or setgid"
                                           : nullptr;
    if (obstacle)
        program.obstacle = fmt::format("{} {}, so the collector cannot be loaded into it.", application, obstacle);
    return program;
}

} // namespace warpline::launch
