#include "app/gui/open_dialog.h"

#include "app/gui/appearance.h"
#include "app/gui/filters/checked_field.h"
#include "model/query/filter_text.h"
#include "model/remote/address.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace warpline {
namespace {

class OpenDialog : public QDialog {
public:
    OpenDialog(QWidget* window, OpenDialogKind kind, const TraceRequest& offered)
        : QDialog(window)
        , m_offeredPaths(offered.paths)
    {
        const bool remote = kind == OpenDialogKind::Remote;
        const int line = fontMetrics().height();
        setAttribute(Qt::WA_DeleteOnClose);
        setObjectName("open-dialog");
        setWindowTitle(remote ? "Open a Remote Trace" : "Open a Part of a Trace");
        auto* form = new QFormLayout(this);
        form->setContentsMargins(line, line, line, line);
        form->setHorizontalSpacing(line);
        form->setSizeConstraint(QLayout::SetFixedSize);
        m_path->setMinimumWidth(24 * line);

        const std::string path = offered.paths.empty() ? "" : offered.paths.front().native();
        if (remote) {
            const remote::Address address = remote::addressOf(path).value_or(remote::Address{});
            m_host = new CheckedField("host", {"user@login.example.org, or a name from ~/.ssh/config"});
            m_host->setText(address.host);
            m_path->setText(address.path);
            m_path->edit()->setPlaceholderText("A file or folder on that machine");
            form->addRow("&Host", m_host);
            form->addRow("&Trace", m_path);
        } else {
            m_path->setText(path);
            addPathWithButton(form);
        }
        m_ranks->setText(offered.part.ranks);
        m_time->setText(offered.part.from ? formatExactTime(*offered.part.from) : "");
        m_time->setText(offered.part.to ? formatExactTime(*offered.part.to) : "", 1);
        form->addRow("&Ranks", m_ranks);
        form->addRow("T&ime", m_time);
        form->addRow("",
                     plainLabel(remote ? "The trace stays where it is. Your ssh joins the server of a running\n"
                                         "job, or else starts one on that host."
                                       : "Fewer ranks open sooner. A time range makes a smaller index,\n"
                                         "but the whole run is still read.",
                                "muted"));

        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
        connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        form->addRow(buttons);
    }

    const TraceRequest& request() const { return m_request; }

    void accept() override
    {
        // All of HOST:PATH may have been pasted into the first field.
        if (const auto address = m_host ? remote::addressOf(m_host->text()) : std::nullopt;
            address && address->path.find('/') != std::string::npos) {
            m_host->setText(address->host);
            m_path->setText(address->path);
        }
        if ((!m_host || m_host->check([this] { readHost(); })) && m_path->check([this] { readPath(); })
            && m_ranks->check([this] { readRanks(); }) && m_time->check([this] { readTime(); }))
            QDialog::accept();
    }

private:
    void addPathWithButton(QFormLayout* form)
    {
        auto* browse = new QPushButton("&Browse…");
        browse->setAutoDefault(false);
        connect(browse, &QPushButton::clicked, this, [this] {
            auto* files = new QFileDialog(this, "Choose a Trace", QFileInfo(m_path->edit()->text()).path());
            files->setAttribute(Qt::WA_DeleteOnClose);
            files->setFileMode(QFileDialog::ExistingFile);
            connect(files, &QFileDialog::fileSelected, m_path->edit(), &QLineEdit::setText);
            files->open();
        });
        auto* row = new QHBoxLayout;
        row->addWidget(m_path, 1);
        row->addWidget(browse, 0, Qt::AlignTop);
        form->addRow("Trace", row);
    }

    std::string hostPrefix() const
    {
        const QString host = m_host ? m_host->edit()->text().trimmed() : QString();
        const QString name = host.section('@', -1);
        const bool ipv6 = name.count(':') > 1 && !name.startsWith('[');
        return m_host ? (host.chopped(name.size()) + (ipv6 ? '[' + name + ']' : name) + ':').toStdString() : "";
    }

    void readHost() const
    {
        const std::optional<remote::Address> address = remote::addressOf(hostPrefix());
        if (!address || address->path != ".")
            throw Error("Name the host as you would for ssh. A port or a jump host goes in ~/.ssh/config.");
    }

    void readPath()
    {
        if (m_path->text().empty())
            throw Error("Name the trace's file or folder.");
        const std::filesystem::path path = hostPrefix() + m_path->text();
        // The field shows only the first of several ranks' files.
        m_request.paths
            = !m_offeredPaths.empty() && path == m_offeredPaths.front() ? m_offeredPaths : std::vector{path};
    }

    void readRanks()
    {
        // How many there are is known only once it is open.
        constexpr std::size_t plentyOfRanks = 1 << 24;
        m_request.part.ranks = m_ranks->text();
        if (!m_request.part.ranks.empty())
            parseRanks(m_request.part.ranks, plentyOfRanks);
    }

    void readTime()
    {
        const auto end = [this](int place) {
            return m_time->text(place).empty() ? std::nullopt : std::optional(parseTime(m_time->text(place)));
        };
        m_request.part.from = end(0);
        m_request.part.to = end(1);
        if (m_request.part.to && *m_request.part.to <= m_request.part.from.value_or(Nanoseconds{}))
            throw Error("The start must lie before the end.");
    }

    std::vector<std::filesystem::path> m_offeredPaths;
    TraceRequest m_request;
    CheckedField* m_host = nullptr;
    CheckedField* m_path = new CheckedField("trace", {"A file, a folder or HOST:PATH"});
    CheckedField* m_ranks = new CheckedField("ranks", {"All, or such as 0-3,7"});
    CheckedField* m_time = new CheckedField("time", {"The start, or such as 1.5s", "The end"});
};

} // namespace

void showOpenDialog(QWidget* window, OpenDialogKind kind, const TraceRequest& offered,
                    const std::function<void(const TraceRequest&)>& open)
{
    auto* dialog = new OpenDialog(window, kind, offered);
    QObject::connect(dialog, &QDialog::accepted, window, [dialog, open] { open(dialog->request()); });
    dialog->open();
}

} // namespace warpline
