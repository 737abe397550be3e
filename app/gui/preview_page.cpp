#include "app/gui/preview_page.h"

#include "app/gui/appearance.h"
#include "app/gui/panel_frame.h"
#include "app/gui/zoom_keys.h"
#include "model/report/units.h"
#include "views/core/text.h"
#include "views/timeline/timeline_panel.h"

#include <QAction>
#include <QBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

namespace warpline {

PreviewPage::PreviewPage(Scene scene)
    : m_state(std::move(scene))
    , m_timeline(new TimelinePanel(m_state))
    , m_text(plainLabel({}, "value"))
    , m_bar(new QProgressBar)
{
    const int line = m_state.scene().line();
    m_text->setObjectName("loading-text");
    m_text->setMinimumWidth(1);
    m_bar->setFixedSize(12 * line, line / 2);
    m_bar->setTextVisible(false);
    auto* strip = new QFrame;
    strip->setProperty("role", "notice");
    auto* row = new QHBoxLayout(strip);
    row->addWidget(m_text, 1);
    row->addWidget(m_bar);
    const auto addButton = [&](const QString& text, const char* role, void (PreviewPage::*signal)()) {
        auto* button = new QToolButton;
        button->setText(text);
        button->setProperty("role", role);
        connect(button, &QToolButton::clicked, this, signal);
        row->addWidget(button);
    };
    addButton("Open only a part…", "offer", &PreviewPage::partRequested);
    addButton("Cancel", "flat", &PreviewPage::cancelled);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(strip);
    auto* inset = new QHBoxLayout;
    inset->setContentsMargins(6, 0, 6, 0);
    inset->addWidget(createPanelCard("Timeline", m_timeline));
    column->addLayout(inset, 1);

    m_timeline->setContextMenuPolicy(Qt::NoContextMenu);
    setFocusProxy(m_timeline);
    // With new rows the old picture does not fit, and the plot would be blank until the next frame.
    connect(m_timeline, &Panel::noteChanged, this, [this] { m_timeline->setUpdatesEnabled(true); });
    addZoomKeys();
    describeProgress();
}

PreviewPage::~PreviewPage()
{
    // It refers to the state, which as a member would go before it.
    delete m_timeline;
}

void PreviewPage::addZoomKeys()
{
    for (const ZoomKey& key : zoomKeys())
        addAction(key.text, this, [this, run = key.run] { run(m_state); })->setShortcuts(key.keys);
}

void PreviewPage::growTo(const Trace& preview)
{
    m_timeline->setUpdatesEnabled(false);
    m_state.growTo(preview);
    describeProgress();
}

void PreviewPage::setProgress(double share)
{
    m_bar->setValue(qRound(100 * share));
}

std::optional<TimeRange> PreviewPage::zoom() const
{
    return m_state.range() != m_state.definitions().wholeRange() ? std::optional(m_state.range()) : std::nullopt;
}

void PreviewPage::describeProgress()
{
    const Definitions& definitions = m_state.definitions();
    m_text->setText(QString("Opening %1: %2 events so far. Messages and figures follow once all are read.")
                        .arg(displayText(definitions.title, 60),
                             displayText(formatMagnitude(static_cast<double>(definitions.events)))));
}

} // namespace warpline
