#include "model/trace/kernel_names.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <span>

namespace warpline {
namespace {

constexpr std::size_t mostTellingParts = 3;
constexpr int deepestTemplate = 12;

/// Splits at each `separator` that no bracket encloses.
std::vector<std::string_view> outerPieces(std::string_view text, std::string_view separator)
{
    std::vector<std::string_view> pieces;
    std::size_t start = 0;
    for (std::size_t i = 0, depth = 0; i <= text.size(); ++i) {
        if (i == text.size() || (depth == 0 && i >= start && text.substr(i).starts_with(separator))) {
            pieces.push_back(text.substr(start, i - start));
            start = std::min(i + separator.size(), text.size());
        } else if (std::string_view("<({[").find(text[i]) != std::string_view::npos) {
            ++depth;
        } else if (depth > 0 && std::string_view(">)}]").find(text[i]) != std::string_view::npos) {
            --depth;
        }
    }
    return pieces;
}

std::string_view identifierOf(std::string_view segment)
{
    const std::string_view name = segment.substr(0, segment.find_first_of("<(["));
    return name.substr(name.rfind(' ') + 1);
}

/// Without the brackets.
std::string_view templateArgumentsOf(std::string_view segment)
{
    const std::size_t open = segment.find_first_of("<(");
    if (open == std::string_view::npos || segment[open] != '<')
        return {};
    const std::string_view rest = outerPieces(segment.substr(open), "(").front();
    return rest.substr(1, rest.rfind('>') - 1);
}

/// Without qualifiers, pointers and extents: "double" for "double const* [3]".
std::string_view bareTypeOf(std::string_view type)
{
    type.remove_prefix(type.starts_with("const ") ? 6 : 0);
    while (true) {
        type = type.substr(0, type.find_last_not_of(" *&") + 1);
        const std::size_t extent = type.find_last_not_of("0123456789", type.size() - 2);
        if (type.ends_with(" const"))
            type.remove_suffix(6);
        else if (type.ends_with(']') && extent != std::string_view::npos && type[extent] == '[')
            type = type.substr(0, extent);
        else
            return type;
    }
}

/// Counts from 1, in the spellings of GCC, Nsight Systems and LLVM. Zero for what is no lambda.
unsigned lambdaNumberOf(std::string_view segment)
{
    static const RE2 numbered(R"([{\[]lambda.*(?:#|instance )(\d+)\)?[}\]])");
    static const RE2 quoted(R"('lambda(\d+)'.*)");
    unsigned number = 0;
    if (RE2::FullMatch(segment, numbered, &number))
        return number;
    return RE2::FullMatch(segment, quoted, &number) ? number + 2 : segment.starts_with("'lambda'") ? 1 : 0;
}

/// `scopes` enclose the lambda, outermost first.
std::string lambdaLabel(std::span<const std::string_view> scopes, std::string_view number)
{
    const auto function = std::find_if(scopes.rbegin(), scopes.rend(), [](std::string_view scope) {
        return !identifierOf(scope).empty() && !scope.starts_with("operator") && lambdaNumberOf(scope) == 0;
    });
    return function == scopes.rend() ? fmt::format("lambda {}", number)
                                     : fmt::format("{}::lambda {}", identifierOf(*function), number);
}

/// nvcc's host code has __nv_dl_tag<void (*)(int), &(step(int)), 2u> in the place of a lambda.
std::string taggedLambdaLabel(std::string_view tag)
{
    const std::vector<std::string_view> arguments = outerPieces(templateArgumentsOf(tag), ", ");
    if (arguments.size() < 3)
        return {};
    const std::string_view function
        = arguments[1].substr(std::min(arguments[1].find_first_not_of("&("), arguments[1].size()));
    std::string_view number = arguments.back().substr(arguments.back().rfind(')') + 1);
    number = number.substr(0, number.find_first_not_of("0123456789"));
    return lambdaLabel(outerPieces(function, "::"), number);
}

bool belongsToKernelLibrary(const std::vector<std::string_view>& segments)
{
    static const RE2 library("cuda|std|Kokkos|__gnu_cxx|__pstl|__nv_.*");
    // PyTorch and others wrap these two in a namespace of their own.
    return RE2::FullMatch(identifierOf(segments.front()), library)
        || std::any_of(segments.begin(), segments.end() - 1,
                       [](std::string_view segment) { return segment == "cub" || segment == "thrust"; });
}

struct TellingParts {
    std::vector<std::string> names;
    std::string element;
    bool hasProgramsOwn = false;

    void add(std::string name)
    {
        if (!name.empty() && names.size() < mostTellingParts && std::ranges::count(names, name) == 0)
            names.push_back(std::move(name));
    }

    void addArguments(std::string_view arguments, int depth)
    {
        for (const std::string_view argument : outerPieces(depth < deepestTemplate ? arguments : "", ", "))
            addType(argument, depth);
    }

    void addType(std::string_view type, int depth);
    void addProgramsOwn(const std::vector<std::string_view>& segments);
};

void TellingParts::addProgramsOwn(const std::vector<std::string_view>& segments)
{
    hasProgramsOwn = true;
    if (const unsigned number = lambdaNumberOf(segments.back()))
        return add(lambdaLabel(std::span(segments).first(segments.size() - 1), std::to_string(number)));
    const std::string_view arguments = templateArgumentsOf(segments.back());
    const std::string name(identifierOf(segments.back()));
    add(arguments.empty() || arguments.size() > 16 ? name : fmt::format("{}<{}>", name, arguments));
}

void TellingParts::addType(std::string_view type, int depth)
{
    static const RE2 number(R"((unsigned |signed |long )*(char|short|int|long|float|double|__half|__nv_bfloat16))");
    static const RE2 noType(R"(|void|bool|true|false|[-\d&].*|\(.*\)-?\d+|[^']*\)|T\d+)");
    static const RE2 policy("(?i).*(policy|tuning).*");
    static const RE2 operation(
        R"(plus|minus|multiplies|divides|negate|maximum|minimum|less|greater|equal_to|logical_\w+)"
        R"(|bit_\w+|Sum|(Arg)?(Min|Max)|View(Fill|Copy|ValueFunctor)|(Construct|Destroy)Tag)");
    const std::string_view bare = bareTypeOf(type);
    if (RE2::FullMatch(bare, number)) {
        // A number that stands by itself is as a rule the type of the offsets.
        if (element.empty() && (depth > 0 || type.ends_with('*')))
            element = bare;
        return;
    }
    if (RE2::FullMatch(bare, noType))
        return;
    const std::vector<std::string_view> segments = outerPieces(bare, "::");
    if (!belongsToKernelLibrary(segments))
        return addProgramsOwn(segments);
    const std::string_view name = identifierOf(segments.back());
    if (name == "__nv_dl_tag") {
        hasProgramsOwn = true;
        return add(taggedLambdaLabel(segments.back()));
    }
    if (name == "functor" && segments.size() > 1) {
        const std::string_view algorithm = identifierOf(segments[segments.size() - 2]);
        add(std::string(algorithm.substr(std::min(algorithm.find_first_not_of('_'), algorithm.size()))));
    } else if (RE2::FullMatch(name, operation)) {
        add(std::string(name));
    }
    for (const std::string_view segment : segments) {
        // A policy repeats what the other arguments say, but Kokkos keeps the tag that picks a functor's operator
        // there.
        if (!RE2::FullMatch(identifierOf(segment), policy) || segments.front() == "Kokkos" || element.empty())
            addArguments(templateArgumentsOf(segment), depth + 1);
    }
    // A library's own lambda tells something only where it wraps nothing that does.
    if (names.empty() && lambdaNumberOf(segments.back()) > 0)
        addProgramsOwn(segments);
}

} // namespace

std::string libraryKernelName(std::string_view name)
{
    static const RE2 ofLibrary(R"(^(void )?((\w+::)?(cub|thrust)|Kokkos)::)");
    static const RE2 pattern(R"(\bParallel(For|Reduce|Scan|ScanWithTotal)<)");
    static const RE2 agent(R"((\w+Agent)<)");
    if (!RE2::PartialMatch(name, ofLibrary))
        return {};
    const std::vector<std::string_view> segments = outerPieces(name.substr(name.starts_with("void ") ? 5 : 0), "::");
    std::string base(identifierOf(segments.back()));
    if (std::string kind; segments.front() == "Kokkos" && RE2::PartialMatch(segments.back(), pattern, &kind))
        base = "Parallel" + kind;
    else if (base == "static_kernel" || base == "dynamic_kernel")
        base = identifierOf(segments[segments.size() - 2]);
    else if (base == "_kernel_agent")
        RE2::PartialMatch(segments.back(), agent, &base);
    if (base.empty())
        return {};
    TellingParts parts;
    parts.addArguments(templateArgumentsOf(segments.back()), 0);
    if (!parts.hasProgramsOwn && !parts.element.empty())
        parts.names.push_back(parts.element);
    return parts.names.empty() ? base : fmt::format("{}<{}>", base, fmt::join(parts.names, ", "));
}

void nameLibraryKernels(std::vector<Function>& functions)
{
    std::map<std::string, std::map<std::string_view, std::vector<Function*>>> byShortName;
    for (Function& function : functions) {
        if (std::string name = function.group == Group::Kernel ? libraryKernelName(function.name) : ""; !name.empty())
            byShortName[std::move(name)][function.name].push_back(&function);
    }
    for (const auto& [shortName, kernels] : byShortName) {
        int number = 0;
        for (const auto& entry : kernels) {
            ++number;
            for (Function* function : entry.second)
                function->shortName = kernels.size() == 1 ? shortName : fmt::format("{} #{}", shortName, number);
        }
    }
}

} // namespace warpline
