// CallTreePanel: what it tells about a path, in a tooltip and in the menu.
#include "views/call_tree/call_tree_panel.h"

#include "views/core/text.h"
#include "views/panels/source_file.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>

#include <algorithm>

namespace warpline {

namespace {

constexpr std::size_t callersInToolTip = 3;

/// "… › solve › MPI_Wait".
QString pathEndText(const Definitions& definitions, const CallPath& path)
{
    constexpr std::size_t longest = 4;
    QStringList names = path.size() > longest ? QStringList{"…"} : QStringList{};
    for (std::size_t i = path.size() - std::min(path.size(), longest); i < path.size(); ++i)
        names << functionLabel(definitions[path[i].function]);
    return names.join(" › ");
}

} // namespace

QStringList CallTreePanel::tipAt(QPoint position) const
{
    const std::optional<Target> target = targetAt(position);
    if (const FlameBox* box = target ? nullptr : flameBoxAt(position)) {
        QStringList lines{flameLayout().labelOf(*box) + ": " + durationText(box->time)};
        if (box->merged > 0)
            lines << "Click to focus on their caller";
        else if (m_picture.flame.focus != 0)
            lines << "Click to show all paths";
        return lines;
    }
    if (!target)
        return {};
    const PathFigures& figures = target->figures;
    const PathFigures& all = m_picture.tree->front().figures;
    const auto share = [](Nanoseconds part, Nanoseconds whole, const char* side) {
        return QString("%1, %2 of %3 time").arg(durationText(part), shareText(part.count(), whole.count()), side);
    };
    const PathStep step = target->path.back();
    QStringList lines{displayText(state().definitions()[step.function].name, 360)};
    const std::size_t callers = target->path.size() - 1;
    for (std::size_t i = 1; i <= std::min(callers, callersInToolTip); ++i) {
        lines << "  from " + functionLabel(state().definitions()[target->path[callers - i].function])
                + (i == callersInToolTip && i < callers ? " …" : "");
    }
    if (!figures.kept)
        lines << "Its own calls are outside the range or the filter";
    if (figures.kept && !step.onGpu && m_picture.rows.hasInclusive)
        lines << "Inclusive: " + share(figures.inclusive, all.host, "host");
    if (figures.kept && !step.onGpu)
        lines << "Exclusive: " + share(figures.exclusive, all.host, "host");
    if (step.onGpu || figures.gpu.count() > 0)
        lines << (step.onGpu ? "On the GPU: " : "Launched from here: ") + share(figures.gpu, all.gpu, "GPU");
    if (figures.kept)
        lines << countText(figures.calls, "call") + ", the longest " + durationText(figures.longestDuration);
    return lines;
}

void CallTreePanel::addActionsAt(QMenu& menu, QPoint position)
{
    if (m_picture.flame.focus != 0)
        menu.addAction("Show All Paths", this, [this] { setOption("focus", {}); });
    const std::optional<Target> target = targetAt(position);
    if (!target)
        return;
    if (target->figures.kept) {
        const InstanceFinder find
            = [scope = m_picture.scope, path = target->path,
               anyStart = m_picture.rows.view == TreeView::BottomUp](const Trace& trace, const std::stop_token& stop) {
                  return queryPathInstances(trace, scope, path, anyStart, stop);
              };
        const QString title = pathEndText(state().definitions(), target->path);
        menu.addAction("Zoom to Longest Instance", this, [this, chosen = *target] { choose(chosen, true); });
        menu.addAction("List Instances", this, [this, title, find] { state().showInstances(title, find); });
        // Bottom-up too, the row's calls are those of the path's last function.
        if (namesSourceFile(state().definitions()[target->path.back().function])) {
            menu.addAction("Show Source", this, [this, chosen = *target] {
                choose(chosen, false);
                emit state().panelRequested("source");
            });
        }
    }
    addCopyNameAction(
        menu, (m_picture.rows.view == TreeView::BottomUp ? target->path.front() : target->path.back()).function);
    menu.addAction("Copy Path", this, [this, path = target->path] {
        QGuiApplication::clipboard()->setText(QString::fromStdString(joinedPathNames(state().definitions(), path)));
    });
}

} // namespace warpline
