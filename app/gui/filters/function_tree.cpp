#include "app/gui/filters/function_tree.h"

#include "views/core/text.h"

#include <QIcon>
#include <QLineEdit>
#include <QPixmap>
#include <QVBoxLayout>

#include <algorithm>

namespace warpline {
namespace {

std::vector<Branch> functionsByGroup(const Definitions& definitions, const QString& text, bool emptyGroups,
                                     const std::stop_token& stop)
{
    const auto has = [&](const std::string& name) {
        return text.isEmpty() || QString::fromStdString(name).contains(text, Qt::CaseInsensitive);
    };
    std::vector<Branch> branches(definitions.groups.size());
    for (std::uint32_t id = 0; id < definitions.functions.size(); ++id) {
        throwIfStopped(stop);
        const Function& function = definitions.functions[id];
        if (function.used && function.group != Group::Idle && (has(function.name) || has(function.rawName)))
            branches[indexOf(function.shownGroup())].leaves.push_back(id);
    }
    for (std::uint32_t group = 0; group < branches.size(); ++group) {
        branches[group].id = group;
        std::ranges::stable_sort(branches[group].leaves, {}, [&](std::uint32_t id) -> const std::string& {
            return definitions.functions[id].shortName;
        });
    }
    std::erase_if(branches, [&](const Branch& branch) {
        return branch.leaves.empty() && !(emptyGroups && branch.id >= groupCount);
    });
    return branches;
}

/// Given a plain colour, Qt would tint it in a selected row.
QIcon untintedSwatch(const Scene& scene, const QColor& color)
{
    QPixmap square(scene.line(), scene.line());
    square.fill(color);
    QIcon icon(square);
    icon.addPixmap(square, QIcon::Selected);
    return icon;
}

BranchLooks functionLooks(const Scene& scene)
{
    const auto group = [scene](std::uint32_t id, int role) -> QVariant {
        if (role == Qt::DecorationRole)
            return untintedSwatch(scene, scene.color(static_cast<Group>(id)));
        return role == Qt::DisplayRole ? displayText(scene.definitions().groups[id].name) : QVariant();
    };
    const auto function = [scene](std::uint32_t id, int role) -> QVariant {
        const Function& definition = scene.definitions().functions[id];
        if (role == Qt::DecorationRole)
            return untintedSwatch(scene, scene.color(static_cast<FunctionId>(id)));
        if (role == Qt::ToolTipRole)
            return plainToolTip({displayText(definition.name, 600)});
        return role == Qt::DisplayRole ? functionLabel(definition) : QVariant();
    };
    return {group, function};
}

} // namespace

FunctionTree::FunctionTree(const Scene& scene, bool emptyGroups)
    : m_scene(scene)
    , m_listed(scene)
    , m_emptyGroups(emptyGroups)
    , m_search(new QLineEdit)
    , m_view(new BranchView("functions", "No functions found"))
{
    m_search->setObjectName("search");
    m_search->setPlaceholderText("Search this list");
    m_search->setClearButtonEnabled(true);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(m_search);
    column->addWidget(m_view);
    connect(m_search, &QLineEdit::textChanged, this, &FunctionTree::search);
    search();
}

void FunctionTree::setScene(const Scene& scene)
{
    m_scene = scene;
    search();
}

void FunctionTree::search()
{
    const QString text = m_search->text().trimmed();
    m_job.start(
        [trace = m_scene.trace, text, emptyGroups = m_emptyGroups](const std::stop_token& stop) {
            return functionsByGroup(trace.definitions(), text, emptyGroups, stop);
        },
        [this, text](std::vector<Branch> branches) {
            m_listed = m_scene;
            m_view->setBranches(std::move(branches), functionLooks(m_listed), text.isEmpty() ? 40 : 5000);
            emit listed();
        });
}

} // namespace warpline
