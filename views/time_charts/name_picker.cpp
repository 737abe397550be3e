#include "views/time_charts/name_picker.h"

#include <QCoreApplication>
#include <QDialog>
#include <QDialogButtonBox>
#include <QKeyEvent>
#include <QLineEdit>
#include <QListView>
#include <QPushButton>
#include <QSortFilterProxyModel>
#include <QStringListModel>
#include <QVBoxLayout>

#include <set>

namespace warpline {

namespace {

class TickedNames : public QStringListModel {
public:
    TickedNames(const NamePicker& picker, QObject* parent)
        : QStringListModel(picker.names, parent)
        , ticked(picker.chosen.begin(), picker.chosen.end())
        , m_several(picker.several)
    {
    }

    Qt::ItemFlags flags(const QModelIndex&) const override { return Qt::ItemIsEnabled | Qt::ItemIsSelectable; }

    QVariant data(const QModelIndex& at, int role) const override
    {
        if (role == Qt::CheckStateRole && m_several)
            return ticked.contains(at.row()) ? Qt::Checked : Qt::Unchecked;
        return QStringListModel::data(at, role);
    }

    void toggle(const QModelIndex& at)
    {
        if (at.isValid() && ticked.erase(at.row()) == 0)
            ticked.insert(at.row());
        emit dataChanged(at, at, {Qt::CheckStateRole});
    }

    std::set<int> ticked;

private:
    bool m_several;
};

class NamePickerDialog : public QDialog {
public:
    NamePickerDialog(QWidget* parent, const NamePicker& picker)
        : QDialog(parent)
        , m_several(picker.several)
        , m_names(new TickedNames(picker, this))
    {
        setWindowTitle(picker.title);
        auto* search = new QLineEdit;
        search->setPlaceholderText("Type to search");
        search->installEventFilter(this);
        m_matches->setSourceModel(m_names);
        m_matches->setFilterCaseSensitivity(Qt::CaseInsensitive);
        m_list->setUniformItemSizes(true);
        m_list->setModel(m_matches);
        m_list->setCurrentIndex(m_matches->index(picker.chosen.empty() ? 0 : picker.chosen.front(), 0));
        m_list->installEventFilter(this);
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
        auto* column = new QVBoxLayout(this);
        column->addWidget(search);
        column->addWidget(m_list);
        column->addWidget(buttons);
        resize(QSize(26, 24) * fontMetrics().height());

        const auto allow = [this, buttons] { buttons->button(QDialogButtonBox::Ok)->setEnabled(!chosen().empty()); };
        allow();
        connect(m_names, &QAbstractItemModel::dataChanged, this, allow);
        connect(search, &QLineEdit::textChanged, this, [this, allow](const QString& text) {
            // A reset is one signal, where filtering in place has one for each run of rows.
            m_matches->setSourceModel(nullptr);
            m_matches->setFilterFixedString(text);
            m_matches->setSourceModel(m_names);
            m_list->setCurrentIndex(m_matches->index(0, 0));
            allow();
        });
        connect(m_list, &QListView::clicked, this, [this] { take(); });
        connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    }

    std::vector<int> chosen() const
    {
        if (m_several)
            return {m_names->ticked.begin(), m_names->ticked.end()};
        return current().isValid() ? std::vector{current().row()} : std::vector<int>{};
    }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override
    {
        const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
        if (watched == m_list && key == Qt::Key_Space) {
            take();
            return true;
        }
        if (watched != m_list
            && (key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp || key == Qt::Key_PageDown)) {
            if (m_several)
                m_list->setFocus();
            else
                QCoreApplication::sendEvent(m_list, event);
            return true;
        }
        return QDialog::eventFilter(watched, event);
    }

private:
    QModelIndex current() const { return m_matches->mapToSource(m_list->currentIndex()); }

    void take()
    {
        if (m_several)
            m_names->toggle(current());
        else if (current().isValid())
            accept();
    }

    bool m_several;
    TickedNames* m_names;
    QSortFilterProxyModel* m_matches = new QSortFilterProxyModel(this);
    QListView* m_list = new QListView(this);
};

} // namespace

void openNamePicker(QWidget* parent, const NamePicker& picker, const std::function<void(const std::vector<int>&)>& done)
{
    auto* dialog = new NamePickerDialog(parent, picker);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QDialog::accepted, parent, [dialog, done] {
        if (!dialog->chosen().empty())
            done(dialog->chosen());
    });
    dialog->open();
    dialog->findChild<QLineEdit*>()->setFocus();
}

} // namespace warpline
