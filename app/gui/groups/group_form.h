// The name, colour and expression of one group.
#pragma once

#include "views/core/view_state.h"

#include <QWidget>

class QPushButton;

namespace warpline {

class CheckedField;
class ColorChooser;

/// Applies a change to the annotations as one step. A failure goes to the state's signal.
void editAnnotations(ViewState& state, const QString& step, const std::function<void(Annotations&)>& change);

class GroupForm : public QWidget {
public:
    explicit GroupForm(ViewState& state);

    /// The name of the group on show. Empty for none.
    const std::string& group() const { return m_group; }
    void setGroup(const std::string& name);
    void editName();

private:
    void refresh();
    void rename();
    void remove();
    void applyMatch();

    ViewState& m_state;
    std::string m_group;
    CheckedField* m_name;
    ColorChooser* m_color;
    CheckedField* m_match;
    QPushButton* m_remove;
};

} // namespace warpline
