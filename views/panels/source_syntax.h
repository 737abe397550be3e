// Light highlighting of C, C++, CUDA and Fortran, a line at a time.
#pragma once

#include <QString>

#include <cstdint>
#include <vector>

namespace warpline {

enum class SourceLanguage : std::uint8_t { Plain, C, Fortran, FixedFortran };
enum class SourceToken : std::uint8_t { Plain, Keyword, Literal, Comment, Directive };

struct SourceSpan {
    QString text;
    SourceToken token = SourceToken::Plain;
};

/// By the file's extension.
SourceLanguage sourceLanguageOf(const QString& path);

/// The spans add up to the line. `inComment` says whether a block comment is open before it, and then after it.
std::vector<SourceSpan> sourceSpans(const QString& line, SourceLanguage language, bool& inComment);

} // namespace warpline
