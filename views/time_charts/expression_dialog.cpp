#include "views/time_charts/expression_dialog.h"

#include "model/query/quantity.h"
#include "views/core/legend.h"
#include "views/core/text.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QVBoxLayout>

namespace warpline {

namespace {

QLabel* expressionDialogLabel(const QString& text)
{
    auto* label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    return label;
}

QListWidget* operandList(const Definitions& definitions, const std::vector<NamedCounter>& counters)
{
    auto* list = new QListWidget;
    list->setUniformItemSizes(true);
    const auto add = [list](const std::string& text) {
        (new QListWidgetItem(displayText(text), list))->setData(Qt::UserRole, QString::fromStdString(text));
    };
    for (const NamedCounter& counter : counters)
        add(spelledInExpression(counter.name));
    for (const Group group : groupsInUse(definitions))
        add("share(" + spelledInExpression(definitions[group].name) + ")");
    return list;
}

} // namespace

void openExpressionDialog(QWidget* parent, const Trace& trace, const std::string& expression,
                          const std::function<void(const std::string&)>& done)
{
    const std::vector<NamedCounter> counters = queryNamedCounters(trace);
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Derived Counter");
    auto* edit = new QLineEdit(QString::fromStdString(expression));
    edit->setPlaceholderText("PAPI_L2_TCM / PAPI_TOT_CYC * 100");
    QLabel* verdict = expressionDialogLabel({});
    verdict->setObjectName("verdict");
    verdict->setMinimumHeight(2 * verdict->fontMetrics().lineSpacing());
    verdict->setAlignment(Qt::AlignTop);
    QListWidget* operands = operandList(trace.definitions(), counters);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    QPushButton* remove = buttons->addButton("Remove", QDialogButtonBox::ResetRole);
    remove->setEnabled(!expression.empty());
    remove->setAutoDefault(false);
    auto* column = new QVBoxLayout(dialog);
    column->addWidget(
        expressionDialogLabel("Use + - * / ( ), min(a, b), max(a, b), abs(a), rate(counter) and value(counter)."));
    column->addWidget(edit);
    column->addWidget(verdict);
    column->addWidget(expressionDialogLabel("Click a name to insert it:"));
    column->addWidget(operands, 1);
    column->addWidget(buttons);
    dialog->resize(QSize(36, 22) * dialog->fontMetrics().height());

    // Returns the column of the mistake, or 0.
    const auto check = [trace, counters, edit, verdict]() -> std::size_t {
        verdict->clear();
        try {
            if (!edit->text().trimmed().isEmpty())
                parseQuantity(edit->text().toStdString(), trace.definitions(), counters);
            return 0;
        } catch (const ExpressionError& error) {
            verdict->setText(displayText(error.what()));
            return error.column;
        }
    };
    QPalette colors = verdict->palette();
    colors.setColor(QPalette::WindowText, Theme{.dark = colors.color(QPalette::Window).lightness() < 128}.warning());
    verdict->setPalette(colors);
    check();
    QObject::connect(edit, &QLineEdit::textChanged, dialog, check);
    QObject::connect(operands, &QListWidget::itemClicked, dialog, [edit](const QListWidgetItem* item) {
        edit->insert(item->data(Qt::UserRole).toString());
        edit->setFocus();
    });
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, [dialog, edit, check, done] {
        if (const std::size_t mistake = check()) {
            edit->setFocus();
            edit->setCursorPosition(static_cast<int>(mistake) - 1);
            return;
        }
        done(edit->text().trimmed().toStdString());
        dialog->accept();
    });
    QObject::connect(remove, &QPushButton::clicked, dialog, [dialog, done] {
        done({});
        dialog->accept();
    });
    dialog->open();
    edit->setFocus();
}

} // namespace warpline
