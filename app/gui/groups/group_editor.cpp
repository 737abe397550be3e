#include "app/gui/groups/group_editor.h"

#include "app/gui/appearance.h"
#include "app/gui/filters/function_tree.h"
#include "app/gui/groups/color_chooser.h"
#include "app/gui/groups/group_form.h"
#include "model/view/group_edits.h"
#include "views/core/legend.h"
#include "views/core/text.h"

#include <QBoxLayout>
#include <QDialog>
#include <QFormLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>

#include <algorithm>

namespace warpline {
namespace {

/// The first of the theme's colours for own groups that no group has, or else the next in turn.
Color freeGroupColor(const Scene& scene)
{
    const std::vector<GroupStyle>& groups = scene.definitions().groups;
    Color color = 0;
    for (std::size_t place = groupCount; place <= groups.size(); ++place) {
        color = scene.theme.color(static_cast<Group>(place)).rgb() & 0xffffff;
        if (std::ranges::none_of(groups, [&](const GroupStyle& group) { return group.color == color; }))
            break;
    }
    return color;
}

class GroupEditor : public QDialog {
public:
    GroupEditor(ViewState& state, QWidget* parent)
        : QDialog(parent)
        , m_state(state)
        , m_tree(new FunctionTree(state.scene(), true))
        , m_form(new GroupForm(state))
    {
        setObjectName("groups");
        setAttribute(Qt::WA_DeleteOnClose);
        setWindowTitle("Groups and Colours");
        layOut();
        BranchView& view = m_tree->view();
        view.setSelectionMode(QAbstractItemView::ExtendedSelection);
        connect(view.selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] { describeSelection(); });
        connect(view.selectionModel(), &QItemSelectionModel::currentChanged, this, [this](const QModelIndex& index) {
            if (index.isValid())
                m_form->setGroup(m_tree->listedDefinitions().groups[m_tree->view().rows().branchAt(index).id].name);
        });
        connect(m_tree, &FunctionTree::listed, this, [this] { pointAtGroup(); });
        connect(&state, &ViewState::sceneChanged, this, [this] { m_tree->setScene(m_state.scene()); });
        addAction("Undo", Qt::CTRL | Qt::Key_Z, &state, &ViewState::undo);
        addAction("Redo", Qt::CTRL | Qt::SHIFT | Qt::Key_Z, &state, &ViewState::redo);
        for (QLineEdit* field : findChildren<QLineEdit*>())
            field->installEventFilter(this);
        if (const std::vector<Group> used = groupsInUse(state.definitions()); !used.empty())
            m_form->setGroup(state.definitions()[used.front()].name);
        describeSelection();
    }

protected:
    /// A field claims the keys for undo and redo even when it has no typing to take back.
    bool eventFilter(QObject* watched, QEvent* event) override
    {
        const auto* field = qobject_cast<QLineEdit*>(watched);
        if (!field || event->type() != QEvent::ShortcutOverride)
            return QDialog::eventFilter(watched, event);
        return static_cast<QKeyEvent*>(event)->key() == Qt::Key_Z && !field->isUndoAvailable()
            && !field->isRedoAvailable() && static_cast<QKeyEvent*>(event)->modifiers().testFlag(Qt::ControlModifier);
    }

private:
    void layOut()
    {
        const int line = m_state.scene().line();
        auto* moves = new QMenu(this);
        m_move->setMenu(moves);
        connect(moves, &QMenu::aboutToShow, this, [this, moves] { fillMoveMenu(*moves); });
        auto* functions = new QFormLayout;
        functions->addRow(m_heading);
        functions->addRow("Group", m_move);
        functions->addRow("Co&lour", m_color);
        auto* side = new QVBoxLayout;
        side->addWidget(m_form);
        side->addSpacing(line);
        side->addLayout(functions);
        side->addStretch();
        auto* columns = new QHBoxLayout;
        columns->setSpacing(line);
        columns->addWidget(m_tree, 1);
        columns->addLayout(side, 1);
        side->setSpacing(line / 3);

        QPushButton* add = sideButton("&New Group", "new group");
        add->setToolTip("It takes the selected functions");
        QPushButton* done = sideButton("&Close", "close");
        auto* buttons = new QHBoxLayout;
        buttons->addWidget(add);
        buttons->addWidget(m_reset);
        buttons->addStretch();
        buttons->addWidget(done);
        auto* page = new QVBoxLayout(this);
        page->addLayout(columns);
        page->addLayout(buttons);
        connect(add, &QPushButton::clicked, this, [this] { addGroupOfSelection(); });
        connect(done, &QPushButton::clicked, this, &QDialog::accept);
        connect(m_reset, &QPushButton::clicked, this, [this] {
            editAnnotations(m_state, "Reset Groups", [](Annotations& next) { next = {.markers = next.markers}; });
        });
        resize(44 * line, 28 * line);
    }

    /// From the ranges, since a list of 100,000 indexes is slow to make.
    std::vector<FunctionId> selectedFunctions() const
    {
        std::vector<FunctionId> functions;
        for (const QItemSelectionRange& range : m_tree->view().selectionModel()->selection()) {
            for (int row = range.top(); range.parent().isValid() && row <= range.bottom(); ++row)
                functions.push_back(FunctionId{m_tree->view().rows().branchAt(range.topLeft()).leaves[row]});
        }
        return functions;
    }

    std::vector<std::string> selectedNames() const
    {
        std::vector<std::string> names;
        for (const FunctionId function : selectedFunctions())
            names.push_back(m_state.definitions()[function].rawName);
        return names;
    }

    void describeSelection()
    {
        const std::vector<FunctionId> functions = selectedFunctions();
        const auto hasOwnColor = [this](FunctionId id) { return m_state.definitions()[id].color.has_value(); };
        m_heading->setText(functions.empty() ? "No function selected"
                                             : countText(functions.size(), "selected function"));
        m_color->setColor(functions.empty() ? QColor() : QColor(m_state.scene().color(functions.front())),
                          std::ranges::any_of(functions, hasOwnColor));
        m_color->setEnabled(!functions.empty());
        m_move->setEnabled(!functions.empty());
        m_reset->setEnabled(!m_state.annotations().groups.empty() || !m_state.annotations().functionColors.empty());
    }

    /// New rows have no selection, so this marks the group that the form shows.
    void pointAtGroup()
    {
        BranchView& view = m_tree->view();
        for (int row = 0; row < view.rows().rowCount() && !view.currentIndex().isValid(); ++row) {
            if (m_tree->listedDefinitions().groups[view.rows().branches()[row].id].name == m_form->group())
                view.setCurrentIndex(view.rows().index(row, 0));
        }
        describeSelection();
    }

    void fillMoveMenu(QMenu& menu)
    {
        const auto addMove = [&](const QString& text, const std::optional<std::string>& group) {
            menu.addAction(text, this, [this, group] {
                editAnnotations(m_state, "Move Functions",
                                [&](Annotations& next) { moveFunctions(next, selectedNames(), group); });
            });
        };
        menu.clear();
        const Definitions& definitions = m_state.definitions();
        const std::vector<Group> used = groupsInUse(definitions);
        for (std::size_t place = 0; place < definitions.groups.size(); ++place) {
            const std::string& name = definitions.groups[place].name;
            if (place >= groupCount || std::ranges::count(used, static_cast<Group>(place)) > 0)
                addMove(withoutMnemonics(displayText(name, 60)), name);
        }
        menu.addSeparator();
        addMove("Where They Were", {});
    }

    void addGroupOfSelection()
    {
        std::string name;
        editAnnotations(m_state, "New Group", [&](Annotations& next) {
            name = addGroup(next, freeGroupColor(m_state.scene()));
            moveFunctions(next, selectedNames(), name);
        });
        m_form->setGroup(name);
        m_form->editName();
    }

    void colorSelection(std::optional<Color> color)
    {
        editAnnotations(m_state, "Colour", [&](Annotations& next) { setFunctionColors(next, selectedNames(), color); });
    }

    ViewState& m_state;
    FunctionTree* m_tree;
    GroupForm* m_form;
    QLabel* m_heading = plainLabel({}, "heading");
    QPushButton* m_move = sideButton("&Move To", "move");
    QPushButton* m_reset = sideButton("&Reset All", "reset");
    ColorChooser* m_color
        = new ColorChooser("function colour", [this](std::optional<Color> color) { colorSelection(color); });
};

} // namespace

void showGroupEditor(ViewState& state, QWidget* parent)
{
    auto* editor = parent->findChild<QDialog*>("groups");
    if (!editor || !editor->isVisible())
        editor = new GroupEditor(state, parent);
    editor->show();
    editor->raise();
    editor->activateWindow();
}

} // namespace warpline
