// Ranks, as a list such as "0-3,7" and as a tree of nodes. Each follows the other.
#include "app/gui/filters/branch_view.h"
#include "app/gui/filters/filter_sections.h"
#include "app/gui/filters/section_parts.h"
#include "views/core/text.h"

#include <QLineEdit>

#include <algorithm>

namespace warpline {
namespace {

void listRanksByNode(BranchView& view, const Trace& trace)
{
    const Definitions& definitions = trace.definitions();
    std::vector<Branch> nodes(definitions.nodes.size() + 1);
    for (std::uint32_t rank = 0; rank < definitions.processes.size(); ++rank) {
        if (definitions.processes[rank].absent)
            continue;
        const std::size_t node = std::min(indexOf(definitions.processes[rank].node), definitions.nodes.size());
        nodes[node].id = node;
        nodes[node].leaves.push_back(rank);
    }
    std::erase_if(nodes, [](const Branch& node) { return node.leaves.empty(); });
    const auto nodeLook = [trace](std::uint32_t id, int role) -> QVariant {
        const std::vector<Node>& all = trace.definitions().nodes;
        return role != Qt::DisplayRole ? QVariant() : id < all.size() ? displayText(all[id].name) : "Unknown node";
    };
    const auto rankLook = [trace](std::uint32_t id, int role) -> QVariant {
        return role == Qt::DisplayRole ? displayText(trace.definitions().processes[id].name) : QVariant();
    };
    const std::size_t openUpTo = nodes.size() == 1 ? definitions.processes.size() : 32;
    view.setBranches(std::move(nodes), {nodeLook, rankLook}, openUpTo);
}

std::vector<bool> checksOfRanks(const std::vector<ProcessId>& ranks, std::size_t processes)
{
    std::vector<bool> checks(processes, ranks.empty());
    for (const ProcessId rank : ranks) {
        if (indexOf(rank) < processes)
            checks[indexOf(rank)] = true;
    }
    return checks;
}

/// Empty for all, and for none.
std::vector<ProcessId> ranksOfChecks(const std::vector<bool>& checks, const Definitions& definitions)
{
    std::vector<ProcessId> ranks;
    for (std::uint32_t rank = 0; rank < checks.size(); ++rank) {
        if (checks[rank] && !definitions.processes[rank].absent)
            ranks.push_back(ProcessId{rank});
    }
    const auto present = definitions.presentProcesses();
    return ranks.size() == present ? std::vector<ProcessId>{} : ranks;
}

} // namespace

FilterSection processSection(const Scene& scene)
{
    const std::size_t processes = scene.definitions().processes.size();
    auto* field = new CheckedField("ranks", {"All, or as 0-3,7"});
    auto* view = new BranchView("processes", "This trace has no processes");
    QVBoxLayout* column = sectionColumn("Processes", {{"&Ranks", field}});
    column->addWidget(view, 1);
    column->addLayout(view->createCheckButtons());
    listRanksByNode(*view, scene.trace);

    const auto typedRanks = [field, processes] {
        return field->text().empty() ? std::vector<ProcessId>{} : parseRanks(field->text(), processes);
    };
    QObject::connect(&view->rows(), &BranchModel::checksEdited, field, [field, view, trace = scene.trace] {
        field->setText(formatRanks(ranksOfChecks(view->rows().checks(), trace.definitions())));
    });
    QObject::connect(field->edit(), &QLineEdit::textEdited, view, [view, typedRanks, processes] {
        try {
            view->rows().setChecks(checksOfRanks(typedRanks(), processes));
        } catch (const Error&) {
            // It may be half typed. Reading the section complains.
        }
    });
    const auto show = [field, view, processes](const Filter& filter) {
        field->setText(formatRanks(filter.ranks));
        view->rows().setChecks(checksOfRanks(filter.ranks, processes));
    };
    const auto read = [field, view, typedRanks, trace = scene.trace](Filter& filter) {
        return field->check([&] {
            filter.ranks = typedRanks();
            const std::vector<bool>& checks = view->rows().checks();
            bool any = checks.empty();
            for (std::size_t rank = 0; rank < checks.size(); ++rank)
                any = any || (checks[rank] && !trace.definitions().processes[rank].absent);
            if (!any)
                throw Error("No rank is checked. Check at least one.");
        });
    };
    return {column->parentWidget(), show, read};
}

} // namespace warpline
