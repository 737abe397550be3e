#include "views/time_charts/traffic_strip.h"

#include "model/report/units.h"
#include "views/core/text.h"
#include "views/panels/description.h"
#include "views/time_charts/value_axis.h"

namespace warpline {

namespace {

std::uint64_t messagesOnSide(const TrafficSlice& slice, MessageSide side)
{
    return side == MessageSide::Send ? slice.sends : slice.receives;
}

} // namespace

TrafficStrip::TrafficStrip(const Scene& scene, const TimeView& view, LocationId location, const std::stop_token& stop)
    : m_scene(scene)
    , m_view(view)
    , m_location(location)
    , m_slices(view.scope.range, view.size.width())
    , m_traffic(queryLocationTraffic(scene.trace, location, m_slices, view.scope.filter, stop))
{
}

double TrafficStrip::xOf(std::size_t slice) const
{
    return static_cast<double>(slice) * m_view.size.width() / static_cast<double>(m_slices.size());
}

QPolygonF TrafficStrip::triangle(MessageSide side, double x, double middle) const
{
    const double size = m_scene.line() / 4.0;
    const double way = side == MessageSide::Send ? -1 : 1;
    return QPolygonF({{x - size, middle + way}, {x + size, middle + way}, {x, middle + way * (1 + 2 * size)}});
}

void TrafficStrip::paintPlot(QPainter& painter) const
{
    const int tall = height(m_scene);
    const Theme& theme = m_scene.theme;
    painter.save();
    painter.fillRect(QRect(0, 0, m_view.size.width(), tall), theme.band());
    painter.setFont(m_scene.font);
    const QColor tint = mixColors(theme.band().rgb(), m_scene.color(Group::Mpi).rgb(), 0.4);
    for (std::size_t first = 0, last = 0; first < m_traffic.size(); first = last) {
        const TrafficSlice& slice = m_traffic[first];
        while (last < m_traffic.size() && m_traffic[last].collective == slice.collective
               && m_traffic[last].collectiveCall == slice.collectiveCall)
            ++last;
        if (slice.collective == StringId::None)
            continue;
        const QRectF bar(xOf(first), 2, xOf(last) - xOf(first), tall - 4);
        painter.fillRect(bar.adjusted(0, 0, bar.width() > 4 ? -1 : 0, 0), tint);
        painter.setPen(theme.text());
        if (bar.width() > 3 * m_scene.line())
            drawElided(painter, bar.adjusted(4, 0, -4, 0), displayText(m_scene.definitions()[slice.collective]));
    }
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    for (const MessageSide side : {MessageSide::Send, MessageSide::Receive}) {
        painter.setBrush(side == MessageSide::Send ? theme.text() : theme.muted());
        for (std::size_t x = 0; x < m_traffic.size(); ++x) {
            if (messagesOnSide(m_traffic[x], side) > 0)
                painter.drawPolygon(triangle(side, xOf(x) + 0.5, tall / 2.0));
        }
    }
    painter.restore();
}

void TrafficStrip::paintLabels(QPainter& painter) const
{
    const double line = m_scene.line();
    const int tall = height(m_scene);
    painter.save();
    painter.fillRect(QRect(-m_view.gutter, 0, m_view.gutter, tall), m_scene.theme.band());
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(m_scene.font);
    double left = line / 2 - m_view.gutter;
    for (const MessageSide side : {MessageSide::Send, MessageSide::Receive}) {
        const bool send = side == MessageSide::Send;
        const QString text = send ? "Sent" : "Received";
        if (left + line * 2 > 0)
            break;
        painter.setPen(Qt::NoPen);
        painter.setBrush(send ? m_scene.theme.text() : m_scene.theme.muted());
        painter.drawPolygon(triangle(side, left + line / 4, tall / 2.0 + (send ? line : -line) / 3));
        left += line * 0.8;
        painter.setPen(m_scene.theme.muted());
        drawElided(painter, QRectF(left, 0, -left - 2, tall), text);
        left += painter.fontMetrics().horizontalAdvance(text) + line * 0.7;
    }
    painter.restore();
}

TimeHit TrafficStrip::messagesIn(std::size_t slice, MessageSide side) const
{
    const std::uint64_t count = messagesOnSide(m_traffic[slice], side);
    const QString what = countText(count, "message") + (side == MessageSide::Send ? " sent" : " received");
    const InstanceFinder find = [location = m_location, side, scope = Scope{m_slices[slice], m_view.scope.filter}](
                                    const Trace& trace, const std::stop_token& stop) {
        return queryMessagesAt(trace, location, side, scope, stop);
    };
    if (count > 1) {
        return {.lines = {what, sliceText(m_slices[slice]), "Click to list them"},
                .listTitle = what + " by " + displayText(m_scene.definitions().fullName(m_location)),
                .list = find};
    }
    const Instances found = find(m_scene.trace, {});
    if (found.first.empty())
        return {.lines = {what, "No send matches it"}};
    const Message message = queryMessage(m_scene.trace, std::get<MessageId>(found.first.front()));
    return {.lines = summarize(m_scene.definitions(), message), .target = message.id};
}

TimeHit TrafficStrip::hitAt(QPointF point) const
{
    if (point.x() < 0)
        return {.lines = {"Triangles are messages. Bars are collectives."}};
    const MessageSide side = point.y() < height(m_scene) / 2.0 ? MessageSide::Send : MessageSide::Receive;
    std::optional<std::size_t> nearest;
    double least = m_scene.line() / 3.0;
    for (std::size_t x = 0; x < m_traffic.size(); ++x) {
        if (const double distance = std::abs(xOf(x) - point.x());
            distance < least && messagesOnSide(m_traffic[x], side) > 0) {
            least = distance;
            nearest = x;
        }
    }
    if (nearest)
        return messagesIn(*nearest, side);
    const TrafficSlice& slice = m_traffic[m_slices.at(m_view.axis().timeAt(point.x() + 0.5))];
    if (slice.collective == StringId::None)
        return {};
    TimeHit hit{.lines = {"Collective: " + displayText(m_scene.definitions()[slice.collective])}};
    if (slice.collectiveCall) {
        hit.lines << summarize(m_scene.definitions(), queryCall(m_scene.trace, *slice.collectiveCall));
        hit.target = *slice.collectiveCall;
    }
    return hit;
}

std::vector<QRectF> TrafficStrip::boxesOf(const Message& message, const TimeAxis& axis) const
{
    std::vector<QRectF> boxes;
    const auto add = [&](MessageSide side, LocationId location, Nanoseconds time) {
        if (location == m_location && axis.range.contains(time))
            boxes.push_back(triangle(side, axis.x(time), height(m_scene) / 2.0).boundingRect().adjusted(-3, -2, 3, 2));
    };
    add(MessageSide::Send, message.id.sender, message.sendTime);
    add(MessageSide::Receive, message.receiverLocation, message.receiveTime);
    return boxes;
}

QString TrafficStrip::note() const
{
    TrafficSlice all;
    for (const TrafficSlice& slice : m_traffic)
        all = {all.sends + slice.sends, all.receives + slice.receives};
    if (all.sends + all.receives == 0)
        return {};
    return QString::fromStdString(formatCount(all.sends) + " sent, " + formatCount(all.receives) + " received");
}

} // namespace warpline
