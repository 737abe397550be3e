// A main window with its launcher dialog open on an empty folder, worked by keys and clicks.
#pragma once

#include "app/gui/launcher/launcher_dialog.h"
#include "tests/app/gui/window_driver.h"

#include <QTemporaryDir>

namespace warpline::test {

class LauncherDriver : public WindowDriver {
public:
    LauncherDriver();

    LauncherDialog& dialog() const { return *window.findChild<LauncherDialog*>(); }

    template <class Widget>
    Widget& field(const char* name) const
    {
        return *dialog().findChild<Widget*>(name);
    }

    void type(const char* name, const QString& text);

    /// Clicks a button of the question that is open, or else of the dialog. False if it is missing or disabled.
    [[nodiscard]] bool push(const QString& text);

    /// Fills in `sh -c SCRIPT`, and presses Return.
    void recordScript(const QString& script);

    [[nodiscard]] bool waitForOutput(const QString& text) const;
    [[nodiscard]] bool waitForEnd() const;

    QString output() const;
    QString headline() const;

    QTemporaryDir folder;
};

} // namespace warpline::test
