// What the tests of the collector's modules ask of a recording.
#pragma once

#include "tests/collector/cuda_reports.h"
#include "tests/support/compare.h"
#include "tests/support/suite.h"

#include <QJsonDocument>
#include <QRegularExpression>

namespace warpline::test {

/// The sum of a column over the rows whose `key` begins with `start`.
inline qint64 sumOver(const QJsonArray& rows, const QString& start, const QString& column = "calls",
                      const QString& key = "name")
{
    qint64 sum = 0;
    for (const auto& row : rows)
        sum += row.toObject()[key].toString().startsWith(start) ? row.toObject()[column].toInteger() : 0;
    return sum;
}

/// The sum of a column over the call paths that match as a whole.
inline qint64 onPaths(const QJsonArray& tree, const QString& pattern, const QString& column = "calls")
{
    const QRegularExpression whole(QRegularExpression::anchoredPattern(pattern));
    qint64 sum = 0;
    for (const auto& row : tree)
        sum += whole.match(row.toObject()["path"].toString()).hasMatch() ? row.toObject()[column].toInteger() : 0;
    return sum;
}

/// A row of `warpline record --list`.
inline QJsonObject offerOf(const QString& interface)
{
    const QString list = RecordingFixture().run({warplineProgram(), "record", "--list", "--format", "json"}).out;
    return rowWhere(QJsonDocument::fromJson(list.toUtf8()).array(), "interface", interface);
}

} // namespace warpline::test

#define WARPLINE_NEEDS_PROGRAM(name)                                                                                   \
    if (!QFile::exists(testProgram(name)))                                                                             \
    QSKIP("Its program was not built")
