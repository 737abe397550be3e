// Text fields side by side, with room under them to say what is wrong.
#pragma once

#include <QWidget>

#include <functional>
#include <string>

class QLabel;
class QLineEdit;

namespace warpline {

class CheckedField : public QWidget {
public:
    /// A field for each hint. The first is called `name`, and the second `name` and " to".
    CheckedField(const QString& name, const QStringList& hints);

    QLineEdit* edit(int place = 0) const { return m_edits[place]; }
    std::string text(int place = 0) const;
    void setText(const std::string& text, int place = 0);

    void withdrawComplaint();

    /// Calls `use`. If that throws Error, shows it and returns false.
    bool check(const std::function<void()>& use, bool takeFocus = true);

private:
    QList<QLineEdit*> m_edits;
    QLabel* m_complaint;
};

} // namespace warpline
