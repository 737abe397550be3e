// Compares anything that fmt can print, and shows both sides and the case where they differ.
#pragma once

#include <QTest>
#include <fmt/ranges.h>

#define COMPARE_IN(context, actual, expected)                                                                          \
    do {                                                                                                               \
        const auto& comparedActual = (actual);                                                                         \
        const auto& comparedExpected = (expected);                                                                     \
        if (!(comparedActual == comparedExpected))                                                                     \
            QFAIL(fmt::format("{} in {}\n  is       {:.400}\n  expected {:.400}", #actual, context,                    \
                              fmt::format("{}", comparedActual), fmt::format("{}", comparedExpected))                  \
                      .c_str());                                                                                       \
    } while (false)

/// Qt Test 6.4 cannot print a std::string.
#define COMPARE_TEXT(actual, expected) QCOMPARE(QString::fromStdString(actual), QString::fromStdString(expected))

#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const std::string& searchedText = (text);                                                                      \
        QVERIFY2(searchedText.find(part) != std::string::npos, searchedText.c_str());                                  \
    } while (false)
