// Functions, by expression, by the length of their calls, and as a tree of groups.
#include "app/gui/filters/filter_sections.h"
#include "app/gui/filters/function_tree.h"
#include "app/gui/filters/section_parts.h"
#include "model/query/filter_text.h"
#include "model/view/saved_view.h"

#include <algorithm>

namespace warpline {
namespace {

/// A group with nothing checked is hidden as a group, which is shorter and also fits another trace.
void hideUnchecked(const Definitions& definitions, const std::vector<bool>& checks, Filter& filter)
{
    std::vector<std::size_t> shown(definitions.groups.size());
    std::vector<const Function*> unchecked;
    for (std::size_t id = 0; id < checks.size(); ++id) {
        const Function& function = definitions.functions[id];
        if (!function.used || function.group == Group::Idle)
            continue;
        if (checks[id])
            ++shown[indexOf(function.shownGroup())];
        else
            unchecked.push_back(&function);
    }
    filter.hiddenFunctions.clear();
    filter.hiddenGroups.clear();
    for (const Function* function : unchecked) {
        if (shown[indexOf(function->shownGroup())] > 0)
            filter.hiddenFunctions.push_back(function->rawName);
        else if (const std::string& group = definitions[function->shownGroup()].name;
                 std::ranges::count(filter.hiddenGroups, group) == 0)
            filter.hiddenGroups.push_back(group);
    }
    std::ranges::sort(filter.hiddenGroups);
    filter.hiddenFunctions = ascendingOnce(std::move(filter.hiddenFunctions));
}

} // namespace

FilterSection functionSection(const Scene& scene)
{
    auto* match = new CheckedField("match", {"Regular expression, as ^MPI_"});
    auto* duration = new CheckedField("duration", {"Least, as 10us", "Most"});
    auto* tree = new FunctionTree(scene, false);
    QVBoxLayout* column = sectionColumn("Functions", {{"&Matching", match}, {"&Duration", duration}});
    column->addWidget(tree, 1);
    column->addLayout(tree->view().createCheckButtons());

    // Until the user touches the tree, the names stay as they are, also those that this trace lacks.
    BranchModel* rows = &tree->view().rows();
    const auto edited = std::make_shared<bool>();
    QObject::connect(rows, &BranchModel::checksEdited, tree, [edited] { *edited = true; });
    const auto show = [=, trace = scene.trace](const Filter& filter) {
        match->setText(filter.match);
        showBounds(*duration, filter.duration, formatExactTime);
        rows->setChecks(matchingFunctions(
            trace.definitions(), {.hiddenFunctions = filter.hiddenFunctions, .hiddenGroups = filter.hiddenGroups}));
        *edited = false;
    };
    const auto read = [=, trace = scene.trace](Filter& filter) {
        if (*edited)
            hideUnchecked(trace.definitions(), rows->checks(), filter);
        filter.match = match->text();
        const bool lengthsRead = readBounds(*duration, filter.duration, parseTime);
        return match->check([&] { nameMatcher(filter); }) && lengthsRead;
    };
    return {column->parentWidget(), show, read};
}

} // namespace warpline
