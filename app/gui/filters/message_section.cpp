// Messages, by tag, size, time and communicator.
#include "app/gui/filters/branch_view.h"
#include "app/gui/filters/filter_sections.h"
#include "app/gui/filters/section_parts.h"
#include "model/query/call_filter.h"
#include "model/query/filter_text.h"
#include "views/core/text.h"

#include <algorithm>
#include <numeric>

namespace warpline {
namespace {

void listCommunicators(BranchView& view, const Trace& trace)
{
    Branch all{0, std::vector<std::uint32_t>(trace.definitions().communicators.size())};
    std::iota(all.leaves.begin(), all.leaves.end(), 0);
    const auto heading = [](std::uint32_t, int role) { return role == Qt::DisplayRole ? "Communicators" : QVariant(); };
    const auto name = [trace](std::uint32_t id, int role) -> QVariant {
        return role == Qt::DisplayRole ? displayText(trace.definitions().communicators[id].name) : QVariant();
    };
    view.setBranches(all.leaves.empty() ? std::vector<Branch>{} : std::vector{all}, {heading, name}, 20'000);
}

/// Empty for all. Throws Error for none.
std::vector<std::string> checkedCommunicators(const Definitions& definitions, const std::vector<bool>& checks)
{
    std::vector<std::string> names;
    for (std::size_t id = 0; id < checks.size(); ++id) {
        if (checks[id])
            names.push_back(definitions.communicators[id].name);
    }
    if (names.size() == checks.size())
        return {};
    if (names.empty())
        throw Error("No communicator is checked. Check at least one.");
    std::ranges::sort(names);
    return names;
}

} // namespace

FilterSection messageSection(const Scene& scene)
{
    auto* tags = new CheckedField("tags", {"All, or as 0-3,7"});
    auto* bytes = new CheckedField("size", {"Least, as 4KiB", "Most"});
    auto* time = new CheckedField("time", {"Least, as 10us", "Most"});
    time->setToolTip("From the send to the end of the receive");
    auto* view = new BranchView("communicators", "This trace has no communicators");
    auto* listComplaint = new CheckedField("communicators", {});
    QVBoxLayout* column = sectionColumn("Messages", {{"Ta&gs", tags}, {"&Size", bytes}, {"&Time", time}});
    auto* list = new QVBoxLayout;
    list->setSpacing(0);
    list->addWidget(view, 1);
    list->addWidget(listComplaint);
    column->addLayout(list, 1);
    column->addLayout(view->createCheckButtons());
    listCommunicators(*view, scene.trace);

    const auto edited = std::make_shared<bool>();
    QObject::connect(&view->rows(), &BranchModel::checksEdited, listComplaint, [edited, listComplaint] {
        *edited = true;
        listComplaint->withdrawComplaint();
    });
    const auto show = [=, trace = scene.trace](const Filter& filter) {
        tags->setText(formatTags(filter.messages.tags));
        showBounds(*bytes, filter.messages.bytes, formatExactBytes);
        showBounds(*time, filter.messages.time, formatExactTime);
        view->rows().setChecks(matchingCommunicators(trace.definitions(), filter));
        listComplaint->withdrawComplaint();
        *edited = false;
    };
    const auto read = [=, trace = scene.trace](Filter& filter) {
        MessageCriteria& criteria = filter.messages;
        bool readable = listComplaint->check([&] {
            if (*edited)
                criteria.communicators = checkedCommunicators(trace.definitions(), view->rows().checks());
        });
        readable &= readBounds(*time, criteria.time, parseTime);
        readable &= readBounds(*bytes, criteria.bytes, parseBytes);
        readable &= tags->check(
            [&] { criteria.tags = tags->text().empty() ? std::vector<std::uint32_t>{} : parseTags(tags->text()); });
        return readable;
    };
    return {column->parentWidget(), show, read};
}

} // namespace warpline
