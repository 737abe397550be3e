#include "collector/launch/filter_file.h"

#include "model/trace/errors.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <cstring>
#include <fstream>

namespace warpline::launch {
namespace {

class FilterParser {
public:
    explicit FilterParser(const std::filesystem::path& file)
        : m_file(file.string())
    {
    }

    void takeLine(re2::StringPiece line)
    {
        // Backslashes stay in a word: they escape in a glob as they do here.
        static const RE2 nextWord(R"([\s\v]*((?:\\[^\r]|[^\s\v#])+))", RE2::Latin1);
        if (++m_line == 1 && line.starts_with("\xEF\xBB\xBF"))
            line.remove_prefix(3);
        if (line.find('\0') != re2::StringPiece::npos)
            fail("this is not plain text. Save the file as UTF-8");
        for (std::string word; RE2::Consume(&line, nextWord, &word);)
            takeWord(word);
    }

    FilterFile finish()
    {
        if (!m_block.empty()) {
            m_line = m_blockLine;
            fail(fmt::format("this block has no {}_END", m_block));
        }
        if (m_blockLine == 0)
            m_result.warnings.push_back(fmt::format("{} holds no rules.", m_file));
        return m_result;
    }

private:
    static constexpr const char* regionBlock = "SCOREP_REGION_NAMES";

    void takeWord(const std::string& word)
    {
        static const RE2 boundary("(SCOREP_(?:REGION|FILE)_NAMES)_(BEGIN|END)");
        std::string block;
        std::string side;
        if (RE2::FullMatch(word, boundary, &block, &side)) {
            takeBoundary(block, side == "BEGIN");
        } else if (m_block.empty()) {
            fail(fmt::format("'{0}' is outside a block. Rules go between {1}_BEGIN and {1}_END", word, regionBlock));
        } else if (word == "INCLUDE" || word == "EXCLUDE") {
            m_signs = word == "INCLUDE" ? "+>" : "-<";
            m_mangled = false;
        } else if (word == "MANGLED" || word == "DEMANGLED") {
            m_mangled = word == "MANGLED";
        } else if (m_signs.empty()) {
            fail(fmt::format("'{}' needs INCLUDE or EXCLUDE, in capitals, before it", word));
        } else if (m_block == regionBlock) {
            m_result.rules.push_back(m_signs[m_mangled] + word);
        }
    }

    void takeBoundary(const std::string& block, bool begins)
    {
        if (!m_block.empty() && (begins || block != m_block))
            fail(fmt::format("the block of line {} needs its {}_END first", m_blockLine, m_block));
        if (m_block.empty() && !begins)
            fail(fmt::format("{0}_END has no {0}_BEGIN", block));
        if (begins && block != regionBlock) {
            m_result.warnings.push_back(fmt::format(
                "{}, line {}: the block of file names is ignored. Filter by function name instead.", m_file, m_line));
        }
        m_block = begins ? block : "";
        m_blockLine = m_line;
        m_signs = {};
    }

    [[noreturn]] void fail(const std::string& cause) const
    {
        throw Error(fmt::format("{}, line {}: {}.", m_file, m_line, cause));
    }

    std::string m_file;
    FilterFile m_result;
    std::string m_block;
    std::string_view m_signs; ///< What starts a rule: by the demangled name, then by the mangled one.
    bool m_mangled = false;
    int m_line = 0;
    int m_blockLine = 0;
};

} // namespace

FilterFile readFilterFile(const std::filesystem::path& file)
{
    FilterParser parser(file);
    std::ifstream in(file, std::ios::binary);
    for (std::string line; std::getline(in, line);) {
        RE2::GlobalReplace(&line, "\u00A0", " "); // As in rules that were copied from a web page.
        parser.takeLine(line);
    }
    if (!in.eof())
        throw Error(fmt::format("Cannot read the filter {}: {}.", file.string(), std::strerror(errno)));
    return parser.finish();
}

} // namespace warpline::launch
