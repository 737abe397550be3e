#include "views/panels/source_syntax.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace warpline {

namespace {

/// An expression whose groups are numbered as SourceToken is.
QRegularExpression sourceGrammar(const QString& keywords, const QString& literals, const QString& comments,
                                 const QString& directives, QRegularExpression::PatternOptions options)
{
    const QString number = R"(\b\d(?:[\w.]|'\w)*)";
    return QRegularExpression(
        "\\b(" + keywords + ")\\b|(" + literals + "|" + number + ")|(" + comments + ")|(" + directives + ")", options);
}

const QRegularExpression& sourceGrammarOf(SourceLanguage language)
{
    static const QRegularExpression c = sourceGrammar(
        "auto|bool|break|case|catch|char|class|const|constexpr|continue|default|delete|do|double|else|enum|extern|"
        "false|float|for|goto|if|inline|int|long|namespace|new|nullptr|operator|private|protected|public|return|short|"
        "signed|sizeof|static|struct|switch|template|this|throw|true|try|typedef|typename|union|unsigned|using|"
        "virtual|void|volatile|while|__global__|__device__|__host__|__shared__|__restrict__",
        R"("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')", R"(//.*|/\*.*?(?:\*/|$))", R"(^\s*#\s*(?:pragma[^/]*|\w+))", {});
    const auto fortran = [](const QString& mark) {
        return sourceGrammar(
            "allocatable|allocate|call|case|character|complex|contains|cycle|deallocate|dimension|do|double|else|"
            "elseif|end|enddo|endif|exit|function|if|implicit|integer|intent|interface|logical|module|none|only|"
            "parameter|pointer|precision|program|real|return|select|stop|subroutine|then|type|use|where|while",
            R"("[^"]*"|'[^']*'|\.(?:true|false)\.)", mark + R"((?!\$).*)", mark + R"(\$.*|^\s*#\s*\w+)",
            QRegularExpression::CaseInsensitiveOption);
    };
    static const QRegularExpression freeForm = fortran("!");
    static const QRegularExpression fixedForm = fortran("(?:!|^[c*])");
    return language == SourceLanguage::C ? c : language == SourceLanguage::Fortran ? freeForm : fixedForm;
}

} // namespace

SourceLanguage sourceLanguageOf(const QString& path)
{
    const QString extension = QFileInfo(path).suffix().toLower();
    const auto among = [&](const QString& list) { return list.split(u' ').contains(extension); };
    if (among("c cc cpp cxx c++ cu cuh h hh hip hpp hxx cl inl ipp tcc"))
        return SourceLanguage::C;
    if (among("f90 f95 f03 f08 f18 cuf"))
        return SourceLanguage::Fortran;
    return among("f for f77 ftn") ? SourceLanguage::FixedFortran : SourceLanguage::Plain;
}

std::vector<SourceSpan> sourceSpans(const QString& line, SourceLanguage language, bool& inComment)
{
    if (language == SourceLanguage::Plain)
        return {{line}};
    // In fixed form the first column decides, even if a keyword starts there.
    if (language == SourceLanguage::FixedFortran && line.startsWith(u'c', Qt::CaseInsensitive))
        return {{line, line.mid(1).startsWith(u'$') ? SourceToken::Directive : SourceToken::Comment}};
    std::vector<SourceSpan> spans;
    qsizetype done = 0;
    const auto take = [&](qsizetype end, SourceToken token) {
        if (end > done)
            spans.push_back({line.mid(done, end - done), token});
        done = end;
    };
    if (inComment) {
        const qsizetype end = line.indexOf(u"*/");
        inComment = end < 0;
        take(inComment ? line.size() : end + 2, SourceToken::Comment);
    }
    for (const QRegularExpressionMatch& match : sourceGrammarOf(language).globalMatch(line, done)) {
        take(match.capturedStart(), SourceToken::Plain);
        take(match.capturedEnd(), static_cast<SourceToken>(match.lastCapturedIndex()));
        const QStringView text = match.capturedView();
        inComment = text.startsWith(u"/*") && !text.mid(2).endsWith(u"*/");
    }
    take(line.size(), SourceToken::Plain);
    return spans;
}

} // namespace warpline
