// The "what to record" choices, as `warpline record --list` gives them for this machine.
#pragma once

#include <QProcess>
#include <QWidget>

class QGridLayout;
class QLabel;

namespace warpline {

class InterfaceList : public QWidget {
    Q_OBJECT

public:
    /// Returns at once. The choices appear when the recorder has answered.
    InterfaceList();
    ~InterfaceList() override;

    /// What the user has turned off.
    QStringList without() const { return m_without; }
    void setWithout(const QStringList& interfaces);

signals:
    void changed();

private:
    void showAnswer();
    void addChoice(const QJsonObject& row);

    QGridLayout* m_grid;
    QLabel* m_status;
    QStringList m_without;
    QProcess m_query;
};

} // namespace warpline
