// A dialog to choose among thousands of names by typing a few letters.
#pragma once

#include <QStringList>

#include <functional>
#include <vector>

class QWidget;

namespace warpline {

struct NamePicker {
    QString title;
    QStringList names;
    std::vector<int> chosen; ///< Places in `names`, ascending.
    bool several = false;
};

/// Returns at once. `done` gets at least one place, and is not called if the user cancels.
void openNamePicker(QWidget* parent, const NamePicker& picker,
                    const std::function<void(const std::vector<int>&)>& done);

} // namespace warpline
