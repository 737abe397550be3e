// For a function of ours that has the name of another library's, and hands its calls on.
#pragma once

#include <dlfcn.h>

#include <cstdint>

namespace warpline::collector {

/// 64-bit Linux passes each integer or pointer in a register or stack slot of its own, so such an argument can be
/// handed on without knowing its type.
using Word = std::uintptr_t;
static_assert(sizeof(Word) == 8);

} // namespace warpline::collector

// WORDS_2(Word) declares two parameters, and WORDS_2() passes them on.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define WORDS_0(type)
#define WORDS_1(type) type a
#define WORDS_2(type) WORDS_1(type), type b
#define WORDS_3(type) WORDS_2(type), type c
#define WORDS_4(type) WORDS_3(type), type d
#define WORDS_5(type) WORDS_4(type), type e
#define WORDS_6(type) WORDS_5(type), type f
#define WORDS_7(type) WORDS_6(type), type g
#define WORDS_8(type) WORDS_7(type), type h
#define WORDS_9(type) WORDS_8(type), type i
#define WORDS_10(type) WORDS_9(type), type j
#define WORDS_11(type) WORDS_10(type), type k
#define WORDS_12(type) WORDS_11(type), type l
#define WORDS_13(type) WORDS_12(type), type m
#define WORDS_16(type) WORDS_13(type), type n, type o, type p
#define AFTER_COMMA(...) __VA_OPT__(, ) __VA_ARGS__
// NOLINTEND(bugprone-macro-parentheses)

/// The definition of the global function `name` that follows this library's, or null. It is looked up on first use.
#define WARPLINE_NEXT(name)                                                                                            \
    [] {                                                                                                               \
        static const auto following = reinterpret_cast<decltype(&::name)>(dlsym(RTLD_NEXT, #name));                    \
        return following;                                                                                              \
    }()
