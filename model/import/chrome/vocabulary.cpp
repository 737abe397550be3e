#include "model/import/chrome/vocabulary.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <charconv>
#include <cmath>

namespace warpline::chrome {
namespace {

template <class Number>
std::optional<Number> wholeTextAs(std::string_view text)
{
    Number number{};
    const auto result = std::from_chars(text.data(), text.data() + text.size(), number);
    return result.ec == std::errc() && result.ptr == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

/// Lower case, without spaces and underscores.
std::string plainSpelling(std::string_view name)
{
    std::string letters;
    for (const unsigned char letter : name) {
        if (letter != ' ' && letter != '_')
            letters += static_cast<char>(std::tolower(letter));
    }
    return letters;
}

} // namespace

std::uint64_t hashOfText(std::string_view text, std::uint64_t seed)
{
    return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

std::optional<std::int64_t> integerIn(std::string_view text)
{
    return wholeTextAs<std::int64_t>(text);
}

std::optional<std::int64_t> integerAfter(std::string_view text, std::string_view word)
{
    const auto sameLetter = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
    const std::size_t at = std::search(text.begin(), text.end(), word.begin(), word.end(), sameLetter) - text.begin();
    const std::size_t digits = text.find_first_not_of(" :#_-=", at + word.size());
    if (digits == std::string_view::npos)
        return std::nullopt;
    text.remove_prefix(digits);
    return integerIn(text.substr(0, text.find_first_not_of("0123456789")));
}

std::optional<std::int64_t> integerOf(const Argument& argument)
{
    if (argument.type == ValueType::Text)
        return integerIn(argument.text);
    if (argument.type != ValueType::Real)
        return static_cast<std::int64_t>(argument.bits);
    const auto real = std::bit_cast<double>(argument.bits);
    return std::abs(real) < 9e18 ? std::optional(static_cast<std::int64_t>(real)) : std::nullopt;
}

std::optional<double> realOf(const Argument& argument)
{
    switch (argument.type) {
    case ValueType::Unsigned:
        return static_cast<double>(argument.bits);
    case ValueType::Signed:
        return static_cast<double>(static_cast<std::int64_t>(argument.bits));
    case ValueType::Real:
        return std::bit_cast<double>(argument.bits);
    default:
        return wholeTextAs<double>(argument.text);
    }
}

const Argument* argumentNamed(const Event& event, std::string_view name)
{
    const auto found = std::ranges::find(event.arguments, name, &Argument::name);
    return found == event.arguments.end() ? nullptr : &*found;
}

std::optional<std::int64_t> integerArgument(const Event& event, std::string_view name)
{
    const Argument* argument = argumentNamed(event, name);
    return argument ? integerOf(*argument) : std::nullopt;
}

std::string_view textArgument(const Event& event, std::string_view name)
{
    const Argument* argument = argumentNamed(event, name);
    return argument && argument->type == ValueType::Text ? argument->text : std::string_view();
}

std::string argumentInWords(const Argument& argument)
{
    switch (argument.type) {
    case ValueType::Unsigned:
        return std::to_string(argument.bits);
    case ValueType::Signed:
        return std::to_string(static_cast<std::int64_t>(argument.bits));
    case ValueType::Real:
        return fmt::format("{}", std::bit_cast<double>(argument.bits));
    default:
        return std::string(argument.text);
    }
}

Extent extentIn(std::string_view text)
{
    Extent extent{0, 1, 1};
    const char* next = text.data();
    const char* const last = next + text.size();
    for (std::uint64_t& axis : extent) {
        next = std::find_if(next, last, [](char c) { return c >= '0' && c <= '9'; });
        next = std::from_chars(next, last, axis).ptr;
    }
    return extent[0] == 0 ? Extent{} : extent;
}

Group groupOfCall(std::string_view name)
{
    // TAU writes "cl_int clFinish(cl_command_queue) C".
    if (const std::size_t open = name.find('('); open != std::string_view::npos) {
        name = name.substr(0, open);
        name.remove_prefix(name.find_last_of(" *") + 1);
    }
    // A prefix of letters alone counts only before a capital: "cuInit", but not "current".
    static constexpr std::array<std::pair<std::string_view, Group>, 18> prefixes{{
        {"MPI_", Group::Mpi},
        {"PMPI_", Group::Mpi},
        {"shmem_", Group::Mpi},
        {"cuda", Group::CudaApi},
        {"__cuda", Group::CudaApi},
        {"cu", Group::CudaApi},
        {"hip", Group::HipApi},
        {"__hip", Group::HipApi},
        {"hsa_", Group::HipApi},
        {"cl", Group::OpenClApi},
        {"pthread_", Group::Threads},
        {"omp_", Group::OpenMp},
        {"ompt_", Group::OpenMp},
        {"GOMP_", Group::OpenMp},
        {"__kmpc_", Group::OpenMp},
        {"OpenMP_", Group::OpenMp},
        {"openacc_", Group::OpenAcc},
        {"OpenACC_", Group::OpenAcc},
    }};
    for (const auto& [prefix, group] : prefixes) {
        if (name.size() > prefix.size() && name.starts_with(prefix)
            && (prefix.ends_with('_') || std::isupper(static_cast<unsigned char>(name[prefix.size()]))))
            return group;
    }
    return Group::Application;
}

Direction directionIn(std::string_view name)
{
    // An array is on the device.
    static constexpr std::array<std::pair<std::string_view, Direction>, 25> words{{
        {"htod", Direction::HtoD},         {"htoa", Direction::HtoD},        {"h2d", Direction::HtoD},
        {"hosttodevice", Direction::HtoD}, {"writebuffer", Direction::HtoD}, {"writeimage", Direction::HtoD},
        {"dtoh", Direction::DtoH},         {"atoh", Direction::DtoH},        {"d2h", Direction::DtoH},
        {"devicetohost", Direction::DtoH}, {"readbuffer", Direction::DtoH},  {"readimage", Direction::DtoH},
        {"dtod", Direction::DtoD},         {"dtoa", Direction::DtoD},        {"atod", Direction::DtoD},
        {"atoa", Direction::DtoD},         {"d2d", Direction::DtoD},         {"devicetodevice", Direction::DtoD},
        {"copybuffer", Direction::DtoD},   {"htoh", Direction::HtoH},        {"h2h", Direction::HtoH},
        {"hosttohost", Direction::HtoH},   {"ptop", Direction::PtoP},        {"p2p", Direction::PtoP},
        {"peertopeer", Direction::PtoP},
    }};
    const std::string letters = plainSpelling(name);
    for (const auto& [word, direction] : words) {
        if (mentions(letters, word))
            return direction;
    }
    return Direction::Unknown;
}

OperationKind operationNamed(std::string_view name)
{
    // A kernel may be called memset32 or copy_rows, and only a kernel has parameters.
    if (name.size() > 48 || name.find_first_of("(<") != std::string_view::npos)
        return OperationKind::Kernel;
    const std::string letters = plainSpelling(name);
    if (letters == "memset" || letters == "fillbuffer" || name.starts_with("Memset "))
        return OperationKind::Memset;
    const bool saysCopy = letters.starts_with("memcpy") || letters.starts_with("memorycopy") || name.starts_with("Copy")
        || name.starts_with("Read") || name.starts_with("Write");
    const bool undirected = letters == "memcpy" || letters == "memcpyother" || letters == "async-copy";
    return undirected || (saysCopy && directionIn(name) != Direction::Unknown) ? OperationKind::Copy
                                                                               : OperationKind::Kernel;
}

std::string_view memoryKindIn(std::string_view text)
{
    const std::string letters = plainSpelling(text);
    for (const std::string_view kind : {"pageable", "pinned", "managed", "device", "array"}) {
        if (mentions(letters, kind))
            return kind;
    }
    return {};
}

SourcePlace sourcePlaceIn(std::string_view name)
{
    const auto line = [&](std::size_t from) {
        return wholeTextAs<std::uint32_t>(name.substr(from, name.find(')', from) - from)).value_or(0);
    };
    if (const std::size_t at = name.find(".py("); at != std::string_view::npos)
        return {name.substr(0, at + 3), line(at + 4)};
    const std::size_t open = name.find(" (");
    if (const std::size_t at = name.rfind(".py:"); at != std::string_view::npos && open < at)
        return {name.substr(open + 2, at + 1 - open), line(at + 4)};
    return {};
}

} // namespace warpline::chrome
