#include "views/panels/source_file.h"

#include "model/report/units.h"
#include "model/trace/file.h"
#include "views/core/text.h"

#include <QDir>
#include <QFileInfo>
#include <QSettings>

#include <fcntl.h>

namespace warpline {

namespace {

/// As in the window's settings, each version of the format has a group of its own.
constexpr const char* sourceFoldersKey = "v1/folders";

QSettings sourceSettings()
{
    return QSettings(QSettings::IniFormat, QSettings::UserScope, "warpline", "sources");
}

QStringList mappedSourcePaths(const QString& named, const SourceFolders& folders)
{
    QStringList paths;
    // The keys ascend, so the longest folder comes first in the end.
    for (auto folder = folders.begin(); folder != folders.end(); ++folder) {
        if (folder.key().isEmpty() ? QDir::isRelativePath(named) : named.startsWith(folder.key()))
            paths.prepend(folder.value() + named.mid(folder.key().size()));
    }
    return paths;
}

QStringList sourcePathsBeside(const QString& named, const QString& tracePath)
{
    if (tracePath.isEmpty())
        return {};
    const QFileInfo trace(tracePath);
    const QString folder = trace.isDir() ? trace.absoluteFilePath() : trace.absolutePath();
    const QStringList parts = named.split(u'/', Qt::SkipEmptyParts);
    QStringList paths;
    for (qsizetype kept = std::min<qsizetype>(parts.size(), 8); kept > 0; --kept) {
        for (const char* step : {"/", "/../"})
            paths << QDir::cleanPath(folder + step + parts.last(kept).join(u'/'));
    }
    return paths;
}

QString sourceLineText(std::string_view line)
{
    constexpr std::size_t longest = 1000;
    constexpr std::size_t tab = 8;
    std::string spaced;
    for (const char character : line.substr(0, longest + 4)) {
        if (character == '\t')
            spaced.append(tab - spaced.size() % tab, ' ');
        else if (character != '\r')
            spaced += character;
    }
    return displayText(spaced, longest);
}

/// Throws Error.
void readSourceLines(SourceFile& source, const std::stop_token& stop)
{
    const std::string path = source.path.toStdString();
    // Merely opening a device can have effects.
    if (!QFileInfo(source.path).isFile())
        throw Error(path + " is no regular file.");
    const File file(path, O_RDONLY | O_NOCTTY);
    const std::uint64_t size = file.size();
    if (size > mostSourceBytes)
        throw Error(path + " is larger than the limit of " + formatBytes(mostSourceBytes) + ".");
    // No more than the stated size: the kernel's own files state none, and some of them never end.
    std::string bytes(size, '\0');
    bytes.resize(file.read(0, {reinterpret_cast<std::uint8_t*>(bytes.data()), bytes.size()}));
    if (bytes.empty() || bytes.find('\0') != std::string::npos)
        throw Error(path + (bytes.empty() ? " is empty." : " is no text file."));

    source.language = sourceLanguageOf(source.path);
    bool inComment = false;
    for (std::size_t from = 0; from < bytes.size();) {
        throwIfStopped(stop);
        if (source.lines.size() == mostSourceLines)
            throw Error(path + " is longer than the limit of " + formatCount(mostSourceLines, "line") + ".");
        const std::size_t end = std::min(bytes.find('\n', from), bytes.size());
        source.lines << sourceLineText(std::string_view(bytes).substr(from, end - from));
        source.inComment.push_back(inComment);
        if (source.language == SourceLanguage::C && (inComment || source.lines.back().contains(u"/*")))
            sourceSpans(source.lines.back(), source.language, inComment);
        from = end + 1;
    }
}

} // namespace

bool namesSourceFile(const Function& function)
{
    return !function.file.empty() && (function.line > 0 || function.file.find_first_of("./") != std::string::npos);
}

std::optional<FunctionId> functionWithSource(const Definitions& definitions, const CallDetails& details)
{
    std::vector<Call> calls{details.call};
    if (details.launch)
        calls.push_back(*details.launch);
    const std::vector<Call>& callers = details.launch ? details.launchParents : details.parents;
    calls.insert(calls.end(), callers.begin(), callers.end());
    for (const Call& call : calls) {
        if (namesSourceFile(definitions[call.function]))
            return call.function;
    }
    return std::nullopt;
}

SourceFolders rememberedSourceFolders()
{
    const QStringList pairs = sourceSettings().value(sourceFoldersKey).toStringList();
    SourceFolders folders;
    for (qsizetype i = 0; i + 1 < pairs.size(); i += 2)
        folders[pairs[i]] = pairs[i + 1];
    return folders;
}

void rememberSourceFile(const QString& named, const QString& found)
{
    QString from = QDir::cleanPath(named);
    QString to = QDir::cleanPath(found);
    // What they share at the end is left out, so that the project's other folders are found too.
    for (qsizetype shared = from.size(); shared > 0; --shared) {
        const qsizetype start = from.size() - shared;
        if ((start == 0 || from[start - 1] == u'/') && to.endsWith(u'/' + from.last(shared))) {
            from.chop(shared);
            to.chop(shared);
            break;
        }
    }
    SourceFolders folders = rememberedSourceFolders();
    folders[from] = to;
    QStringList pairs;
    for (auto folder = folders.cbegin(); folder != folders.cend(); ++folder)
        pairs << folder.key() << folder.value();
    sourceSettings().setValue(sourceFoldersKey, pairs);
}

void forgetSourceFolders()
{
    sourceSettings().remove(sourceFoldersKey);
}

SourceFile readSourceFile(const QString& named, const SourceFolders& folders, const QString& tracePath,
                          const std::stop_token& stop)
{
    const QString clean = QDir::cleanPath(named);
    const QStringList stated = mappedSourcePaths(clean, folders) << QFileInfo(named).absoluteFilePath();
    for (const QString& path : stated + sourcePathsBeside(clean, tracePath)) {
        throwIfStopped(stop);
        if (!QFileInfo::exists(path))
            continue;
        SourceFile source{.path = path, .guessed = !stated.contains(path)};
        try {
            readSourceLines(source, stop);
        } catch (const Error& error) {
            return {.path = path, .problem = displayText(error.what(), 600)};
        }
        return source;
    }
    QStringList tried{"The source file is not there. Tried:"};
    for (const QString& path : stated)
        tried << displayText(path.toStdString(), 400);
    if (!tracePath.isEmpty())
        tried << "and beside the trace.";
    return {.problem = tried.join(u'\n')};
}

} // namespace warpline
