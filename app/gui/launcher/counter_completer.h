// Completes the last name in a field of counters separated by commas.
#pragma once

#include <QCompleter>

class QJsonArray;
class QLineEdit;

namespace warpline {

class CounterCompleter : public QCompleter {
public:
    explicit CounterCompleter(QLineEdit* edit);

    /// Takes those rows of `warpline record --list-counters` that are for `option`.
    void setCounters(const QJsonArray& rows, const QString& option);

    QStringList splitPath(const QString& path) const override;
    QString pathFromIndex(const QModelIndex& index) const override;

private:
    QLineEdit* m_edit;
};

} // namespace warpline
