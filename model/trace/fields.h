// The fields of a plain struct, as a tuple of references.
#pragma once

#include <tuple>
#include <type_traits>
#include <utility>

namespace warpline {

template <class T>
concept PlainStruct = std::is_class_v<T> && std::is_aggregate_v<T> && !requires
{
    std::tuple_size<T>::value;
};

struct AnyField {
    template <class T>
    operator T() const&&;
};

/// The most initialisers that `T` takes.
template <class T, std::size_t... places>
constexpr std::size_t fieldCount(std::index_sequence<places...> /*places*/)
{
    if constexpr (requires { T{(void(places), AnyField{})...}; })
        return sizeof...(places);
    else
        return fieldCount<T>(std::make_index_sequence<sizeof...(places) - 1>{});
}

#define WARPLINE_FIELDS(count, ...)                                                                                    \
    if constexpr (fields == (count)) {                                                                                 \
        auto& [__VA_ARGS__] = value;                                                                                   \
        return std::tie(__VA_ARGS__);                                                                                  \
    }

template <PlainStruct T>
auto fieldsOf(T& value)
{
    constexpr std::size_t fields = fieldCount<std::remove_const_t<T>>(std::make_index_sequence<22>{});
    WARPLINE_FIELDS(1, a)
    WARPLINE_FIELDS(2, a, b)
    WARPLINE_FIELDS(3, a, b, c)
    WARPLINE_FIELDS(4, a, b, c, d)
    WARPLINE_FIELDS(5, a, b, c, d, e)
    WARPLINE_FIELDS(6, a, b, c, d, e, f)
    WARPLINE_FIELDS(7, a, b, c, d, e, f, g)
    WARPLINE_FIELDS(8, a, b, c, d, e, f, g, h)
    WARPLINE_FIELDS(9, a, b, c, d, e, f, g, h, i)
    WARPLINE_FIELDS(10, a, b, c, d, e, f, g, h, i, j)
    WARPLINE_FIELDS(11, a, b, c, d, e, f, g, h, i, j, k)
    WARPLINE_FIELDS(12, a, b, c, d, e, f, g, h, i, j, k, l)
    WARPLINE_FIELDS(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
    WARPLINE_FIELDS(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
    WARPLINE_FIELDS(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
    WARPLINE_FIELDS(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
    WARPLINE_FIELDS(17, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q)
    WARPLINE_FIELDS(18, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r)
    WARPLINE_FIELDS(19, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s)
    WARPLINE_FIELDS(20, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t)
    WARPLINE_FIELDS(21, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u)
    WARPLINE_FIELDS(22, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v)
}

#undef WARPLINE_FIELDS

} // namespace warpline
