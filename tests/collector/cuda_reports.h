// A recording's reports as short texts, for the tests of CUDA.
#pragma once

#include "tests/collector/recording_fixture.h"

namespace warpline::test {

/// "a 1 | b 2".
inline QString columnsOf(const QJsonArray& rows, const QStringList& columns)
{
    QStringList lines;
    for (const auto& row : rows) {
        QStringList cells;
        for (const QString& column : columns)
            cells << row.toObject()[column].toVariant().toString();
        lines << cells.join(' ');
    }
    return lines.join(" | ");
}

/// The examples of all problems, except that this machine has no GPU.
inline QString cudaProblemsOf(const RecordingFixture& run)
{
    QString text;
    for (const auto& problem : run.info()["problems"].toArray()) {
        const QString example = problem.toObject()["example"].toString();
        if (!example.contains("no NVIDIA driver") && !example.contains("no GPU"))
            text += example;
    }
    return text;
}

} // namespace warpline::test
