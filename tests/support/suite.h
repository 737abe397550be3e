// Lets many Qt Test classes share one executable, which keeps the build short. CTest runs each by its name.
#pragma once

#include <QObject>

#include <functional>
#include <map>
#include <memory>
#include <string>

namespace warpline::test {

inline std::map<std::string, std::function<std::unique_ptr<QObject>()>>& suites()
{
    static std::map<std::string, std::function<std::unique_ptr<QObject>()>> all;
    return all;
}

} // namespace warpline::test

/// Registers a test class under the name of its file, less "_test.cpp".
#define WARPLINE_SUITE(name, Class)                                                                                    \
    [[maybe_unused]] static const bool registered_##name                                                               \
        = warpline::test::suites().emplace(#name, [] { return std::unique_ptr<QObject>(new (Class)); }).second;
