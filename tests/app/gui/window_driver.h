// A shown main window, and the steps that most of its tests take.
#pragma once

#include "app/gui/main_window.h"
#include "app/gui/workspace.h"
#include "tests/views/input.h"

namespace warpline::test {

/// Makes the next window start as on the first run.
void forgetSettings();

class WindowDriver {
public:
    enum class KeptViews : std::uint8_t { Forget, Use };

    /// At 1280x720.
    explicit WindowDriver(KeptViews kept = KeptViews::Forget);

    /// Both wait, and tell whether a trace is then on show.
    [[nodiscard]] bool open(const QString& path);
    [[nodiscard]] bool waitForTrace();

    /// Through the platform window, so that shortcuts and focus work as they do for a user.
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    void click(LocationId location, Nanoseconds time);

    /// Triggers a menu entry, such as {"View", "Theme", "Dark"}. False if it is missing or disabled.
    [[nodiscard]] bool choose(const QStringList& path);

    /// Types a name into the file dialog that is open, and presses Return.
    [[nodiscard]] bool answerFileDialog(const QString& path);

    /// The error on show, if any.
    QString error() const;

    ViewState& state() const { return window.workspace()->state(); }
    Panel* panel(const char* name) const { return window.findChild<Panel*>(name); }

    /// The one in the centre.
    TimelinePanel& timeline() const { return *static_cast<TimelinePanel*>(window.workspace()->focusProxy()); }

    MainWindow window;
};

} // namespace warpline::test
