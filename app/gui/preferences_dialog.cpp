#include "app/gui/preferences_dialog.h"

#include "app/gui/appearance.h"
#include "app/gui/settings.h"
#include "model/index/cache.h"
#include "model/report/units.h"
#include "views/core/job.h"
#include "views/core/text.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QDir>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>

namespace warpline {

namespace {

QCheckBox* preferenceBox(const QString& text, const char* name, bool on, const std::function<void(bool)>& set)
{
    auto* box = new QCheckBox(text);
    box->setObjectName(name);
    box->setChecked(on);
    QObject::connect(box, &QCheckBox::toggled, box, set);
    return box;
}

void addLookPreferences(QFormLayout* form, const std::function<void()>& restyle)
{
    const Settings settings;
    auto* theme = new QComboBox;
    theme->setObjectName("theme");
    theme->addItems({"Follow the desktop", "Light", "Dark"});
    theme->setCurrentIndex(static_cast<int>(settings.theme()));
    QObject::connect(theme, &QComboBox::currentIndexChanged, theme, [restyle](int index) {
        Settings().setTheme(static_cast<ThemeChoice>(index));
        restyle();
    });
    form->addRow("&Theme", theme);
    form->addRow("",
                 preferenceBox("Colour-&blind-safe colours", "color-blind", settings.colorBlind(), [restyle](bool on) {
                     Settings().setColorBlind(on);
                     restyle();
                 }));

    auto* font = new QComboBox;
    font->setObjectName("font-size");
    font->addItem("Follow the desktop", 0);
    for (int points = smallestFontSize; points <= largestFontSize; ++points)
        font->addItem(QString("%1 pt").arg(points), points);
    font->setCurrentIndex(font->findData(settings.fontSize()));
    QObject::connect(font, &QComboBox::currentIndexChanged, font, [restyle, font] {
        Settings().setFontSize(font->currentData().toInt());
        restyle();
    });
    form->addRow("&Font size", font);
}

void addViewPreferences(QFormLayout* form)
{
    const Settings settings;
    form->addRow("Opening",
                 preferenceBox("&Reopen a trace with its panels, range and filter", "restore-views",
                               settings.restoresViews(), [](bool on) { Settings().setRestoresViews(on); }));
    form->addRow("",
                 preferenceBox("Give a &new trace the panels of the last one", "reuse-layout", settings.reusesLayout(),
                               [](bool on) { Settings().setReusesLayout(on); }));
    form->addRow("", plainLabel("Markers, groups and colours always come back.", "muted"));
}

/// The folder may be one that the user keeps other things in, so only index files count.
QString surveyCache(const QString& folder, bool clear)
{
    std::uint64_t count = 0;
    double bytes = 0;
    for (const QFileInfo& file : QDir(folder).entryInfoList({"*.warpline-index"}, QDir::Files)) {
        const auto size = static_cast<double>(file.size());
        if (clear && QFile::remove(file.filePath()))
            continue;
        ++count;
        bytes += size;
    }
    return count == 0 ? "Empty" : displayText(formatBytes(bytes)) + " for " + countText(count, "trace");
}

void addCachePreferences(QFormLayout* form)
{
    const QString folder = QString::fromStdString(cacheFolder().string());
    QLabel* size = plainLabel("…", "");
    size->setObjectName("cache-size");
    auto* clear = new QPushButton("C&lear");
    clear->setObjectName("clear-cache");
    clear->setAutoDefault(false);
    clear->setToolTip("Each trace is indexed again when it is next opened. Views and markers stay.");
    auto* job = new Job(size);
    const auto survey = [job, size, folder](bool clearing) {
        job->start([folder, clearing](const std::stop_token&) { return surveyCache(folder, clearing); },
                   [size](const QString& text) { size->setText(text); });
    };
    QObject::connect(clear, &QPushButton::clicked, size, [survey] { survey(true); });
    survey(false);
    auto* row = new QHBoxLayout;
    row->addWidget(size, 1);
    row->addWidget(clear);
    form->addRow("Index cache", row);
    QLabel* place = plainLabel({}, "muted");
    place->setText(place->fontMetrics().elidedText(folder, Qt::ElideMiddle, 26 * place->fontMetrics().height()));
    place->setToolTip(plainToolTip({folder}));
    form->addRow("", place);
}

} // namespace

void showPreferences(QWidget* window, const std::function<void()>& restyle)
{
    auto* dialog = new QDialog(window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setObjectName("preferences");
    dialog->setWindowTitle("Preferences");
    auto* form = new QFormLayout(dialog);
    const int line = dialog->fontMetrics().height();
    form->setSizeConstraint(QLayout::SetFixedSize);
    form->setContentsMargins(line, line, line, line);
    form->setHorizontalSpacing(line);
    const auto addGap = [form, line] { form->addItem(new QSpacerItem(0, line / 2)); };
    addLookPreferences(form, [dialog, restyle] {
        restyle();
        dialog->raise(); // Above the floating panels, which may be new.
    });
    addGap();
    addViewPreferences(form);
    addGap();
    addCachePreferences(form);
    addGap();
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::close);
    form->addRow(buttons);
    dialog->open();
}

} // namespace warpline
