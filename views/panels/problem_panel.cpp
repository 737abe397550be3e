#include "views/panels/problem_panel.h"

#include "model/export/table_writer.h"
#include "model/report/units.h"
#include "views/core/text.h"

#include <QLabel>
#include <QScrollArea>
#include <QVBoxLayout>

namespace warpline {

ProblemPanel::ProblemPanel(ViewState& state)
    : Panel(state)
{
    auto* page = new QWidget;
    page->setProperty("role", "page");
    auto* list = new QVBoxLayout(page);
    list->setSpacing(2);
    const auto addText = [list](const QString& text, const char* role) {
        auto* label = new QLabel;
        label->setTextFormat(Qt::PlainText);
        label->setText(text);
        label->setWordWrap(true);
        label->setMinimumWidth(1);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        label->setContextMenuPolicy(Qt::NoContextMenu);
        label->setProperty("role", role);
        list->addWidget(label);
    };
    for (const Problem& problem : state.definitions().problems) {
        addText(displayText(formatCount(problem.count)) + " × " + displayText(problemName(problem.kind)), "heading");
        addText(displayText(problemDescription(problem.kind), 1000), "value");
        addText("For example: " + displayText(problem.example, 400), "muted");
        list->addSpacing(scene().line() / 2);
    }
    if (state.definitions().problems.empty())
        addText("No problems in this trace", "muted");
    list->addStretch();

    auto* scrollArea = new QScrollArea;
    scrollArea->setFrameShape(QFrame::NoFrame);
    scrollArea->setWidgetResizable(true);
    scrollArea->setWidget(page);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(scrollArea);
}

QSize ProblemPanel::sizeHint() const
{
    return {25 * scene().line(), 9 * scene().line()};
}

void writeProblemsAsCsv(std::ostream& out, const Definitions& definitions)
{
    writeTable(out, TableFormat::Csv, {"kind", "count", "description", "example"}, [&](const RowSink& row) {
        for (const Problem& problem : definitions.problems)
            row({problemName(problem.kind), problem.count, problemDescription(problem.kind),
                 std::string_view(problem.example)});
    });
}

} // namespace warpline
