#include "views/export/picture.h"

#include "model/export/output_file.h"
#include "model/query/filter_text.h"
#include "views/core/legend.h"
#include "views/core/text.h"

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgGenerator>

#include <ostream>

namespace warpline {

namespace {

constexpr int pictureDpi = 96;

/// Sized in pixels, so that a picture is the same whatever the screen. An SVG names the generic family.
QFont pictureFont()
{
    QFont font("sans-serif");
    font.setPixelSize(13);
    return font;
}

class Page {
public:
    Page(const PictureRequest& request, const std::stop_token& stop)
        : m_request(request)
        , m_scene(request.trace, request.theme, pictureFont())
        , m_figure(request.makeFigure(m_scene, request.scope, stop))
    {
        const int line = m_scene.line();
        const int legend = legendHeight(m_scene, m_figure.legend, request.width - 2 * line);
        m_margins = {line, line * 5 / 2, line, legend + line};
        m_size = {request.width,
                  request.height > 0 ? request.height : m_figure.height + m_margins.top() + m_margins.bottom()};
        // A thumbnail is all chart.
        if (m_size.width() < 8 * line || m_size.height() < m_margins.top() + m_margins.bottom() + 3 * line)
            m_margins = {};
    }

    QSize size() const { return m_size; }

    void paint(QPaintDevice& device) const
    {
        QPainter painter(&device);
        painter.fillRect(QRect({}, m_size), m_scene.theme.base());
        const QRect body = QRect({}, m_size).marginsRemoved(m_margins);
        const QString note = m_figure.paint(painter, body);
        if (m_margins.isNull())
            return;
        const int line = m_scene.line();
        paintLegend(painter, m_scene, m_figure.legend, body.translated(0, body.height() + line / 2));

        QRect heading(body.left(), line / 2, body.width(), line * 3 / 2);
        painter.setFont(m_scene.font);
        painter.setPen(m_scene.theme.muted());
        const int noteWidth = std::min(painter.fontMetrics().horizontalAdvance(note) + line, body.width() * 2 / 3);
        drawElided(painter, heading.adjusted(heading.width() - noteWidth, 0, 0, 0), note, Qt::AlignRight);
        painter.setFont(m_scene.boldFont());
        painter.setPen(m_scene.theme.text());
        drawElided(painter, heading.adjusted(0, 0, -noteWidth, 0), title());
    }

private:
    QString title() const
    {
        QString text = m_request.title + " · " + displayText(m_scene.definitions().title);
        for (const FilterPart& part : describeFilter(m_scene.definitions(), m_request.scope.filter))
            text += " · " + displayText(part.text, 80);
        return text;
    }

    const PictureRequest& m_request;
    Scene m_scene;
    Figure m_figure;
    QMargins m_margins;
    QSize m_size;
};

void writeSvg(QIODevice& out, const Page& page)
{
    QSvgGenerator svg;
    svg.setOutputDevice(&out);
    svg.setResolution(pictureDpi);
    svg.setSize(page.size());
    svg.setViewBox(QRect({}, page.size()));
    // Qt does not escape these two, so nothing from the trace may go into them.
    svg.setTitle("Warpline chart");
    svg.setDescription("Exported by Warpline");
    page.paint(svg);
}

void writePdf(QIODevice& out, const Page& page)
{
    QPdfWriter pdf(&out);
    pdf.setCreator("Warpline");
    pdf.setResolution(pictureDpi);
    pdf.setPageSize(QPageSize(QSizeF(page.size()) / pictureDpi, QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    page.paint(pdf);
}

} // namespace

QImage renderPicture(const PictureRequest& request, const std::stop_token& stop)
{
    const Page page(request, stop);
    QImage image(page.size() * request.scale, QImage::Format_RGB32);
    if (image.isNull())
        throw Error("There is not enough memory for a picture of this size. Choose a smaller one.");
    image.setDevicePixelRatio(request.scale);
    page.paint(image);
    return image;
}

void writePicture(const std::filesystem::path& path, const PictureRequest& request, const std::stop_token& stop)
{
    const QString extension = QString::fromStdString(path.extension().string()).toLower();
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    if (extension == ".svg")
        writeSvg(buffer, Page(request, stop));
    else if (extension == ".pdf")
        writePdf(buffer, Page(request, stop));
    else if (extension != ".png")
        throw Error("Cannot write " + path.string() + ": the name must end in .png, .svg or .pdf.");
    else if (!renderPicture(request, stop).save(&buffer, "PNG"))
        throw Error("Cannot write " + path.string() + ": the picture is too large for PNG. Choose a smaller size.");
    writeFile(path, [&](std::ostream& out) { out.write(buffer.data().constData(), buffer.data().size()); });
}

} // namespace warpline
