#include "app/gui/filter_controls.h"

#include "app/gui/appearance.h"
#include "views/core/text.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

namespace warpline {

void showFilterDialog(ViewState& state, QWidget* parent)
{
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Filter");
    dialog->setMinimumWidth(28 * state.scene().line());
    auto* form = new QFormLayout(dialog);
    const auto addField = [form](const QString& label, const std::string& text, const QString& hint) {
        auto* field = new QLineEdit(QString::fromStdString(text));
        field->setPlaceholderText(hint);
        field->setClearButtonEnabled(true);
        form->addRow(label, field);
        return field;
    };
    QLineEdit* ranks = addField("&Ranks", formatRanks(state.filter().ranks), "All, or a list such as 0-3,7");
    QLineEdit* match = addField("&Functions", state.filter().match, "All, or a regular expression such as ^MPI_");
    QLabel* complaint = plainLabel({}, "warning");
    complaint->setWordWrap(true);
    form->addRow(complaint);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    form->addRow(buttons);

    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &state, [&state, dialog, ranks, match, complaint] {
        try {
            Filter filter{.match = match->text().toStdString()};
            if (const QString list = ranks->text().remove(' '); !list.isEmpty())
                filter.ranks = parseRanks(list.toStdString(), state.definitions().processes.size());
            matchingFunctions(state.definitions(), filter);
            state.setFilter(filter);
            dialog->accept();
        } catch (const Error& error) {
            complaint->setText(displayText(error.what(), 400));
        }
    });
    dialog->open();
}

QWidget* createFilterChips(ViewState& state)
{
    auto* chips = new QWidget;
    auto* layout = new QHBoxLayout(chips);
    layout->setContentsMargins({});
    const auto addChip = [&](const std::function<void()>& remove) {
        auto* chip = new QToolButton;
        chip->setProperty("role", "chip");
        chip->setToolTip("Remove this filter");
        QObject::connect(chip, &QToolButton::clicked, &state, remove);
        layout->addWidget(chip);
        chip->hide();
        return chip;
    };
    QToolButton* ranks = addChip([&state] { state.setFilter({.match = state.filter().match}); });
    QToolButton* match = addChip([&state] { state.setFilter({.ranks = state.filter().ranks}); });
    layout->addStretch();
    QObject::connect(&state, &ViewState::filterChanged, chips, [&state, ranks, match] {
        const Filter& filter = state.filter();
        ranks->setText(QString("%1 %2 of %3  ×")
                           .arg(filter.ranks.size() == 1 ? "Rank" : "Ranks", displayText(formatRanks(filter.ranks), 30))
                           .arg(state.definitions().processes.size()));
        ranks->setVisible(!filter.ranks.empty());
        match->setText("Matching " + withoutMnemonics(displayText(filter.match, 30)) + "  ×");
        match->setVisible(!filter.match.empty());
    });
    return chips;
}

} // namespace warpline
