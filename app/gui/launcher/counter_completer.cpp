#include "app/gui/launcher/counter_completer.h"

#include "views/core/text.h"

#include <QAbstractItemView>
#include <QJsonArray>
#include <QJsonObject>
#include <QLineEdit>
#include <QStandardItemModel>

namespace warpline {

CounterCompleter::CounterCompleter(QLineEdit* edit)
    : QCompleter(edit)
    , m_edit(edit)
{
    setCaseSensitivity(Qt::CaseInsensitive);
    setFilterMode(Qt::MatchContains);
    setMaxVisibleItems(10);
    edit->setCompleter(this);
    // The field is narrower than many names.
    popup()->setMinimumWidth(55 * edit->fontMetrics().averageCharWidth());
    popup()->setTextElideMode(Qt::ElideMiddle);
}

void CounterCompleter::setCounters(const QJsonArray& rows, const QString& option)
{
    auto* counters = new QStandardItemModel(this);
    for (const auto& value : rows) {
        const QJsonObject row = value.toObject();
        if (row["option"].toString() != option)
            continue;
        auto* item = new QStandardItem(row["counter"].toString());
        item->setToolTip(plainToolTip({item->text(), row["description"].toString()}));
        counters->appendRow(item);
    }
    setModel(counters);
    if (m_edit->hasFocus() && m_edit->isModified()) {
        setCompletionPrefix(m_edit->text());
        complete();
    }
}

QStringList CounterCompleter::splitPath(const QString& path) const
{
    return {path.section(',', -1).trimmed()};
}

QString CounterCompleter::pathFromIndex(const QModelIndex& index) const
{
    const QString text = m_edit->text();
    return text.left(text.lastIndexOf(',') + 1) + index.data().toString();
}

} // namespace warpline
