#include "model/values/elements.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstring>

namespace warpline::values {
namespace {

template <class Real>
struct ComplexElement {
    Real real;
    Real imaginary;
};

template <class Value>
Value elementAt(const std::uint8_t* data, std::size_t index)
{
    Value value;
    std::memcpy(&value, data + index * sizeof value, sizeof value);
    return value;
}

template <class Value>
std::string elementText(Value value)
{
    if constexpr (std::is_arithmetic_v<Value>)
        return fmt::format("{}", +value);
    else
        return fmt::format("({}, {})", value.real, value.imaginary);
}

template <class Value>
bool isNanElement(Value value)
{
    if constexpr (std::is_arithmetic_v<Value>)
        return std::isnan(value);
    else
        return std::isunordered(value.real, value.imaginary);
}

template <class Value>
bool isInfiniteElement(Value value)
{
    if constexpr (std::is_arithmetic_v<Value>)
        return std::isinf(value);
    else
        return std::isinf(value.real) || std::isinf(value.imaginary);
}

template <std::integral Whole>
std::uint64_t stepsBetween(Whole a, Whole b)
{
    return static_cast<std::uint64_t>(std::max(a, b)) - static_cast<std::uint64_t>(std::min(a, b));
}

template <std::floating_point Real>
std::uint64_t stepsBetween(Real a, Real b)
{
    using Bits = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;
    // Without a branch, as signs are random. Both zeros get place 0.
    const auto place = [](Real value) {
        const Bits bits = std::bit_cast<Bits>(value);
        const Bits sign = bits >> (8 * sizeof(Bits) - 1);
        return ((bits & std::numeric_limits<Bits>::max()) ^ sign) - sign;
    };
    return stepsBetween(place(a), place(b));
}

double modulusOf(double real, double imaginary)
{
    const double square = real * real + imaginary * imaginary;
    return std::isnormal(square) ? std::sqrt(square) : std::hypot(real, imaginary);
}

struct ElementGap {
    double error;
    double magnitude;
    std::uint64_t steps;
};

template <class Value>
ElementGap gapBetween(Value a, Value b)
{
    if constexpr (std::is_integral_v<Value>) {
        return {static_cast<double>(stepsBetween(a, b)), std::abs(static_cast<double>(a)), stepsBetween(a, b)};
    } else if constexpr (std::is_floating_point_v<Value>) {
        return {std::abs(double{a} - b), std::abs(a), stepsBetween(a, b)};
    } else {
        return {modulusOf(double{a.real} - b.real, double{a.imaginary} - b.imaginary), modulusOf(a.real, a.imaginary),
                std::max(stepsBetween(a.real, b.real), stepsBetween(a.imaginary, b.imaginary))};
    }
}

template <class Value>
ElementErrors compareElementsAs(const ElementRange& range, const Tolerance& tolerance, std::size_t mostListed)
{
    ElementErrors errors{.elements = range.count};
    const auto [type, base, other, count, firstElement] = range;
    if (base == other || std::memcmp(base, other, count * sizeof(Value)) == 0) {
        std::uint64_t found = 0;
        for (std::size_t i = 0; i < count && !std::is_integral_v<Value>; ++i)
            found += isNanElement(elementAt<Value>(base, i));
        errors.notANumber = found;
        return errors;
    }
    const auto list = [&](std::size_t i, Verdict verdict) {
        errors.listed.push_back({range.firstElement + i, verdict, elementText(elementAt<Value>(range.base, i)),
                                 elementText(elementAt<Value>(range.other, i))});
    };
    const double absolute = tolerance.absolute.value_or(0);
    const double relative = tolerance.relative.value_or(0);
    const std::uint64_t ulps = tolerance.ulps.value_or(0);
    const std::uint64_t wholeAbsolute = absolute < 0x1p64 ? static_cast<std::uint64_t>(absolute) : UINT64_MAX;
    // Locals, so that they stay in registers.
    double largest = 0;
    double largestRelative = 0;
    std::uint64_t largestSteps = 0;
    std::uint64_t differing = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const auto a = elementAt<Value>(base, i);
        const auto b = elementAt<Value>(other, i);
        auto [error, magnitude, steps] = gapBetween(a, b);
        if (!(error <= DBL_MAX)) [[unlikely]] {
            const bool nan = isNanElement(a) || isNanElement(b);
            if (nan || isInfiniteElement(a) || isInfiniteElement(b)) {
                errors.notANumber += nan;
                if (nan ? isNanElement(a) && isNanElement(b) : steps == 0)
                    continue;
                errors.differsByNotANumber |= nan;
                errors.infinite += !nan;
                if (differing++ < mostListed)
                    list(i, nan ? Verdict::NotANumber : Verdict::Infinity);
                continue;
            }
            error = DBL_MAX;
        }
        largest = std::max(largest, error);
        if (error > largestRelative * magnitude && magnitude > 0) [[unlikely]]
            largestRelative = std::max(largestRelative, std::min(error / magnitude, DBL_MAX));
        bool differs = false;
        if constexpr (std::is_integral_v<Value>) {
            // A long double holds 64 bits exactly.
            differs
                = steps > wholeAbsolute && (relative == 0 || steps > relative * std::abs(static_cast<long double>(a)));
        } else {
            largestSteps = std::max(largestSteps, steps);
            differs = (error > absolute) & !(error <= relative * magnitude) & (steps > ulps);
        }
        if (differing < mostListed && differs) [[unlikely]]
            list(i, Verdict::Value);
        differing += differs;
    }
    errors.differing = differing;
    errors.largestError = largest;
    errors.largestRelativeError = largestRelative;
    errors.largestUlps = largestSteps;
    return errors;
}

} // namespace

void ElementErrors::append(ElementErrors&& later, std::size_t mostListed)
{
    elements += later.elements;
    differing += later.differing;
    notANumber += later.notANumber;
    infinite += later.infinite;
    differsByNotANumber |= later.differsByNotANumber;
    largestError = std::max(largestError, later.largestError);
    largestRelativeError = std::max(largestRelativeError, later.largestRelativeError);
    largestUlps = std::max(largestUlps, later.largestUlps);
    for (std::size_t i = 0; i < later.listed.size() && listed.size() < mostListed; ++i)
        listed.push_back(std::move(later.listed[i]));
}

ElementErrors compareElements(const ElementRange& range, const Tolerance& tolerance, std::size_t mostListed)
{
    // By Type, from 1.
    static constexpr std::array comparers{compareElementsAs<float>,
                                          compareElementsAs<double>,
                                          compareElementsAs<ComplexElement<float>>,
                                          compareElementsAs<ComplexElement<double>>,
                                          compareElementsAs<std::int8_t>,
                                          compareElementsAs<std::int16_t>,
                                          compareElementsAs<std::int32_t>,
                                          compareElementsAs<std::int64_t>,
                                          compareElementsAs<std::uint8_t>,
                                          compareElementsAs<std::uint16_t>,
                                          compareElementsAs<std::uint32_t>,
                                          compareElementsAs<std::uint64_t>};
    static_assert(comparers.size() + 1 == types.size());
    return comparers.at(indexOf(range.type) - 1)(range, tolerance, mostListed);
}

} // namespace warpline::values
