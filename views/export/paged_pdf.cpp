#include "views/export/paged_pdf.h"

#include <QAbstractTextDocumentLayout>
#include <QBuffer>
#include <QImage>
#include <QPainter>
#include <QPdfWriter>
#include <QTextBlock>
#include <QTextDocument>

#include <vector>

namespace warpline {
namespace {

/// Where each page begins, and where the last one ends. A page ends before a heading if that fills half of it, else
/// after a paragraph or table. QTextDocument's own pages would part headings from what follows them.
std::vector<double> pageEdges(const QTextDocument& document, double height)
{
    const QAbstractTextDocumentLayout& layout = *document.documentLayout();
    std::vector<double> edges{0};
    double beforeHeading = 0;
    double last = 0;
    bool afterHeading = false;
    for (auto part = document.rootFrame()->begin(); !part.atEnd(); ++part) {
        const QTextBlock block = part.currentBlock();
        const bool heading = block.isValid() && block.blockFormat().headingLevel() > 0;
        if (heading && !afterHeading)
            beforeHeading = last;
        const double bottom
            = (block.isValid() ? layout.blockBoundingRect(block) : layout.frameBoundingRect(part.currentFrame()))
                  .bottom();
        while (bottom > edges.back() + height) {
            const double top = edges.back();
            const double edge = afterHeading || beforeHeading > top + height / 2 ? beforeHeading : last;
            edges.push_back(edge > top ? edge : top + height);
        }
        last = bottom;
        afterHeading = heading;
    }
    edges.push_back(last);
    return edges;
}

} // namespace

QByteArray pagedPdf(const QString& html)
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter pdf(&buffer);
    pdf.setCreator("Warpline");
    // The layout scales pixels from the screen's resolution to the device's, and must leave them as they are.
    pdf.setResolution(QImage(1, 1, QImage::Format_RGB32).logicalDpiY());
    pdf.setPageSize(QPageSize(QPageSize::A4));
    pdf.setPageMargins({15, 15, 15, 15}, QPageLayout::Millimeter);
    const double scale = static_cast<double>(pdf.width()) / pagedPdfWidth;

    QTextDocument document;
    document.documentLayout()->setPaintDevice(&pdf);
    document.setDefaultFont(QFont("sans-serif", 11));
    document.setUseDesignMetrics(true);
    document.setDocumentMargin(0);
    document.setHtml(html);
    document.setTextWidth(pagedPdfWidth);
    document.documentLayout()->documentSize(); // Finishes the layout, which is lazy.
    const std::vector<double> edges = pageEdges(document, pdf.height() / scale);
    pdf.setTitle(document.metaInformation(QTextDocument::DocumentTitle));

    QPainter painter(&pdf);
    painter.setRenderHint(QPainter::LosslessImageRendering);
    for (std::size_t number = 0; number + 1 < edges.size(); ++number) {
        if (number > 0)
            pdf.newPage();
        QAbstractTextDocumentLayout::PaintContext context;
        context.clip = {0, edges[number], pagedPdfWidth, edges[number + 1] - edges[number]};
        context.palette.setColor(QPalette::Text, Qt::black); // Not the window's, which may be dark.
        painter.setTransform(QTransform::fromScale(scale, scale).translate(0, -context.clip.top()));
        painter.setClipRect(context.clip);
        document.documentLayout()->draw(&painter, context);
    }
    painter.end();
    return buffer.data();
}

} // namespace warpline
