#include "app/gui/groups/group_form.h"

#include "app/gui/appearance.h"
#include "app/gui/filters/checked_field.h"
#include "app/gui/groups/color_chooser.h"
#include "model/view/group_edits.h"

#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

#include <algorithm>

namespace warpline {

void editAnnotations(ViewState& state, const QString& step, const std::function<void(Annotations&)>& change)
{
    state.attempt([&] {
        Annotations annotations = state.annotations();
        change(annotations);
        state.restore(state.scope(), annotations, step);
    });
}

GroupForm::GroupForm(ViewState& state)
    : m_state(state)
    , m_name(new CheckedField("group name", {"Select a group"}))
    , m_color(new ColorChooser("group colour",
                               [this](std::optional<Color> color) {
                                   editAnnotations(m_state, "Colour",
                                                   [&](Annotations& next) { setGroupColor(next, m_group, color); });
                               }))
    , m_match(new CheckedField("group match", {"Regular expression, as ^halo_"}))
    , m_remove(sideButton("&Delete Group", "delete group"))
{
    m_match->setToolTip("The functions that it finds join this group");
    auto* form = new QFormLayout(this);
    form->setContentsMargins({});
    form->addRow(plainLabel("Group", "heading"));
    form->addRow("N&ame", m_name);
    form->addRow("&Takes", m_match);
    form->addRow("C&olour", m_color);
    form->addRow({}, m_remove);
    connect(m_name->edit(), &QLineEdit::editingFinished, this, &GroupForm::rename);
    connect(m_match->edit(), &QLineEdit::editingFinished, this, &GroupForm::applyMatch);
    connect(m_remove, &QPushButton::clicked, this, &GroupForm::remove);
    connect(&state, &ViewState::sceneChanged, this, &GroupForm::refresh);
    // A field that loses the focus as the trace closes would still report its text.
    connect(&state, &QObject::destroyed, this, [this] {
        m_name->edit()->disconnect(this);
        m_match->edit()->disconnect(this);
    });
    refresh();
}

void GroupForm::setGroup(const std::string& name)
{
    if (std::exchange(m_group, name) != name)
        refresh();
}

void GroupForm::editName()
{
    m_name->setFocus();
    m_name->edit()->selectAll();
}

void GroupForm::refresh()
{
    const std::vector<GroupStyle>& groups = m_state.definitions().groups;
    const auto found = std::ranges::find(groups, m_group, &GroupStyle::name);
    const bool known = found != groups.end();
    if (!known)
        m_group.clear();
    const GroupEdit* edit = findGroupEdit(m_state.annotations(), m_group);
    m_name->setText(m_group);
    m_match->setText(edit ? edit->match : "");
    m_color->setColor(known ? m_state.scene().color(static_cast<Group>(found - groups.begin())) : QColor(),
                      known && found->color);
    m_name->setEnabled(!isBuiltInGroup(m_group));
    m_remove->setEnabled(!isBuiltInGroup(m_group));
    setEnabled(known);
}

void GroupForm::rename()
{
    const std::string name = m_name->edit()->text().trimmed().toStdString();
    if (name == m_group || m_group.empty())
        return;
    m_name->check(
        [&] {
            Annotations annotations = m_state.annotations();
            renameGroup(annotations, m_group, name);
            Scope scope = m_state.scope();
            std::ranges::replace(scope.filter.hiddenGroups, m_group, name);
            std::ranges::sort(scope.filter.hiddenGroups);
            m_group = name;
            m_state.restore(scope, annotations, "Rename Group");
        },
        false);
}

void GroupForm::remove()
{
    Annotations annotations = m_state.annotations();
    removeGroup(annotations, m_group);
    Scope scope = m_state.scope();
    std::erase(scope.filter.hiddenGroups, m_group);
    m_state.restore(scope, annotations, "Delete Group");
}

void GroupForm::applyMatch()
{
    if (m_group.empty())
        return;
    m_match->check(
        [this] {
            Annotations annotations = m_state.annotations();
            setGroupMatch(annotations, m_group, m_match->text());
            m_state.setAnnotations(annotations);
        },
        false);
}

} // namespace warpline
